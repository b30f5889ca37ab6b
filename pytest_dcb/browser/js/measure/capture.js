// The entry point of measuring: turns what walk.js collected into a `pytest_dcb.browser.capture.Capture`.

const tidy = (words) => words.replace(/[\u00ad\u200b\ufeff]/g, "").replace(/\s+/g, " ").trim().toWellFormed();

// A text that was cut to length may end in half an emoji, which Python cannot decode.
function toJson(capture) {
  const json = JSON.stringify(capture);
  return /\\ud[89a-f]/.test(json) ? JSON.stringify(capture, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)) : json;
}

// The element whose background fills the whole page: the root or, if that has none, the body.
function findCanvasOwner() {
  const { backgroundColor, backgroundImage } = getComputedStyle(document.documentElement);
  const bare = colourOf(backgroundColor)[3] === 0 && backgroundImage === "none";
  return (bare && document.body) || document.documentElement;
}

function canvasOf() {
  const styles = [document.documentElement, document.body].filter(Boolean).map((element) => getComputedStyle(element));
  const base = styles[0].colorScheme.trim() === "dark" ? [18, 18, 18, 1] : [255, 255, 255, 1];
  return over(styles.map((style) => backgroundOf(style).fill).find((fill) => fill[3] > 0) ?? CLEAR, base);
}

// A field's edge ends a word, however close its label stands. A number may go on across fields, and "$" joins its figure.
function meetAtFieldEdge(before, text) {
  return (before.inField || text.inField) && /\p{L}\p{M}*\0[\p{L}\p{N}]|\p{N}\0\p{L}/u.test(`${before.content}\0${text.content}`);
}

// What separates a text from the one before it: nothing, a space, or a line break.
function jointBetween(before, text) {
  if (!before) return "\n";
  const [end, start] = [before.lines.at(-1), text.lines[0]];
  const spaced = /\s$/.test(before.content) || /^\s/.test(text.content) || meetAtFieldEdge(before, text);
  const sameBlock = before.context.block === text.context.block;
  if (sameBlock && (before.generated || text.generated)) return spaced ? " " : "";
  const size = Math.max(before.size, text.size);
  const gap = (start.l - end.r) / size;
  const sameLine = Math.min(end.b, start.b) - Math.max(end.t, start.t) > 0.3 * Math.min(heightOf(end), heightOf(start));
  if (!sameBlock && (boxes[before.context.block]?.cell || boxes[text.context.block]?.cell)) return "\n";
  if (sameLine && !spaced && Math.abs(gap) < 0.13) return "";
  if (sameBlock && !before.endsLine && (!sameLine || gap < 2)) return " ";
  return sameLine && gap > -0.5 && gap < 0.8 ? " " : "\n";
}

const textsIn = (element) => texts.slice(...(textSpans.get(element) ?? [0, 0]).slice(0, 2));
const printedIn = (element) => tidy(textsIn(element).filter((text) => text.legible).map((text) => text.joint + tidy(text.content)).join(""));

function isCovered(box) {
  return areaOf(box.rect) > 0 && coveredShare(box.rect, box.context, box.key, surfaces.touching(box.rect)) > 0.9;
}

function packControl({ element, role, box, index }) {
  const own = textsIn(element);
  const words = printedIn(element);
  if (!words) {
    const drawn = box.context.svg || boxes.slice(index, textSpans.get(element)[2]).some((part) => part.painted || (part.kind !== "plain" && areaOf(part.whole)));
    if (!drawn || own.some((text) => text.obscured) || isSpeck(overlap(box.whole, box.context.ownClip.reach)) || isCovered(box)) return [];
    if (own.some((text) => text.veiled) || isVeiled(box.whole, { ...box, shades: null, size: 16 }, surfaces.touching(box.whole))) return [];
  }
  const { names, groupName } = unprintedNames(element, printedIn);
  // Text kept for screen readers names an icon.
  const spoken = !/\p{L}/u.test(words) && box.kind !== "field" ? element.textContent : "";
  const unique = [...new Set([...names, spoken].map((name) => tidy(name ?? "").slice(0, 200)).filter((name) => name && name !== words))];
  const options = element.localName === "select" ? [...element.options].slice(0, 40).map((option) => tidy(option.label)) : [];
  return [[index, role, words.slice(0, 400), unique, options, tidy(groupName ?? ""), isDead({ element, box })]];
}

function packBox(box, order) {
  if (!box.painted || isCovered(box)) return [box.parent, packRect(box.whole), null];
  const { opacity, overlay } = box.context;
  const [fill, border] = [box.fill, box.border ?? CLEAR].map((colour) => packColour(faded(colour, opacity)));
  const paint = [packRect(box.rect), box.kind, order.get(box), fill, border, box.sides, tenth(box.radius), Boolean(box.shadow), Boolean(box.graded), Boolean(box.pictured), overlay];
  return [box.parent, packRect(box.whole), paint];
}

// The first shade is the gradient's mean, and the others are its stops.
function packStops(box, index) {
  const background = box.graded ? box : box.context.clippedFill;
  return background?.graded ? [[index, background.shades.slice(1).map(packColour).filter(Boolean)]] : [];
}

function packText(text) {
  const { box, clip, opacity, overlay } = text.context;
  const lines = text.kept ?? text.lines;
  // To the pair score, a canvas is one picture, and a list's marker is part of its item.
  const inSight = (text.pictured || text.marker ? [] : lines).map((line) => overlap(line, clip.sight)).filter(areaOf);
  const bounds = lines.reduce((a, b) => ({ l: Math.min(a.l, b.l), t: Math.min(a.t, b.t), r: Math.max(a.r, b.r), b: Math.max(a.b, b.b) }));
  const colour = packColour(faded(text.colour, opacity)) ?? [0, 0, 0, 0];
  return [box, text.joint, tidy(text.content), packRect(bounds), inSight.map(packRect), tenth(text.size), text.weight, colour, overlay, contrastOf(text), isCode(text), text.context.scale < 0.9];
}

function measure() {
  if (!document.documentElement) return { width: innerWidth, height: innerHeight, canvas: [255, 255, 255, 255] };
  const elements = allElements();
  if (elements.length > LIMITS.elements) return { excess: `has ${elements.length} elements; the limit is ${LIMITS.elements}` };
  if (!LIMITS.asScrolled) unrollAll(elements);
  generates = findGenerators();
  pointedAt = findPointersOnHover();
  [canvasOwner, canvasColour] = [findCanvasOwner(), canvasOf()];
  const context = { ...pageContext(), viewportOwner: overflowOwner() };
  const page = context.page.sight;
  if (page.b > LIMITS.height) return { excess: `is ${Math.round(page.b)} px tall; the limit is ${LIMITS.height}` };
  visit(document.documentElement, context);

  indexPage(page.b);
  pinnedSurfaces.push(...boxes.filter(({ cover, context }) => cover && sweptBy(cover, context)));
  for (const text of texts) text.legible = !text.blendedAway && keepLegible(text);
  const legible = texts.filter((text) => text.legible);
  legible.forEach((text, n) => ([text.joint, text.font] = [jointBetween(legible[n - 1], text), text.style.fontFamily]));
  const order = new Map(boxes.filter((box) => box.painted).sort((a, b) => comparePaint(a.key, b.key)).map((box, rank) => [box, rank]));
  return {
    width: page.r,
    height: page.b,
    canvas: packColour(canvasColour),
    boxes: boxes.map((box) => packBox(box, order)),
    texts: legible.map(packText),
    fonts: Object.groupBy(legible.keys(), (n) => legible[n].font.toWellFormed()),
    gradients: Object.fromEntries(boxes.flatMap(packStops)),
    tags: boxes.map((box) => box.tag?.toWellFormed() ?? ""),
    sticky: boxes.flatMap(({ context, parent }, index) => (context.pin?.sticky && context.pin !== boxes[parent]?.context.pin ? [index] : [])),
    placed: boxes.flatMap(({ context }, index) => (context.floating === context ? [index] : [])),
    outlines: outlinesAround(legible),
    letterings: Object.fromEntries(legible.flatMap(packLettering)),
    controls: controls.flatMap(packControl),
    cut_off: cutOff,
    scrambled: isScrambled(legible.length),
    frames: frames.map(tidy),
    unread: unreadParts(legible),
    collisions: findCollisions(legible),
    empty_charts: findEmptyCharts(elements),
    probed: LIMITS.asScrolled ? [] : textsToProbe(legible),
    scrollers: scrollExtents.flatMap(([element, port, content]) => (textSpans.has(element) ? [[textSpans.get(element)[3], port, content]] : [])),
    bars: findBars(legible),
    outsized_icons: indexesOf(isOutsizedIcon),
    broken_images: indexesOf((box) => box.tag === "img" && box.painted && isBrokenImage(box.picture)),
  };
}
