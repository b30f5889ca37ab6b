// Measures the text and shapes that CSS generates with ::before, ::after and ::marker.

const PSEUDO = /::?(before|after|marker)\b/g;
let usesCounters = false;

let styleRules;
// Every rule of the document, nested ones included. Null in place of a sheet from an allowed host, which cannot be read.
function allRules() {
  const within = (holder) => {
    try {
      return [...(holder.cssRules ?? holder.styleSheet?.cssRules ?? [])].flatMap((rule) => [rule, ...within(rule)]);
    } catch {
      return [null];
    }
  };
  return (styleRules ??= [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(within));
}

// Asking every element for its pseudo-elements is slow, so ask only those that a style rule selects.
function findGenerators() {
  const selectors = [];
  let askEveryone = false;
  for (const rule of allRules()) {
    if (!rule) askEveryone = true;
    else if (rule.style?.content) {
      usesCounters ||= rule.style.content.includes("counter");
      if (!rule.selectorText || rule.selectorText.includes("&") || rule.parentRule instanceof CSSScopeRule) askEveryone = true;
      else selectors.push(rule.selectorText.replace(PSEUDO, ":where(*)"));
    }
  }
  try {
    const found = new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
    return (element) => askEveryone || found.has(element) || element.shadowRoot !== null || element.getRootNode() !== document;
  } catch {
    // A selector may be valid only with its pseudo-element.
    return () => true;
  }
}

function generatedText(content, element) {
  let text = "";
  for (const [whole, quoted, counter, format] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|counters?\(([^,)]+)([^)]*)\)|\//g)) {
    if (whole === "/") break;
    if (counter) text += counterText(counter, format, element);
    else if (quoted) text += quoted.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/g, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)));
  }
  return text;
}

// The browser gives no rectangle for a pseudo-element. A positioned one's follows from its computed offsets.
function placedRect(style, context) {
  const frame = style.position === "fixed" ? context.fixedClip.sight : context.anchor;
  const extra = (...edges) => (style.boxSizing === "border-box" ? 0 : edges.reduce((sum, edge) => sum + parseFloat(style[edge]), 0));
  const width = parseFloat(style.width) + extra("paddingLeft", "paddingRight", "borderLeftWidth", "borderRightWidth");
  const height = parseFloat(style.height) + extra("paddingTop", "paddingBottom", "borderTopWidth", "borderBottomWidth");
  const [originX, originY] = style.transformOrigin.split(" ").map(parseFloat);
  const left = frame.l + parseFloat(style.left) + parseFloat(style.marginLeft) + originX;
  const top = frame.t + parseFloat(style.top) + parseFloat(style.marginTop) + originY;
  const matrix = new DOMMatrix(style.transform);
  const corners = [[0, 0], [width, 0], [0, height], [width, height]].map(([x, y]) => matrix.transformPoint({ x: x - originX, y: y - originY }));
  const rect = boundsOf(corners.map(({ x, y }) => ({ x: left + x, y: top + y })));
  return Number.isFinite(widthOf(rect) + heightOf(rect)) ? rect : null;
}

// One in the flow is put at the start or the end of its element's content.
function estimatedRect(style, text, host, lastLine, atStart) {
  const size = parseFloat(style.fontSize);
  const width = parseFloat(style.width) || 0.55 * size * text.length;
  const height = parseFloat(style.height) || 1.15 * size;
  const follows = !atStart && lastLine && style.display.startsWith("inline");
  const left = follows ? lastLine.r : host.l;
  const top = follows ? lastLine.t : atStart ? host.t : host.b - height;
  return { l: left, t: top, r: left + width, b: top + height };
}

// An outside marker hangs before its item's first line.
function markerRect(style, itemStyle, text, item) {
  const size = parseFloat(style.fontSize);
  const [width, height] = [widthIn(style, text), parseFloat(itemStyle.lineHeight) || 1.15 * size];
  const hang = itemStyle.listStylePosition === "outside" ? width : 0;
  const left = itemStyle.direction === "rtl" ? item.r - width + hang : item.l - hang;
  const top = item.t + parseFloat(itemStyle.paddingTop);
  return { l: left, t: top, r: left + width, b: top + height };
}
