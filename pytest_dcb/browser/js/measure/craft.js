// Measures what the craft rules need: contrast, lettering, dead controls, collisions, empty charts and the like.

const BEST_CONTRAST = 21;
const MAX_FAULTS = 200;
const MAX_NEIGHBOURS = 200;
const SHARED_BORDER_PX = 10;
const CODE = "pre, code, kbd, samp, textarea, [contenteditable]";
const DISABLED = ":disabled, [aria-disabled=true]";
const MARKS = "path, rect, circle, ellipse, line, polyline, polygon, use, image, foreignObject";

// A drawing's words may lie on a broad stroke, whose rectangle does not say where it is.
function hasBroadStrokes(svg) {
  if (!svg) return false;
  return (svg.broadStrokes ??= shapes.some(({ element, context }) => context.svg === svg && parseFloat(getComputedStyle(element).strokeWidth) > 12));
}

// Gradients from solid to clear, as in a field of stars, have a mean colour that is nowhere on the page.
function liesOnSpecks(text) {
  const beneath = surfaces.touching(text.lines[0]).filter((surface) => comparePaint(surface.key, text.key) < 0);
  const isSpecked = ({ shades, rect }) => widthOf(rect) >= innerWidth && shades.some((shade) => shade[3] < 0.05) && shades.some((shade) => shade[3] > 0.5);
  return beneath.some((surface) => isSpecked(surface) && !beneath.some((other) => other.cover && comparePaint(other.key, surface.key) > 0));
}

// A chequerboard, which is a conic gradient in small tiles, as the stripes that a line of text crosses.
function checksOf({ graded, shades, style }) {
  if (!graded || !/^(repeating-)?conic-gradient\((?:[^()]|\([^()]*\))*\)$/.test(style.backgroundImage) || style.backgroundRepeat !== "repeat") return null;
  // One that is off centre draws the thin lines of graph paper.
  if (style.backgroundImage.includes("at ")) return null;
  const period = Number(style.backgroundSize.match(/^([\d.]+)px/)?.[1]);
  return period ? { angle: Math.PI / 2, period, bands: shades.slice(1).map((shade) => [shade]) } : null;
}

// For each stripe that runs behind a text's letters, the colours that it may have there.
function stripesBehind(text) {
  const rect = glyphsOf(text.lines[0], text);
  const nearby = surfaces.touching(rect);
  return nearby.flatMap((surface) => {
    const { context } = surface;
    const stripes = surface.stripes ?? checksOf(surface);
    if (!stripes || context.blur || comparePaint(surface.key, text.key) >= 0) return [];
    // Text that spans less than a period may lie on one stripe, as in the rows of a table.
    const span = Math.abs(widthOf(rect) * Math.sin(stripes.angle)) + Math.abs(heightOf(rect) * Math.cos(stripes.angle));
    if (span < stripes.period) return [];
    return stripes.bands.map((shades) => backdropsOf(rect, text, nearby.map((other) => (other === surface ? { ...surface, shades } : other)))).filter(Boolean);
  });
}

// WCAG's ratio, at its best over a smooth gradient and at its worst over stripes.
// Text that blends, or lies on a picture or a disabled control, is given the benefit of the doubt.
function contrastOf(text) {
  const { backdrops, context, style } = text;
  if (!backdrops || !text.shades || context.blend) return BEST_CONTRAST;
  const grounds = [backdrops, ...stripesBehind(text)];
  const best = (inks, ground) => Math.max(0, ...inks.flatMap((ink) => ground.map((backdrop) => contrastRatio(faded(ink, context.opacity), backdrop))));
  const worst = (inks) => Math.min(...grounds.map((ground) => best(inks, ground)));
  const plain = worst(text.shades);
  if (plain >= 4.5) return tenth(plain);
  if (context.control?.element.matches(DISABLED) || hasBroadStrokes(context.svg) || liesOnSpecks(text)) return BEST_CONTRAST;
  const stroke = parseFloat(style.webkitTextStrokeWidth) ? style.webkitTextStrokeColor : "";
  return tenth(worst([...text.shades, ...coloursIn(`${stroke} ${style.textShadow}`)]));
}

// A sharp shadow in much the colour of the letters, and far enough from them to read as a second copy.
function isDoubled({ style, size, colour }) {
  if (style.textShadow === "none") return false;
  return [...style.textShadow.matchAll(/(\w+\([^()]*\)) (\S+)px (\S+)px (\S+)px/g)].some(([, css, x, y, blur]) => {
    const [shade, offset] = [colourOf(css), Math.hypot(x, y)];
    return shade[3] > 0.5 && offset > 0.14 * size && blur < offset && contrastRatio(shade, colour) < 3;
  });
}

// A heavy outline or underline in the letters' own colour.
function isBlotted({ style, size, colour }, lines) {
  const blots = (width, css) => parseFloat(width) > 0.15 * size && contrastRatio(colourOf(css), colour) < 1.5 && colourOf(css)[3] > 0.5;
  const stroke = style.webkitTextStrokeWidth;
  return (stroke !== "0px" && blots(stroke, style.webkitTextStrokeColor)) || (lines !== "none" && blots(parseFloat(style.textDecorationThickness) / 2, style.textDecorationColor));
}

function shapeOf({ a, b, c, d }) {
  const degrees = (y, x) => Math.round((Math.atan2(y, x) * 180) / Math.PI);
  const area = a * d - b * c;
  return area ? { angle: degrees(b, a), slant: degrees(a * c + b * d, Math.abs(area)), stretch: Math.round((100 * (a * a + b * b)) / area) / 100 } : {};
}

// How a text is set, as a `pytest_dcb.browser.capture.Lettering`. Plain text has none.
function packLettering(text, index) {
  const { context, style, size } = text;
  const ems = (px) => Math.round((100 * px * context.scale * context.zoom) / size) / 100;
  const align = style.textAlign.replace(/^-\w+-/, "");
  const lines = style.webkitTextDecorationsInEffect;
  const rightToLeft = style.direction === "rtl";
  const lettering = Object.entries({
    ...(context.matrix && shapeOf(context.matrix)),
    vertical: heightOf(text.lines[0]) > widthOf(text.lines[0]) && style.writingMode !== "horizontal-tb",
    blur: ems(context.blur),
    letter_spacing: ems(parseFloat(style.letterSpacing)),
    word_spacing: ems(parseFloat(style.wordSpacing)),
    italic: style.fontStyle !== "normal",
    struck: lines.includes("line-through"),
    doubled: isDoubled(text),
    blotted: isBlotted(text, lines),
    right_to_left: rightToLeft,
    disguise: disguiseOf(text, rightToLeft),
    align: align !== "start" && align !== "left" && align,
  }).filter(([, value]) => value);
  return lettering.length ? [[index, Object.fromEntries(lettering)]] : [];
}

// The style of the line around each box that has text of its own or is framed.
function outlinesAround(legible) {
  const found = {};
  const holders = new Set(legible.map((text) => text.context.box));
  boxes.forEach(({ sides, style }, index) => {
    if (sides === 15) found[index] = `${style.borderTopStyle} ${style.borderTopWidth}`;
    else if (holders.has(index) && style.outlineStyle !== "none") found[index] = style.outline;
  });
  return found;
}

const isCode = (text) => Boolean((text.node?.parentElement ?? text.context.control?.element)?.closest(CODE));

// Invisible, empty sheets over the whole screen, which take the clicks meant for what is under them.
let clickShields;
function findClickShields() {
  const isSheet = (box) => !box.painted && box.context.floating && !box.context.control && areaOf(box.whole) > 0.9 * innerWidth * innerHeight;
  // A hit test is slow, and few pages need one.
  if (!boxes.some(isSheet)) return [];
  const empty = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).filter((element) => textSpans.has(element) && !element.firstElementChild && !textsIn(element).length);
  return empty.map((element) => boxes[textSpans.get(element)[2] - 1]).filter(isSheet);
}

function isDead({ element, box }) {
  const target = element.control ?? element;
  if (target.matches(DISABLED) || element.closest("[inert]") || getComputedStyle(element).pointerEvents === "none") return true;
  clickShields ??= findClickShields();
  return clickShields.some((sheet) => comparePaint(sheet.key, box.key) > 0 && (sheet.context.pin || touches(sheet.whole, box.rect)));
}

function descendsFrom(index, ancestor) {
  while (index > ancestor) index = boxes[index].parent;
  return index === ancestor;
}

// Things on different layers, such as a dialog and the page under it, are meant to overlap. So are things set at an angle.
const shareLayer = (a, b) => a.pin === b.pin && a.overlay === b.overlay && !a.turned && !b.turned && !a.skewed && !b.skewed;
const hasOutline = (box) => box.kind !== "media" && !box.context.shaped && !box.context.blur && (box.cover !== undefined || box.sides === 15);

// A box in the colour of what is behind it shows no edge for anything to cross.
function showsEdge(box) {
  let behind = boxes[box.parent];
  while (behind && !behind.cover) behind = boxes[behind.parent];
  return box.sides === 15 || box.shadow || contrastRatio(box.fill, over(behind?.fill ?? CLEAR, canvasColour)) > 1.05;
}

function straddles(rect, edge, margin) {
  const shared = overlap(rect, edge);
  const across = widthOf(shared) > margin && widthOf(rect) - widthOf(shared) > margin && heightOf(shared) > 0.5 * heightOf(rect);
  return across || (widthOf(shared) > 2 * margin && heightOf(shared) > 0.25 * heightOf(rect) && heightOf(shared) < 0.75 * heightOf(rect));
}

// The outlined boxes that hold words or are controls, as opposed to decoration and the bars of a chart.
function findPanels(legible) {
  const holders = new Set(controls.map((control) => control.index));
  for (const text of legible) {
    let index = text.context.box;
    while (index >= 0 && !(boxes[index].painted && hasOutline(boxes[index]))) index = boxes[index].parent;
    text.panel = boxes[index];
    if (index >= 0) holders.add(index);
  }
  return [...holders].map((index) => boxes[index]).filter((box) => box.painted && hasOutline(box) && !box.context.svg && !isCovered(box));
}

function textCollision(text, panels) {
  const { context, panel } = text;
  for (const line of text.lines) {
    const rect = overlap(glyphsOf(line, text), context.clip.sight);
    if (!areaOf(rect)) continue;
    const overprinted = overprintedShare(rect, text);
    if (overprinted * widthOf(rect) > Math.min(0.6 * text.size, 0.3 * widthOf(rect)) && overprinted > 0.04) return ["overprinted", rect];
    for (const box of panels.touching(rect).slice(0, MAX_NEIGHBOURS)) {
      if (!shareLayer(context, box.context) || !straddles(rect, box.rect, 0.6 * text.size)) continue;
      if (box === panel && showsEdge(box)) return ["spilled", rect];
      if (descendsFrom(context.box, box.context.box) || !text.legible) continue;
      // Text on a badge of its own is clear of whatever the badge lies on.
      if (panel?.fill[3] > 0.3 && comparePaint(panel.key, box.key) > 0) continue;
      // A headline may be set across two fields of colour.
      const isUnder = comparePaint(box.key, text.key) > 0;
      if (isUnder || (text.size < 32 && box.sides === 15)) return ["crossed", rect];
    }
  }
  return null;
}

// Two controls, or two panels of like size, that partly cover each other. A badge, or a button inside a field, does not count.
function boxesCollide(a, b) {
  const [shared, areas] = [overlap(a.rect, b.rect), [areaOf(a.rect), areaOf(b.rect)]];
  const share = areaOf(shared) / Math.min(...areas);
  if (Math.min(widthOf(shared), heightOf(shared)) <= SHARED_BORDER_PX || share > 0.85 || !shareLayer(a.context, b.context)) return false;
  if (descendsFrom(b.context.box, a.context.box)) return false;
  const isRound = (box) => box.radius > 0.4 * Math.max(widthOf(box.rect), heightOf(box.rect));
  if (isRound(a) || isRound(b) || !(showsEdge(a) || showsEdge(b))) return false;
  const isControl = (box) => box.context.control?.box === box;
  const areControls = isControl(a) && isControl(b);
  // A card that is placed over another is meant to be. It is a fault only where it hits text.
  if (!areControls && a.context.floating !== b.context.floating) return false;
  if (share <= 0.04 || Math.max(...areas) >= (areControls ? 6 : 3) * Math.min(...areas)) return false;
  return areControls || !isTuckedUnder(...(comparePaint(a.key, b.key) < 0 ? [a, b] : [b, a]), shared);
}

// Whether a card is slipped under another on purpose: the upper one is set off as a layer, and hides no text.
function isTuckedUnder(lower, upper, shared) {
  if (!upper.cover || !(upper.shadow || upper.radius >= 12)) return false;
  const isHidden = (text) => text.lines.some((line) => areaOf(overlap(glyphsOf(line, text), shared))) && descendsFrom(text.context.box, lower.context.box);
  return !texts.some(isHidden);
}

function findCollisions(legible) {
  const [found, panels, index] = [[], findPanels(legible), new Bands()];
  for (const box of panels) index.add(box);
  for (const text of texts) {
    if (found.length >= MAX_FAULTS) break;
    if (text.estimated || text.context.turned || !(text.legible || text.overprinted) || !/[\p{L}\p{N}]/u.test(text.content)) continue;
    const [kind, rect] = textCollision(text, index) ?? [];
    // Dim text on a layer of its own is a backdrop.
    if (kind && !(text.context.floating && contrastOf(text) < 3.5)) found.push([kind, packRect(rect), tidy(text.content).slice(0, 60)]);
  }
  for (const box of panels) {
    if (found.length >= MAX_FAULTS) break;
    const other = index.touching(box.rect).slice(0, MAX_NEIGHBOURS).find((later) => later.context.box > box.context.box && boxesCollide(box, later));
    if (other) found.push(["boxes", packRect(overlap(box.rect, other.rect)), ""]);
  }
  return found;
}

// Whether a drawing has nothing in it, or nothing but a grid and its labels.
function lacksMarks(svg, frame) {
  let gridLines = 0;
  for (const mark of svg.querySelectorAll(MARKS)) {
    const { width, height } = mark.getBoundingClientRect();
    const span = Math.max(width / widthOf(frame), height / heightOf(frame));
    if (Math.min(width, height) < 1.5 && span > 0.6) gridLines++;
    else if (width + height > 0 && mark.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  }
  const labels = svg.querySelectorAll("text").length;
  return gridLines >= 3 ? labels >= 3 : labels === 0 && gridLines === 0;
}

function findEmptyCharts(elements) {
  const found = [];
  for (const element of elements) {
    const tag = element.localName;
    if ((tag !== "svg" && tag !== "canvas") || !textSpans.has(element)) continue;
    const rect = rectOf(element.getBoundingClientRect());
    if (widthOf(rect) < 150 || heightOf(rect) < 60) continue;
    // A layer for effects or connectors, and a pad to sign or draw on, start empty.
    const style = getComputedStyle(element);
    if (style.visibility !== "visible" || /absolute|fixed/.test(style.position) || style.cursor === "crosshair" || style.touchAction === "none") continue;
    if (!(tag === "svg" ? lacksMarks(element, rect) : isBlankCanvas(element))) continue;
    const explained = printed.touching(shrunk(rect, 0.6, 0.6)).some(({ text }) => !element.contains(text.node ?? null));
    if (!explained && style.backgroundImage === "none") found.push(packRect(rect));
  }
  return found;
}

const indexesOf = (test) => boxes.flatMap((box, index) => (test(box) ? [index] : []));

// An image on another host fails because the network is off, which is no fault of the design.
function isBrokenImage({ complete, naturalWidth, currentSrc }) {
  return complete && !naturalWidth && (currentSrc.startsWith("data:") || currentSrc.startsWith(`${location.origin}/`));
}

function isOutsizedIcon(box) {
  if (box.tag !== "svg" || box.context.floating || !box.painted || Math.min(widthOf(box.rect), heightOf(box.rect)) < 200) return false;
  const { width, height } = box.context.svg.element.viewBox?.baseVal ?? {};
  return width >= 12 && width <= 48 && height <= 48;
}

// What else is sticky is a scene or a card. A dialog is in front of a backdrop.
function findBars(legible) {
  const staysThroughout = ({ context, tag }) => !context.pin.sticky || ["header", "nav", "footer"].includes(tag);
  const isBar = (box) => box.cover && box.context.pin && widthOf(box.rect) > 0.9 * innerWidth && heightOf(box.rect) < 0.9 * innerHeight && staysThroughout(box);
  const scrollsUnder = (box) => legible.filter((text) => !text.context.pin && comparePaint(text.key, box.key) < 0).length > legible.length / 2;
  return pinnedVeils.length ? [] : indexesOf((box) => isBar(box) && scrollsUnder(box));
}
