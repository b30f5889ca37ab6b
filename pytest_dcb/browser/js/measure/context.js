// Tracks what an element inherits from its ancestors: clipping, opacity, transforms and paint order.

const MAX_PAGE_WIDTHS = 4;
const LAYER = { own: -Infinity, block: -0.5, inline: -0.25, top: 2 ** 32 };
let paintCount = 0;

const paintKey = (group, layer) => [...group, layer, paintCount++];

function comparePaint(a, b) {
  for (let i = 0; i < a.length && i < b.length; i++) if (a[i] !== b[i]) return a[i] < b[i] ? -1 : 1;
  return a.length - b.length;
}

// A clip has two rectangles: what scrolling can `reach`, and the part that is in `sight` as the page stands.
const bothClips = (rect) => ({ reach: rect, sight: rect });
const cutClip = (clip, rect) => ({ reach: overlap(clip.reach, rect), sight: overlap(clip.sight, rect) });

// Such content overflows to the left.
const startsAtRight = ({ writingMode, direction }) => (writingMode === "horizontal-tb" ? direction === "rtl" : writingMode.endsWith("-rl"));

function pageContext() {
  const style = getComputedStyle(overflowOwner());
  const scroller = pageScroller();
  const width = /hidden|clip/.test(style.overflowX) ? innerWidth : Math.min(scroller.scrollWidth, MAX_PAGE_WIDTHS * innerWidth);
  const height = /hidden|clip/.test(style.overflowY) ? Math.min(scroller.scrollHeight, innerHeight + pageGrowth) : scroller.scrollHeight;
  const page = bothClips({ l: 0, t: 0, r: width, b: Math.max(height, innerHeight) });
  if (startsAtRight(getComputedStyle(document.body ?? document.documentElement))) page.reach = { ...page.reach, l: innerWidth - width };
  const screen = { l: 0, t: 0, r: innerWidth, b: innerHeight };
  return {
    box: -1, block: -1, control: null, pin: null, overlay: false, svg: null,
    clip: page, absoluteClip: page, fixedClip: bothClips(screen), page, anchor: screen, transformed: false,
    opacity: 1, scale: 1, zoom: 1, turned: false, flipped: false, tinted: false, shaped: false, clippedFill: null,
    blurRoot: [], innerBlurRoot: [], blend: null, stack: [], group: [], layer: LAYER.block, laysOutItems: false, cursor: "auto",
  };
}

// The part of a box that `clip-path` or `clip` leaves, as far as a rectangle can say.
function clipShapeOf(style, rect, positioned) {
  const [width, height] = [widthOf(rect), heightOf(rect)];
  const length = (css, whole) => (css.endsWith("%") ? (parseFloat(css) * whole) / 100 : parseFloat(css));
  const [, shape, terms] = style.clipPath.match(/^(inset|circle|ellipse|polygon)\(([^()]*)\)/) ?? (positioned ? style.clip.match(/^(rect)\((.*)\)/) : null) ?? [];
  if (!shape) return EVERYWHERE;
  const parts = terms.split(/ round | at /)[0].split(/,? /).filter((part) => /\d|auto/.test(part));
  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = parts;
    return { l: rect.l + length(left, width), t: rect.t + length(top, height), r: rect.r - length(right, width), b: rect.b - length(bottom, height) };
  }
  if (shape === "rect") {
    const [top, right, bottom, left] = parts.map((part, side) => (part === "auto" ? [0, width, height, 0][side] : parseFloat(part)));
    return { l: rect.l + left, t: rect.t + top, r: rect.l + right, b: rect.t + bottom };
  }
  if (shape !== "polygon") return parts.some((part) => parseFloat(part) === 0) ? shrunk(rect, 0, 0) : rect;
  const xs = parts.filter((_, n) => n % 2 === 0).map((part) => rect.l + length(part, width));
  const ys = parts.filter((_, n) => n % 2).map((part) => rect.t + length(part, height));
  if (enclosesNothing(xs, ys)) return shrunk(rect, 0, 0);
  return { l: Math.min(...xs), t: Math.min(...ys), r: Math.max(...xs), b: Math.max(...ys) };
}

function overflowClip(element, style, rect, outer) {
  const clip = { reach: { ...outer.reach }, sight: { ...outer.sight } };
  const inReach = !isSpeck(overlap(rect, outer.reach));
  const axes = [
    ["l", "r", style.overflowX, () => [element.scrollLeft, element.scrollWidth, element.clientWidth]],
    ["t", "b", style.overflowY, () => [element.scrollTop, element.scrollHeight, element.clientHeight]],
  ];
  for (const [start, end, overflow, extent] of axes) {
    if (overflow === "visible") continue;
    for (const part of [clip.reach, clip.sight]) [part[start], part[end]] = [Math.max(part[start], rect[start]), Math.min(part[end], rect[end])];
    if (!inReach || (overflow !== "auto" && overflow !== "scroll")) continue;
    const [offset, content, port] = extent();
    if (content <= port) continue;
    const reversed = style.display.endsWith("flex") && style.flexDirection === "row-reverse";
    const origin = rect[start] - (start === "l" && startsAtRight(style) !== reversed ? content - port : 0) - offset;
    [clip.reach[start], clip.reach[end]] = [origin, origin + content];
  }
  return clip;
}

function applyTransform(context, style) {
  const axis = style.rotate.split(" ");
  const angle = axis.pop().replace("none", "0deg");
  const rotation = axis.length === 3 ? `rotate3d(${axis}, ${angle})` : `rotate${axis[0] ?? ""}(${angle})`;
  const [scaleX, scaleY = scaleX] = style.scale.replace("none", "1").split(" ").map(Number);
  const matrix = new DOMMatrix(rotation).scale(scaleX, scaleY).multiply(new DOMMatrix(style.transform));
  context.matrix = context.matrix?.multiply(matrix) ?? matrix;
  context.scale *= Math.hypot(matrix.c, matrix.d, matrix.m23);
  context.turned ||= Math.abs(matrix.b) > 0.05 * Math.abs(matrix.a);
  context.skewed ||= Math.abs(matrix.c) > 0.05 * Math.abs(matrix.d);
  context.flipped = context.flipped !== matrix.m33 < 0;
}

function applyFilter(context, filter) {
  context.opacity *= Number(filter.match(/opacity\(([\d.]+)/)?.[1] ?? 1);
  if (/invert|drop-shadow|url/.test(filter)) [context.tinted, context.blend] = [true, null];
  context.retouched ||= /brightness|contrast|invert|url/.test(filter);
  context.blur = Math.max(context.blur ?? 0, blurOf(filter));
}

// The context for an element's own paint and for its content. `rect` is its border box.
function enter(outer, style, rect, element) {
  const context = { ...outer };
  const { position, zIndex, filter, clipPath, display } = style;
  const positioned = position !== "static";
  const outOfFlow = position === "absolute" || position === "fixed";
  const opacity = Number(style.opacity);
  const transformed = style.transform !== "none" || style.translate !== "none" || style.rotate !== "none" || style.scale !== "none";
  context.backdropFilter = style.backdropFilter;
  const filtered = filter !== "none" || context.backdropFilter !== "none";
  const contains = transformed || filtered;
  const onTop = outOfFlow && element?.matches(":modal, :popover-open");

  context.opacity *= opacity;
  if (element) context.zoom = element.currentCSSZoom;
  if (transformed) applyTransform(context, style);
  if (filter !== "none") applyFilter(context, filter);
  const mode = style.mixBlendMode;
  // Only a single blend is worked out.
  if (mode !== "normal") [context.blend, context.tinted] = [context.tinted ? null : { mode, stack: outer.stack }, true];
  const masked = style.maskImage !== "none";
  if (masked && context.opacity * maskOpacityOf(style) < MIN_OPACITY) context.opacity = 0;
  context.shaped ||= clipPath !== "none" || masked;
  context.retouched ||= masked;

  if (outOfFlow) context.floating = context;
  if (position === "absolute") context.clip = outer.absoluteClip;
  if (position === "fixed") context.clip = unrolled.has(element) && !outer.transformed ? outer.page : outer.fixedClip;
  if ((position === "fixed" && !outer.transformed && !unrolled.has(element)) || position === "sticky") context.pin = { sticky: position === "sticky" };
  context.overlay ||= position === "fixed" || Boolean(onTop);
  if (clipPath !== "none" || outOfFlow) {
    const shape = clipShapeOf(style, rect, outOfFlow);
    if (shape !== EVERYWHERE) for (const name of ["clip", "absoluteClip", "fixedClip"]) context[name] = cutClip(context[name], shape);
  }
  context.ownClip = context.clip;
  if (element && style.overflow !== "visible" && display !== "inline" && element !== context.viewportOwner && element !== document.documentElement) {
    context.clip = overflowClip(element, style, rect, context.clip);
  }
  if (positioned || contains) [context.absoluteClip, context.anchor] = [context.clip, rect];
  if (contains) [context.fixedClip, context.transformed] = [context.clip, true];

  const raised = zIndex !== "auto" && (positioned || outer.laysOutItems);
  const stacks = raised || contains || opacity < 1 || clipPath !== "none" || position === "fixed" || position === "sticky" || style.isolation === "isolate";
  // A drawing is painted in document order, whatever is transformed or faded in it.
  if ((stacks || positioned) && !(outer.svg && !outer.foreign)) {
    context.group = onTop ? paintKey([], LAYER.top) : paintKey(outer.stack, raised ? Number(zIndex) : 0);
    if (stacks) context.stack = context.group;
    context.layer = LAYER.block;
    context.key = paintKey(context.group, LAYER.own);
  } else {
    if (outer.laysOutItems || display.startsWith("inline")) context.layer = LAYER.inline;
    context.key = paintKey(context.group, context.layer);
  }
  // A backdrop filter blurs only what is inside the nearest ancestor that is itself filtered or faded.
  context.blurRoot = outer.innerBlurRoot;
  if (filtered || opacity < 1) context.innerBlurRoot = context.stack;
  context.laysOutItems = display.endsWith("flex") || display.endsWith("grid");
  return context;
}
