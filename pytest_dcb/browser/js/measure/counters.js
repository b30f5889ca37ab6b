// Keeps CSS counters and the numbers of list items, as the walk passes through the page.

const ROMAN = Object.entries({ m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 });
const NUMBERED = /^(decimal|decimal-leading-zero|(lower|upper)-(alpha|latin|roman))$/;
const counters = new Map();

function isWithin(element, scope) {
  while (element && element !== scope) element = parentOf(element);
  return element === scope;
}

// The counters of a name that apply to the children of `parent`, outermost first.
function countersAt(name, parent) {
  const nested = counters.get(name) ?? counters.set(name, []).get(name);
  while (nested.length && !isWithin(parent, nested.at(-1).scope)) nested.pop();
  return nested;
}

function resetCounter(name, scope, value, step = 1) {
  const nested = countersAt(name, scope);
  if (nested.at(-1)?.scope === scope) nested.pop();
  nested.push({ scope, value, step });
  return nested.at(-1);
}

const counterAt = (name, parent) => countersAt(name, parent).at(-1) ?? resetCounter(name, parent, 0);

function stepCounters(style, parent) {
  const named = (property) => [...style[property].matchAll(/(\S+) (-?\d+)/g)].map(([, name, value]) => [name, Number(value)]);
  for (const [name, value] of named("counterReset")) resetCounter(name, parent, value);
  for (const [name, value] of named("counterIncrement")) counterAt(name, parent).value += value;
  for (const [name, value] of named("counterSet")) counterAt(name, parent).value = value;
}

function startList(list) {
  const step = list.reversed ? -1 : 1;
  const start = list.reversed && !list.hasAttribute("start") ? list.querySelectorAll(":scope > li").length : (list.start ?? 1);
  resetCounter("list-item", list, start - step, step);
}

function stepListItem(item) {
  const counter = counterAt("list-item", parentOf(item));
  counter.value = item.localName === "li" && item.hasAttribute("value") ? item.value : counter.value + counter.step;
  return counter.value;
}

function spelled(value, format) {
  if (format === "none") return "";
  if (value < 1 || value > 3999 || !/-(alpha|latin|roman)$/.test(format)) return String(value).padStart(format === "decimal-leading-zero" ? 2 : 1, "0");
  let letters = "";
  if (format.endsWith("roman")) {
    for (const [numeral, worth] of ROMAN) for (; value >= worth; value -= worth) letters += numeral;
  } else {
    for (; value > 0; value = Math.floor((value - 1) / 26)) letters = String.fromCharCode(97 + ((value - 1) % 26)) + letters;
  }
  return format.startsWith("upper") ? letters.toUpperCase() : letters;
}

// `terms` is what follows the name in `counter()` or `counters()`: a separator for the latter, then a format.
function counterText(name, terms, parent) {
  const [, separator, format = "decimal"] = terms.match(/^(?:, "(.*)")?(?:, ([\w-]+))?/);
  const shown = separator === undefined ? [counterAt(name, parent)] : countersAt(name, parent);
  return shown.map(({ value }) => spelled(value, format)).join(separator);
}
