// Shows a design's picture: a part of it with outlines, or the whole page in a pane that scrolls to a chosen mark.
// A mark is { id, number, tone, rects }, with its rectangles in the page's own pixels.

const THUMBNAIL_HEIGHT = 380;
// None is green, which would read as a pass.
const FAULT_TONES = ["m0", "m4", "m2", "m1", "m7", "m6"];

const pageHeightOf = (design) => design.picture?.height ?? design.brief.viewport[1];
const topOf = (rects) => Math.min(...rects.map((rect) => rect[1]));
const numberOf = ({ number, tone }) => el(`span.key-number.${tone}`, {}, `${number}`);

// The part `view` of the picture, which is the first screen by default.
function crop(design, view = null, marks = []) {
  const [pageWidth, screenHeight] = design.brief.viewport;
  const [x, y, width, height] = view ?? [0, 0, pageWidth, screenHeight];
  const frame = el("span.crop", { style: { aspectRatio: `${width} / ${height}` } });
  frame.classList.toggle("phone", design.brief.phone && !view);
  // An upright screen would make a very tall thumbnail, and a blurred page.
  if (isUpright(design)) frame.style.maxWidth = `${view ? pageWidth : (THUMBNAIL_HEIGHT * pageWidth) / screenHeight}px`;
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
  const alt = `${design.brief.id} by ${makerOf(design, design.model.name)}`;
  frame.append(el("img", { loading: "lazy", alt, src, style: placed([0, 0, pageWidth, pageHeight]) }));
  for (const { id = "", tone, rects } of marks) {
    frame.append(...rects.map((rect) => el(`span.box.${tone}`, { "data-mark": id, style: placed(rect) })));
  }
  if (y >= pageHeight) frame.append(el("span.absent", {}, "Below the end of the screenshot"));
  if (!wireframe) return frame;
  frame.classList.add("wireframe");
  frame.append(el("span.tag.stamp", {}, "wireframe"));
  return frame;
}

const NUMBER_HEIGHT = 20;

// A crop with its marks' numbers in the margin, where they cover neither the page nor each other.
function marked(design, view, marks) {
  const [, y, , height] = view;
  const inView = (rect) => rect[1] + rect[3] > y && rect[1] < y + height;
  const rows = marks
    .filter((mark) => design.picture && mark.rects.some(inView))
    .map((mark) => ({ mark, top: Math.max(0, (topOf(mark.rects.filter(inView)) - y) / height) }))
    .sort((a, b) => a.top - b.top);
  const upTo = (n, from) => ({ flexBasis: percent((rows[n]?.top ?? 1) - from) });
  const numbers = rows.map(({ mark, top }, n) => el("span", { "data-mark": mark.id, style: upTo(n + 1, top) }, numberOf(mark)));
  const margin = el("span.margin", { "aria-hidden": true }, el("i", { style: upTo(0, 0) }), numbers);
  const whole = el("span.marked", { style: { minHeight: `${rows.length * NUMBER_HEIGHT}px` } }, margin, crop(design, view, marks));
  if (isUpright(design)) whole.style.maxWidth = `${design.brief.viewport[0]}px`;
  return whole;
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

// Whole pages side by side. `marks[n]` are those of `pages[n]`, and `key` names the chosen one in the address.
// `reveal` is called after the panes have scrolled to a chosen mark, to bring them into the window.
function pageViewer(pages, marks, key, reveal) {
  const panes = pages.map((design, side) =>
    el(
      "div.pane",
      { tabindex: 0, role: "region", "aria-label": `${design.brief.id} by ${makerOf(design)}` },
      marked(design, [0, 0, design.brief.viewport[0], pageHeightOf(design)], marks[side]),
    ),
  );
  const buttons = new Map();
  let chosen = stateAmong(key, marks.flat().map((mark) => mark.id));

  function light(id) {
    const isPlaced = marks.flat().some((mark) => mark.id === id && mark.rects.length);
    for (const part of panes.flatMap((pane) => [...pane.querySelectorAll("[data-mark]")])) {
      part.classList.toggle("lit", part.dataset.mark === id);
      part.classList.toggle("faded", isPlaced && part.dataset.mark !== id);
    }
  }
  function show() {
    for (const [id, button] of buttons) button.setAttribute("aria-pressed", id === chosen);
    light(chosen);
    const rects = marks.map((own) => own.find((mark) => mark.id === chosen)?.rects[0]);
    panes.forEach((pane, side) => {
      // A page that lacks the mark shows the place where the other has it.
      const rect = rects[side] ?? rects.find(Boolean);
      if (!rect) return;
      const scale = pane.querySelector(".crop").offsetWidth / pages[side].brief.viewport[0];
      pane.scrollTop = rect[1] * scale - Math.max(12, (pane.clientHeight - rect[3] * scale) / 2);
    });
    if (chosen !== undefined) reveal(buttons.get(chosen), rects.some(Boolean));
  }
  function button(name, id, ...children) {
    const [preview, restore] = [() => light(id), () => light(chosen)];
    function click() {
      chosen = chosen === id ? undefined : id;
      setState({ [key]: chosen ?? "", scroll: "" });
      show();
    }
    const events = { click, mouseenter: preview, focus: preview, mouseleave: restore, blur: restore };
    buttons.set(id, el(name, { "aria-pressed": false, ...events }, children));
    return buttons.get(id);
  }
  return { panes, button, show };
}

// Two pages with a list to choose marks from. `listOf` builds that list from the viewer's `button`.
function twoPages({ pages, captions, marks, key, summary, listOf }) {
  const { panes, button, show } = pageViewer(pages, marks, key, (chosen) => {
    chosen?.scrollIntoView({ block: "nearest", inline: "center" });
    const isAbove = getComputedStyle(choices).display === "flex";
    const top = (isAbove ? choices : layout).getBoundingClientRect().top;
    scrollBy(0, top - headerHeight() - 8);
  });
  const choices = el("div.choices", {}, listOf(button));
  const figures = pages.map((design, side) => el("figure", {}, el("figcaption", {}, captions[side]), panes[side]));
  const layout = el("div.comparison", {}, el("div.panel.shares", {}, summary, choices), figures);
  layout.classList.toggle("upright", isUpright(pages[0]));
  return { layout, show };
}

const headerHeight = () => document.querySelector("header").offsetHeight;
