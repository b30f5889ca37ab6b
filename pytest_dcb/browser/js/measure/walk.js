// Walks the rendered tree once, collecting boxes, texts and controls.

const MEDIA = new Set(["img", "video", "canvas", "svg", "iframe", "object", "embed", "progress", "meter"]);
const FIELDS = new Set(["input", "select", "textarea"]);
const SVG_SHAPES = new Set(["rect", "circle", "ellipse", "path", "polygon", "image", "use"]);
const SVG_GROUPS = new Set(["g", "a", "svg", "switch", "text", "tspan", "textPath", "foreignObject"]);
const SIDES = ["Top", "Right", "Bottom", "Left"];
const MIN_OPACITY = 0.05;
const MIN_FONT_PX = 4;

const [boxes, texts, controls, shapes, frames] = [[], [], [], [], []];
const textSpans = new Map();
const range = new Range();
let generates, canvasOwner;

const isUnseen = (context, style) => context.opacity < MIN_OPACITY || (context.flipped && style.backfaceVisibility === "hidden");

function edgesOf(style, shadows) {
  const edges = { sides: 0, border: null, shadow: false };
  if (style.borderStyle !== "none") {
    SIDES.forEach((side, bit) => {
      const colour = parseFloat(style[`border${side}Width`]) > 0 ? colourOf(style[`border${side}Color`]) : CLEAR;
      if (colour[3] > 0.02) [edges.sides, edges.border] = [edges.sides | (1 << bit), edges.border ?? colour];
    });
  }
  for (const { colour, x, y, blur, spread } of shadows) {
    if (colour[3] <= 0.02 || !(x || y || blur || spread)) continue;
    if (!x && !y && !blur) [edges.sides, edges.border] = [15, edges.border ?? colour];
    else edges.shadow = true;
  }
  return edges;
}

function addBox(outer, context, style, whole, kind, shown) {
  const shadows = shadowsOf(style);
  const background = fillOf(style, shadows, whole);
  const clipsToText = (background.graded || background.fill[3] > 0) && style.backgroundClip.includes("text");
  if (clipsToText) context.clippedFill = background;
  const box = {
    parent: outer.box, kind, whole, rect: overlap(whole, context.ownClip.sight), context, style, key: context.key,
    ...(clipsToText || !shown ? { fill: CLEAR, shades: [CLEAR] } : background),
    ...(shown ? edgesOf(style, shadows) : { sides: 0 }),
  };
  box.painted = shown && areaOf(box.rect) > 0 && (box.fill[3] > 0 || box.sides > 0 || box.shadow || box.pictured || kind !== "plain");
  if (shown && context.backdropFilter !== "none" && areaOf(box.rect)) box.blursBehind = blurOf(context.backdropFilter);
  if (box.painted) {
    const radius = style.borderTopLeftRadius;
    const side = Math.min(widthOf(whole), heightOf(whole));
    box.radius = Math.min(side / 2, radius.endsWith("%") ? (parseFloat(radius) * side) / 100 : parseFloat(radius) || 0);
  }
  context.box = boxes.push(box) - 1;
  return box;
}

function inkOf(style, context) {
  const inDrawing = context.svg && !context.foreign;
  if (inDrawing && style.fillOpacity < MIN_OPACITY) return { colour: CLEAR, shades: [CLEAR] };
  const fill = inDrawing ? style.fill : style.webkitTextFillColor;
  if (fill.startsWith("url")) return { colour: colourOf(style.color), shades: null };
  const colour = colourOf(fill);
  if (colour[3] < 0.5 && context.clippedFill) return { colour: context.clippedFill.fill, shades: context.clippedFill.pictured ? null : context.clippedFill.shades };
  return { colour, shades: [colour] };
}

function addText(context, style, content, lines, source) {
  const size = source.size ?? parseFloat(style.fontSize) * context.scale * context.zoom;
  if (size < MIN_FONT_PX || isBlurredAway(context.blur ?? 0, size) || !lines.length) return;
  const key = paintKey(context.group, LAYER.inline);
  texts.push({ context, style, content, lines, size, key, weight: Number(style.fontWeight), ...inkOf(style, context), ...source });
}

function visitText(node, context, style) {
  if (!node.data.trim() || style.visibility !== "visible") return;
  range.selectNodeContents(node);
  const lines = [...range.getClientRects()].map(rectOf).filter(areaOf);
  const ellipsis = boxes[context.block]?.ellipsis;
  ellipsis?.lines.push(...lines.filter(ellipsis.overflows));
  addText(context, style, node.data, ellipsis ? withoutRepeats(lines) : lines, { node, ellipsis });
}

function visitPseudo(element, name, outer, host, firstText) {
  const style = getComputedStyle(element, name);
  if (style.content === "none" || style.display === "none") return;
  if (usesCounters) stepCounters(style, element);
  const content = generatedText(style.content, element);
  const placed = style.position === "absolute" || style.position === "fixed";
  const lastLine = texts.length > firstText ? texts.at(-1).lines.at(-1) : null;
  const rect = placed ? placedRect(style, outer) : estimatedRect(style, content, host, lastLine, name === "::before");
  if (!rect || style.visibility !== "visible") return;
  const context = enter(outer, style, rect, null);
  if (isUnseen(context, style)) return;
  if (placed) addBox(outer, context, style, rect, "plain", true);
  if (placed || !style.display.startsWith("inline")) context.block = -2 - texts.length;
  const ownBackground = !placed && fillOf(style, shadowsOf(style), rect).fill[3] > 0;
  if (content.trim()) addText(context, style, content, [rect], { estimated: true, generated: !placed, ...(ownBackground && { shades: null }) });
}

// Bullets are left out, since they say nothing.
function visitMarker(element, context, itemStyle, rect) {
  const number = stepListItem(element);
  const type = itemStyle.listStyleType;
  if (!NUMBERED.test(type) && !type.startsWith('"') && !generates(element)) return;
  const style = getComputedStyle(element, "::marker");
  const usual = itemStyle.listStyleImage !== "none" ? "" : NUMBERED.test(type) ? `${spelled(number, type)}. ` : generatedText(type, element);
  const content = style.content === "normal" ? usual : generatedText(style.content, element);
  if (!MEANINGFUL.test(content) || style.visibility !== "visible") return;
  addText(context, style, `${content} `, [markerRect(style, itemStyle, content, rect)], { estimated: true, generated: true, marker: true });
}

// The sheet between the page and a modal dialog or a popover.
function visitBackdrop(element, outer) {
  const style = getComputedStyle(element, "::backdrop");
  if (style.display === "none" || !(backgroundOf(style).fill[3] > 0 || style.backdropFilter !== "none")) return;
  const page = { ...pageContext(), box: outer.box };
  const context = enter(page, style, page.anchor, null);
  context.key = paintKey([], LAYER.top);
  addBox(page, context, style, page.anchor, "plain", true);
}

function visitField(element, tag, context, style, rect) {
  const { content, cutWord } = fittedText(element, style, fieldText(element, tag));
  if (!content.trim()) return;
  const size = parseFloat(style.fontSize);
  const left = rect.l + parseFloat(style.paddingLeft);
  const top = tag === "textarea" ? rect.t + parseFloat(style.paddingTop) : (rect.t + rect.b) / 2 - 0.6 * size;
  const line = overlap(rect, { l: left, t: top, r: left + 0.55 * size * content.length, b: top + 1.2 * size });
  const inkStyle = element.value || tag === "select" ? style : getComputedStyle(element, "::placeholder");
  addText(context, inkStyle, content, [line], { estimated: true, inField: true, cutWord });
}

function visitCanvas(canvas, context, style, rect) {
  for (const { words, line, size } of letteringOn(canvas, rect)) {
    addText({ ...context, block: -2 - texts.length }, style, words, [line], { size, shades: null, estimated: true, pictured: true });
  }
}

function childrenOf(element, tag) {
  if (tag === "slot" && element.assignedNodes().length) return element.assignedNodes();
  if (tag === "details" && !element.open) return [...element.children].filter((child) => child.localName === "summary").slice(0, 1);
  return (element.shadowRoot ?? element).childNodes;
}

function visitContent(element, tag, context, style, rect) {
  const firstText = texts.length;
  const decorated = generates(element);
  if (decorated) visitPseudo(element, "::before", context, rect, firstText);
  for (const child of childrenOf(element, tag)) {
    if (child.nodeType === Node.TEXT_NODE) visitText(child, context, style);
    else if (child.nodeType === Node.ELEMENT_NODE) visit(child, context);
  }
  if (decorated) visitPseudo(element, "::after", context, rect, firstText);
}

function visit(element, outer) {
  const tag = element.localName;
  const inDrawing = outer.svg && !outer.foreign;
  const operable = inDrawing && element.matches("[role], [onclick], [tabindex], [data-dcb-listens]");
  if (inDrawing && !SVG_GROUPS.has(tag) && !operable) {
    // Shapes matter only as what lies behind or over the drawing's words.
    if (outer.svg.hasWords && SVG_SHAPES.has(tag)) shapes.push({ element, context: outer, key: paintKey(outer.group, LAYER.inline) });
    return;
  }
  const style = getComputedStyle(element);
  const display = style.display;
  if (display === "none" || tag === "noscript") return;
  if (usesCounters) stepCounters(style, parentOf(element));
  if (tag === "ol" || tag === "ul" || tag === "menu") startList(element);
  if ((tag === "dialog" || element.popover) && element.matches(":modal, :popover-open")) visitBackdrop(element, outer);
  if (tag === "br") return void (texts.length && (texts.at(-1).endsLine = true));
  if (display === "contents") return visitContent(element, tag, outer, style, boxes[outer.box]?.whole ?? outer.anchor);

  const rect = rectOf(element.getBoundingClientRect());
  const context = enter(outer, style, rect, element);
  if (isUnseen(context, style)) return;
  if (inDrawing && tag === "text") {
    const matrix = element.getScreenCTM();
    context.matrix = matrix;
    [context.scale, context.turned] = [Math.hypot(matrix.c, matrix.d), Math.abs(matrix.b) > 0.05 * Math.abs(matrix.a)];
  }
  const shown = style.visibility === "visible" && areaOf(overlap(rect, context.ownClip.reach)) > 0;
  const isMedia = MEDIA.has(tag) && !inDrawing && !(tag === "canvas" && isBlankCanvas(element)) && !(tag === "img" && isTransparentImage(element));
  const kind = FIELDS.has(tag) ? "field" : isMedia ? "media" : "plain";
  const box = addBox(outer, context, style, rect, kind, shown && !inDrawing);
  // The page's background lies under everything, even under a negative z-index.
  if (element === document.documentElement || element === canvasOwner) box.key = paintKey([], LAYER.own);
  if (display !== "inline" || kind !== "plain" || tag === "text") context.block = context.box;
  box.tag = tag;
  box.cell = display === "table-cell";
  if (context.clip !== context.ownClip) box.ellipsis = ellipsisOf(element, style, rect);

  context.cursor = style.cursor;
  const role = shown && roleOf(element, tag, context.cursor, outer);
  if (role && !(role === "clickable" && outer.control && outer.control.role !== "clickable")) {
    controls.push((context.control = { element, role, box, index: context.box }));
  }
  if (tag === "svg" && !inDrawing) {
    [context.svg, context.foreign] = [{ element, box, hasWords: element.querySelector("text, foreignObject") !== null }, false];
    box.hollow = !drawsShapes(element, context.opacity);
    if (box.hollow) [box.kind, box.painted] = ["plain", box.painted && (box.fill[3] > 0 || box.sides > 0)];
  }
  if (tag === "foreignObject") context.foreign = true;
  if (tag === "iframe" && shown && !isSpeck(rect)) frames.push(element.src);
  if (tag === "img" || tag === "canvas") box.picture = element;
  if (tag === "img") box.opaquePicture = element.naturalWidth > 0 && /\.jpe?g$|^data:image\/jpe?g/i.test(element.currentSrc);

  const firstText = texts.length;
  if (display === "list-item" && tag !== "summary") visitMarker(element, context, style, rect);
  if (kind === "field") shown && visitField(element, tag, context, style, rect);
  else if (tag === "canvas") shown && visitCanvas(element, context, style, rect);
  else if ((kind === "plain" || tag === "svg") && style.contentVisibility !== "hidden") visitContent(element, tag, context, style, rect);
  textSpans.set(element, [firstText, texts.length, boxes.length, context.box]);
}
