// Helpers for all training edits: seeded random choices, the page's original elements, and undo.

const originals = [...(document.body?.querySelectorAll("*") ?? [])].filter((element) => !element.matches("script, style, template, svg *"));
const numbers = new Map(originals.map((element, number) => [element, number]));
const journal = [];
const watcher = new MutationObserver((records) => journal.push(...records));
watcher.observe(document, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
let state = 1;

function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32;
}
const between = (low, high) => low + (high - low) * random();
const pick = (items) => items[Math.floor(random() * items.length)];
const sortedBy = (items, key) => items.map((item) => [key(item), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
const shuffled = (items) => sortedBy(items, random);
// A factor that is clearly not 1, as often below it as above.
const factor = (least, most) => between(least, most) ** pick([-1, 1]);

const boxOf = (element) => element.getBoundingClientRect();
const areaOf = (element) => boxOf(element).width * boxOf(element).height;
const isShown = (element) => boxOf(element).width > 1 && boxOf(element).height > 1 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
const shownIn = (root) => [...root.querySelectorAll("*")].filter((element) => !element.matches("svg *") && isShown(element));
const partsOf = (element) => [...element.children].filter(isShown);

function restyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value, "important");
}

// Reads every style before it writes one, so that nothing inherited is changed twice.
function restyleAll(change) {
  const elements = [document.body, ...shownIn(document.body)];
  elements.map((element) => change(getComputedStyle(element), element)).forEach((properties, n) => restyle(elements[n], properties));
}

function wordNodes() {
  const nodes = shownIn(document.body).flatMap((element) => [...element.childNodes]);
  return nodes.filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
}

// Moving an element starts its entrance animation again, and restyling it starts a transition.
function finishMotion() {
  for (const animation of document.getAnimations()) {
    if (animation.playState !== "running") continue;
    if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
    else animation.pause();
  }
}

function checkpoint() {
  journal.push(...watcher.takeRecords());
  return journal.length;
}

function undoTo(length) {
  checkpoint();
  for (const record of journal.splice(length).reverse()) {
    const { type, target, oldValue, attributeName } = record;
    if (type === "characterData") target.data = oldValue;
    // Chromium writes a changed style back lazily, so the attribute is read before it is removed.
    else if (type === "attributes" && oldValue === null) target.getAttribute(attributeName), target.removeAttribute(attributeName);
    else if (type === "attributes") target.setAttribute(attributeName, oldValue);
    else {
      for (const node of record.addedNodes) node.remove();
      const next = record.nextSibling?.parentNode === target ? record.nextSibling : null;
      for (const node of record.removedNodes) target.insertBefore(node, next);
    }
  }
  watcher.takeRecords();
  finishMotion();
}

// Siblings that a designer would call more of the same.
function likeSiblings(element) {
  const kindOf = (one) => `${one.localName} ${one.classList[0] ?? ""} ${one.firstElementChild?.localName}`;
  const near = (a, b) => a < 1.6 * b && b < 1.6 * a;
  const alike = (other) => near(boxOf(other).height, boxOf(element).height) && near(other.querySelectorAll("*").length + 3, element.querySelectorAll("*").length + 3);
  return partsOf(element.parentElement).filter((other) => kindOf(other) === kindOf(element) && alike(other));
}
