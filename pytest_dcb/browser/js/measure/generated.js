// Measures the text and shapes that CSS generates with ::before and ::after.

const PSEUDO = /::?(before|after)\b/g;
const counters = new Map();
let usesCounters = false;

// Asking every element for its pseudo-elements is slow, so ask only those that a style rule selects.
function findGenerators() {
  const selectors = [];
  let askEveryone = false;
  const read = (rules) => {
    for (const rule of rules) {
      if (rule.style?.content) {
        usesCounters ||= rule.style.content.includes("counter");
        if (!rule.selectorText || rule.selectorText.includes("&") || rule.parentRule instanceof CSSScopeRule) askEveryone = true;
        else selectors.push(rule.selectorText.replace(PSEUDO, ":where(*)"));
      }
      read(rule.cssRules ?? rule.styleSheet?.cssRules ?? []);
    }
  };
  try {
    for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) read(sheet.cssRules);
    const found = new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
    return (element) => askEveryone || found.has(element) || element.shadowRoot !== null || element.getRootNode() !== document;
  } catch {
    // A sheet from an allowed host cannot be read.
    return () => true;
  }
}

function stepCounters(style) {
  for (const [property, adds] of [["counterReset", false], ["counterIncrement", true], ["counterSet", false]]) {
    for (const [, name, value] of style[property].matchAll(/(\S+) (-?\d+)/g)) counters.set(name, Number(value) + (adds ? (counters.get(name) ?? 0) : 0));
  }
}

function generatedText(content) {
  let text = "";
  for (const [whole, quoted, counter, format] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|counters?\(([^,)]+)([^)]*)\)|\//g)) {
    if (whole === "/") break;
    if (counter) text += String(counters.get(counter) ?? 0).padStart(format.includes("leading-zero") ? 2 : 1, "0");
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
