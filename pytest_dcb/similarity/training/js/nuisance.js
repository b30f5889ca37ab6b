// Nuisance edits for training: new wording, colours, spacing or fonts, which leave the design the same.

const FONTS = ["serif", "sans-serif", "monospace"];
const COLOUR = /(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
const COLOURED = ["color", "background-color", "background-image", "border-top-color", "border-right-color", "border-bottom-color", "border-left-color"];
const scaledPixels = (css, by) => css.replace(/-?[\d.]+(?=px)/g, (pixels) => pixels * by);

// `channels` is what follows the colour in CSS's relative `hsl(from ...)`.
function recolour(channels) {
  const changed = (css) => css.replace(COLOUR, (colour) => `hsl(from ${colour} ${channels} / alpha)`);
  const grounds = [document.documentElement, document.body].map((element) => getComputedStyle(element).backgroundColor);
  const ground = grounds.find((colour) => colour !== "rgba(0, 0, 0, 0)") ?? "rgb(255, 255, 255)";
  restyleAll((style) => Object.fromEntries(COLOURED.map((name) => [name, changed(style.getPropertyValue(name))])));
  restyle(document.documentElement, { "background-color": changed(ground) });
}

function reshapeCorners(by) {
  restyleAll((style) => (/^[\d.]+px$/.test(style.borderRadius) && parseFloat(style.borderRadius) < 40 ? { "border-radius": scaledPixels(style.borderRadius, by) } : {}));
}

function reworded(text) {
  const stretch = between(0.7, 1.3);
  const letter = (old) => (/\p{Lu}/u.test(old) ? pick("ETAONRISHDLCM") : pick("eeettaaoonrishdlcm"));
  const words = text.trim().split(/\s+/);
  const word = (old) => {
    const length = words.length > 3 ? old.length : Math.max(1, Math.round(old.length * stretch));
    return Array.from({ length }, (_, n) => letter(old[n] ?? old.at(-1))).join("");
  };
  const kept = words.length > 3 ? Array.from({ length: Math.round(words.length * stretch) }, (_, n) => words[n % words.length]) : words;
  return text.replace(text.trim(), () => kept.join(" ").replace(/\p{L}+/gu, word).replace(/\d/g, () => pick("123456789")));
}

function icon(side) {
  const drawing = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  drawing.setAttribute("viewBox", "0 0 10 10");
  drawing.innerHTML = '<path d="M5 0 10 5 5 10 0 5z" fill="currentColor"/>';
  restyle(drawing, { width: `${side}px`, height: `${side}px`, display: "inline-block", flex: "none", "vertical-align": "middle" });
  return drawing;
}

function recount(items) {
  const stacked = boxOf(items.at(-1)).top > boxOf(items[0]).bottom - 2;
  const change = stacked ? Math.min(Math.max(1, Math.round(items.length * between(0.3, 1))), 12) : 1;
  if (items.length > 3 && random() < 0.5) items.slice(Math.max(3, items.length - Math.ceil(change / 2))).forEach((item) => item.remove());
  else items.at(-1).after(...items.slice(-change).map((item) => item.cloneNode(true)));
}

const NUISANCES = {
  // The window is resized from outside the page.
  viewport() {},
  reflow() {
    const [font, spacing] = [pick(FONTS.slice(0, 2)), between(-0.02, 0.04)];
    restyleAll(() => ({ "font-family": font, "letter-spacing": `${spacing}em` }));
    const paragraphs = new Set(wordNodes().filter((node) => node.data.trim().length > 60).map((node) => node.parentElement));
    const widths = [...paragraphs].map((element) => [element, boxOf(element).width * between(0.75, 1)]);
    for (const [element, width] of widths) restyle(element, { "max-width": `${width}px` });
  },
  copy() {
    for (const node of wordNodes()) node.data = reworded(node.data);
  },
  theme() {
    recolour(`calc(h + ${between(60, 300)}) s ${pick(["l", "calc(100 - l)"])}`);
    reshapeCorners(pick([0, 0.5, 2]));
  },
  spacing() {
    const by = factor(1.15, 1.35);
    const names = ["row-gap", "column-gap", ...["top", "right", "bottom", "left"].flatMap((side) => [`padding-${side}`, `margin-${side}`])];
    restyleAll((_, element) => {
      const lengths = names.map((name) => [name, element.computedStyleMap().get(name)]);
      // A wide margin makes room for a sidebar, and is layout.
      const spaces = lengths.filter(([name, { unit, value }]) => unit === "px" && value > 0 && value < (/left|right/.test(name) ? 100 : 200));
      return Object.fromEntries(spaces.map(([name, { value }]) => [name, `${value * by}px`]));
    });
  },
  type() {
    const by = factor(1.08, 1.18);
    restyleAll((style) => ({ "font-size": scaledPixels(style.fontSize, by), "line-height": scaledPixels(style.lineHeight, by) }));
  },
  icons() {
    const icons = shownIn(document.body).filter((element) => element.matches("svg, img") && areaOf(element) < 1700);
    if (icons.length > 3 && random() < 0.5) return icons.forEach((element) => element.remove());
    for (const [element, side] of icons.map((element) => [element, boxOf(element).height])) element.replaceWith(icon(side));
    const labels = wordNodes().filter((node) => node.parentElement.matches("button, nav a, h2, h3") && !node.parentElement.children.length);
    for (const node of labels) node.before(icon(14), " ");
  },
  wrappers: () => wrapElements(),
  zoom: () => restyle(document.documentElement, { zoom: factor(1.05, 1.12) }),
  count() {
    const lists = [];
    for (const parent of shownIn(document.body)) {
      const parts = partsOf(parent);
      if (parts.length < 3 || parent.matches("tr, svg, select") || lists.some((items) => items.some((item) => item.contains(parent)))) continue;
      const items = likeSiblings(parts.at(-2));
      if (items.length > 2 && areaOf(items[0]) > 6000 && boxOf(items[0]).height < 500 && items[0].children.length) lists.push(items);
    }
    lists.forEach(recount);
  },
};

// The steps of a style ladder. Each takes the palette further from where it began, and changes something else too.
const RESTYLINGS = [
  () => (recolour("calc(h + 50) s calc(l * 0.9 + 5)"), reshapeCorners(0.4)),
  () => (recolour("calc(h + 50) s calc(l * 0.65 + 17.5)"), restyleAll((style) => ({ "text-decoration-line": style.fontWeight > 500 ? "underline" : "none", "font-style": "italic" }))),
  () => (recolour("calc(h + 40) s calc(100 - l)"), reshapeCorners(4)),
  () => (recolour("calc(h + 40) s calc(l * 1.7 - 35)"), restyleAll((style) => ({ "letter-spacing": `${(parseFloat(style.letterSpacing) || 0) + 0.1}px` }))),
];
