// The report's data, and the helpers that all views share. The scripts are joined into one module, this one first.
// Text reaches the page only as text nodes and attributes: the page's policy refuses innerHTML.
const data = JSON.parse(document.getElementById("data").textContent);
const THUMBNAIL_HEIGHT = 380;
const PRIORITIES = ["critical", "major", "minor"];
const ROLES = ["background", "surface", "ink", "accent", "muted", "border"];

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
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const percent = (fraction) => `${100 * fraction}%`;
const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const distinct = (values) => [...new Set(values)];
const tag = (text, tone = "plain") => el(`span.tag.${tone}`, {}, text);
const withBand = (figure, band) => (band ? `${figure} (${band})` : figure);
const scoreOf = ({ similarity, band }) => withBand(`S ${similarity.toFixed(2)}`, band);
const bandEdges = Object.entries(data.bands).map(([name, least]) => (least ? `${name} from ${least}` : `otherwise ${name}`));
const bandKey = bandEdges.length ? `Bands of S: ${bandEdges.join(", ")}.` : "";
const heading = (title, lead) => [el("h1", { tabindex: -1 }, title), el("p.lead", {}, lead)];
const pairLink = (ends) => `#pair/${ends[0].index}/${ends[1].index}`;
const designLink = (design) => `#design/${design.index}`;
const meter = (fraction) => el("span.meter", {}, el("span", { style: { width: percent(fraction) } }));
const priorityTag = (priority) => tag(priority, { critical: "bad", major: "warning" }[priority]);

function makerOf({ model, sample }) {
  return model.name + (model.role === "subject" ? "" : ` (${model.role})`) + (sample ? `, sample ${sample}` : "");
}

// Shows the part `view` of a design's one picture, with `boxes` outlined. All are in the page's own pixels.
function crop(design, view = null, boxes = []) {
  const [pageWidth, screenHeight] = design.brief.viewport;
  const [x, y, width, height] = view ?? [0, 0, pageWidth, screenHeight];
  const frame = el("span.crop", { style: { aspectRatio: `${width} / ${height}` } });
  // An upright screen would make a very tall thumbnail, and a blurred page.
  if (pageWidth < screenHeight) frame.style.maxWidth = `${view ? pageWidth : (THUMBNAIL_HEIGHT * pageWidth) / screenHeight}px`;
  const placed = ([left, top, w, h]) => ({
    left: percent((left - x) / width),
    top: percent((top - y) / height),
    width: percent(w / width),
    height: percent(h / height),
  });
  if (!design.picture) {
    frame.append(el("span.absent", {}, design.reason || "No picture"));
    return frame;
  }
  const { src, height: pageHeight, wireframe } = design.picture;
  const alt = `${design.brief.id} by ${makerOf(design)}`;
  frame.append(el("img", { loading: "lazy", alt, src, style: placed([0, 0, pageWidth, pageHeight]) }));
  for (const { rect, label, tone = "bad" } of boxes) {
    frame.append(el(`span.box.${tone}`, { style: placed(rect) }, label && el("b", {}, label)));
  }
  if (y >= pageHeight) frame.append(el("span.absent", {}, "Below the end of the screenshot"));
  if (wireframe) frame.append(el("span.tag.stamp", {}, "wireframe"));
  return frame;
}

function wholePage(design, boxes) {
  const [pageWidth, screenHeight] = design.brief.viewport;
  return crop(design, [0, 0, pageWidth, design.picture?.height ?? screenHeight], boxes);
}

// A 16:9 view of the page with the rectangle in it.
function around(design, [x, y, w, h], narrowest) {
  const [pageWidth] = design.brief.viewport;
  const width = Math.min(pageWidth, Math.max(narrowest, w + 48, ((h + 48) * 16) / 9));
  const height = (width * 9) / 16;
  const within = (value, most) => Math.max(0, Math.min(value, most));
  const bottom = Math.max(design.picture?.height ?? 0, y + h);
  const top = Math.min(y + h / 2 - height / 2, y - 24);
  return [within(x + w / 2 - width / 2, pageWidth - width), within(top, bottom - height), width, height];
}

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

function statusTag({ status, unmet, decided }) {
  if (status !== "ok") return tag(status, status === "broken" ? "bad" : "warning");
  if (!unmet.length) return decided ? tag(`${decided} met`) : null;
  return tag(`${unmet.length} unmet`, unmet.some((one) => one.priority === "critical") ? "bad" : "warning");
}

function pairCard(ends, captions, title, figure) {
  const side = (design, n) => el("span", {}, crop(design), el("small", {}, captions[n]));
  const caption = el("span.caption", {}, el("b", {}, title), figure);
  return el("a.card.twin", { href: pairLink(ends) }, caption, el("span.sides", {}, ends.map(side)));
}

// `options` are [value, label] or plain values.
function select(label, options, change) {
  const entries = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const control = el("select", { change, name: label.toLowerCase() });
  control.append(...entries.map(([value, text]) => el("option", { value }, text)));
  return { control, field: el("label", {}, el("span", {}, label), control) };
}

const modelOptions = (models) => [["", "All models"], ...models.map((model) => [data.models.indexOf(model), model.name])];

// Draws a page of items at a time, so that a large run opens as fast as a small one.
function paged(kind, items, draw, size) {
  const list = el(`div.${kind}`);
  const more = el("button.more", { click: () => extend()[0].querySelector("a")?.focus({ preventScroll: true }) });
  function extend() {
    const added = items.slice(list.children.length, list.children.length + size).map(draw);
    list.append(...added);
    more.textContent = `Show more (${(items.length - list.children.length).toLocaleString("en")} left)`;
    more.hidden = list.children.length === items.length;
    return added;
  }
  extend();
  return el("div", {}, list, more);
}
