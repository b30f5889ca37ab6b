// The report's data, and the helpers that all views share. The scripts are joined into one module, this one first.
// Text reaches the page only as text nodes and attributes: the page's policy refuses innerHTML.
const data = JSON.parse(document.getElementById("data").textContent);
const PRIORITIES = ["critical", "major", "minor"];
const ROLES = ["background", "surface", "ink", "accent", "muted", "border"];
const LONGEST_NAME = 30;

// A long name loses its middle, unless that is what tells it from another.
function shortened(name) {
  if (name.length <= LONGEST_NAME) return name;
  const wholeWords = name.slice(10 - LONGEST_NAME).replace(/^\w{0,9}\W/, "");
  return `${name.slice(0, 9)}…${wholeWords}`;
}
for (const model of data.models) {
  const ambiguous = data.models.some(({ name }) => name !== model.name && shortened(name) === shortened(model.name));
  model.short = ambiguous ? model.name : shortened(model.name);
}

const designs = data.designs.map((design, index) => ({
  ...design,
  index,
  model: data.models[design.model],
  brief: data.briefs[design.brief],
  picture: data.pictures[design.picture],
  pairs: [],
}));
const pairs = data.pairs.map((pair) => ({ ...pair, ends: pair.ends.map((index) => designs[index]) }));
pairs.sort((a, b) => b.similarity - a.similarity);
for (const pair of pairs) for (const design of pair.ends) design.pairs.push(pair);

function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.assign(element.style, value);
    else if (typeof value === "function") element.addEventListener(key, value);
    else element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const percent = (fraction) => `${100 * fraction}%`;
const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const distinct = (values) => [...new Set(values)];
const tag = (text, tone = "plain") => el(`span.tag.${tone}`, {}, text);
const withBand = (figure, band) => (band ? `${figure} (${band})` : figure);
// Never rounded up into the next band: "S 0.40 (different)" would contradict "related from 0.4".
function figureOf({ similarity, band }, digits) {
  const edgesAbove = Object.values(data.bands).filter((least) => least > data.bands[band]);
  return `S ${Math.min(similarity, ...edgesAbove.map((edge) => edge - 10 ** -digits)).toFixed(digits)}`;
}
const scoreOf = (pair) => withBand(figureOf(pair, 2), pair.band);
const bandEdges = Object.entries(data.bands).map(([name, least]) => (least ? `${name} from ${least}` : `otherwise ${name}`));
const bandKey = bandEdges.length ? `Bands of S: ${bandEdges.join(", ")}.` : "";
const heading = (title, lead) => [el("h1", { tabindex: -1 }, title), el("p.lead", {}, lead)];
const pairLink = (ends) => `#pair/${ends[0].index}/${ends[1].index}`;
const designLink = (design, state) => addressOf(`design/${design.index}`, state);
const pairOf = (a, b) => a.pairs.find((pair) => a !== b && pair.ends.includes(b));
const isInError = ({ status }) => status !== "ok" && status !== "broken";
const hasFault = ({ damaged, unmet }) => damaged !== "" || unmet.length > 0;
const isUpright = ({ brief }) => brief.viewport[0] < brief.viewport[1];
const meter = (fraction) => el("span.meter", {}, el("span", { style: { width: percent(fraction) } }));
const priorityTag = (priority) => tag(priority, { critical: "bad", major: "warning" }[priority]);

function makerOf({ model, sample }, name = model.short) {
  return name + (model.role === "subject" ? "" : ` (${model.role})`) + (sample ? `, sample ${sample}` : "");
}

const screenOf = ({ phone, viewport }) => `${phone ? "phone, " : ""}${viewport.join(" × ")}`;

function swatches(palette) {
  const swatch = (role) =>
    el(
      "li",
      {},
      palette[role] ? el("span.swatch", { style: { background: palette[role] } }) : el("span.swatch.lacking"),
      role,
      el("small", {}, palette[role] ?? "none"),
    );
  return el("ul.palette", {}, ROLES.map(swatch));
}

function statusTag({ status, damaged, unmet, decided }) {
  if (status === "broken") return tag("broken", "bad");
  if (status !== "ok") return tag(status === "unjudged" ? "not fully judged" : "error", "warning");
  if (damaged) return tag(unmet.length ? `damaged, ${unmet.length} unmet` : "damaged", "bad");
  if (!unmet.length) return decided ? tag(`${decided} met`) : null;
  return tag(`${unmet.length} unmet`, unmet.some((one) => one.priority === "critical") ? "bad" : "warning");
}

// Two designs of one model, which lead to what they share.
function pairCard(ends, title) {
  const side = (design) =>
    el("span", {}, crop(design), el("span.caption", {}, el("small", {}, design.brief.id), hasFault(design) && statusTag(design)));
  const caption = el("span.caption", {}, el("b", {}, title), tag(scoreOf(pairOf(...ends)), "accent"));
  return el("a.card.twin", { href: pairLink(ends) }, caption, el("span.sides", {}, ends.map(side)));
}

const listed = (items) => items.flatMap((item, n) => (n ? [", ", item] : [item]));
