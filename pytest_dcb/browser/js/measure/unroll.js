// Grows each inner scroll area to its content, so that a 100vh shell measures like a long page.

const unrolled = new Set();
// Each area that scrolls, with its length and its content's before it was grown.
const scrollExtents = [];
let pageGrowth = 0;

// A page with no doctype may have no scrolling element.
const pageScroller = () => document.scrollingElement ?? document.documentElement;
// A form's field named "children" or "style" hides the form's own property of that name.
const childElements = (element) => Reflect.get(Element.prototype, "children", element);
const force = (element, name, value) => (element instanceof HTMLElement ? Reflect.get(HTMLElement.prototype, "style", element) : element.style).setProperty(name, value, "important");
const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host ?? null;

function allElements(root = document) {
  const found = [...root.querySelectorAll("*")];
  return found.concat(found.flatMap((element) => (element.shadowRoot ? allElements(element.shadowRoot) : [])));
}

// The body's overflow belongs to the viewport unless the root has one of its own.
const overflowOwner = () => (getComputedStyle(document.documentElement).overflow === "visible" && document.body) || document.documentElement;

function growTo(element, height) {
  const style = getComputedStyle(element);
  const edges = ["paddingTop", "paddingBottom", "borderTopWidth", "borderBottomWidth"];
  const frame = style.boxSizing === "border-box" ? 0 : edges.reduce((sum, edge) => sum + parseFloat(style[edge]), 0);
  force(element, "transition", "none");
  force(element, "min-height", `${height - frame}px`);
  unrolled.add(element);
}

function outgrows(child, parent) {
  const rect = rectOf(child.getBoundingClientRect());
  const floor = parent.getBoundingClientRect().bottom - parseFloat(getComputedStyle(parent).paddingBottom);
  const runsInto = (sibling) => {
    const other = rectOf(sibling.getBoundingClientRect());
    return other.t > rect.t && !isSpeck(overlap(rect, other)) && !/absolute|fixed/.test(getComputedStyle(sibling).position);
  };
  return rect.b > floor + 1 || [...childElements(parent)].some(runsInto);
}

function unroll(scroller) {
  const hidden = scroller.scrollHeight - scroller.clientHeight;
  const rect = scroller.getBoundingClientRect();
  if (hidden <= 1 || scroller.clientHeight < 24 || !scroller.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return;
  const chain = [];
  for (let element = scroller; element; element = parentOf(element)) {
    const style = getComputedStyle(element);
    if (!element.getClientRects().length) continue;
    const own = rectOf(element.getBoundingClientRect());
    // A scroll area inside something collapsed, or in a drawer that is shut, stays out of sight.
    if (style.overflowY !== "visible" && element !== overflowOwner() && isSpeck(overlap(own, rectOf(rect))) && !/auto|scroll/.test(style.overflowY)) return;
    if (style.position === "fixed" && isSpeck(overlap(own, { l: 0, t: 0, r: innerWidth, b: innerHeight }))) return;
    chain.push({ element, height: element.offsetHeight, fixed: style.position === "fixed" });
    if (style.position === "fixed") break;
  }
  const pageHeight = pageScroller().scrollHeight;
  scroller.scrollTo({ top: 0, behavior: "instant" });
  growTo(scroller, chain[0].height + hidden);
  for (let level = 1; level < chain.length; level++) {
    const [child, { element, height }] = [chain[level - 1], chain[level]];
    const growth = child.element.offsetHeight - child.height;
    if (growth <= 0) break;
    if (element.offsetHeight > height) unrolled.add(element);
    else if (outgrows(child.element, element)) growTo(element, height + growth);
  }
  const outermost = chain.at(-1);
  if (outermost.fixed) {
    // A centred dialog grows upward too, off the top of the page.
    const above = Math.min(0, outermost.element.getBoundingClientRect().top);
    if (above) force(outermost.element, "translate", `0 ${-above}px`);
    const bottom = outermost.element.getBoundingClientRect().bottom;
    if (bottom > pageHeight) growTo(document.documentElement, bottom);
  }
  pageGrowth += Math.max(pageScroller().scrollHeight - pageHeight, 0);
}

function unrollAll(elements) {
  pageScroller().scrollTo({ top: 0, left: 0, behavior: "instant" });
  const owner = overflowOwner();
  const [scrollers, deferred] = [[], []];
  for (const element of elements) {
    const style = getComputedStyle(element);
    if (style.contentVisibility === "auto") deferred.push(element);
    const scrolls = style.overflowY === "auto" || style.overflowY === "scroll";
    if (scrolls && element !== owner && element !== document.documentElement && !element.matches("textarea, select, svg *")) scrollers.push(element);
  }
  for (const element of deferred) force(element, "content-visibility", "visible");
  for (const element of scrollers) {
    const { clientHeight, scrollHeight, clientWidth, scrollWidth } = element;
    if (scrollHeight > clientHeight + 1) scrollExtents.push([element, clientHeight, scrollHeight]);
    if (scrollWidth > clientWidth + 1) scrollExtents.push([element, clientWidth, scrollWidth]);
  }
  // Inner areas first, since growing one lengthens the area around it. Any left over are read as scrollable.
  const overflowing = scrollers.filter((element) => element.scrollHeight > element.clientHeight + 1).slice(0, 40);
  const outer = scrollers.filter((element) => overflowing.some((inner) => element === inner || element.contains(inner)));
  for (const scroller of outer.reverse()) unroll(scroller);
}
