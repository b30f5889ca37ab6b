// Picks the texts whose legibility only a picture of the page can tell, for `pytest_dcb.browser.obscured`.

const [TEXTS_SAMPLED, FEWEST_PROBED, DOUBTFUL_SHARE] = [10, 6, 0.5];
const FAINT = 0.35;

// A drawing's marks may run far out of its box, and lettering that is placed over the page may be a watermark.
function strayMarks(legible) {
  const drawings = boxes.filter((box) => box.context.svg?.box === box && box.style.overflow === "visible");
  const marks = drawings.flatMap((box) => [...box.context.svg.element.children].slice(0, 20).map((child) => ({ ...box, rect: rectOf(child.getBoundingClientRect()) })));
  const stamps = legible.filter(({ context, size, estimated, inField }) => context.floating && (context.turned || size >= 60 || (estimated && !inField)));
  return [...marks, ...stamps.flatMap((text) => text.lines.map((rect) => ({ ...text, rect, shades: [text.colour] })))];
}

function mayHide({ context, kind, pictured, shades, style }) {
  // Noise that is blended or faded is the grain of paper or film.
  const noise = pictured && style?.backgroundImage.includes("feTurbulence");
  if (noise && (context.tinted || context.opacity < 0.7 || /opacity|feColorMatrix|feFuncA/.test(style.backgroundImage))) return false;
  return context.opacity * (pictured || kind === "media" ? 1 : Math.max(...shades.map((shade) => shade[3]))) > FAINT;
}

// The colours at a few points of an image or a canvas, so that a field of stars needs no screenshot.
function samplesOf(element) {
  const pen = new OffscreenCanvas(12, 8).getContext("2d", { willReadFrequently: true });
  pen.imageSmoothingEnabled = false;
  try {
    pen.drawImage(element, 0, 0, 12, 8);
    const { data } = pen.getImageData(0, 0, 12, 8);
    return Array.from({ length: 96 }, (_, n) => [...data.slice(4 * n, 4 * n + 3), data[4 * n + 3] / 255]).filter((colour) => colour[3] > 0.5);
  } catch {
    // It is broken, or from another host.
    return [];
  }
}

// Whether a picture or a pattern may have patches of a text's own colour. Stripes were worked out already.
function mayCamouflage(surface, ink) {
  const isAlike = (colour) => colour[3] > 0.5 && contrastRatio(ink, colour) < 2;
  if (surface.picture) return (surface.samples ??= samplesOf(surface.picture)).filter(isAlike).length > 8;
  if (surface.pictured) return !surface.context.svg;
  return surface.graded && !surface.stripes && surface.shades.some(isAlike) && /repeating-|radial.* \d+px \d+px$/.test(`${surface.style.backgroundImage} ${surface.style.backgroundSize}`);
}

// Whether something that was not worked out lies over a text or under it, or a filter or a mask changes it.
function isDoubtful(text, strays) {
  if (text.context.retouched) return true;
  const rect = glyphsOf(text.lines[0], text);
  const nearby = [...surfaces.touching(rect), ...strays.filter((stray) => touches(stray.rect, rect))];
  for (const surface of nearby.sort((a, b) => comparePaint(b.key, a.key))) {
    const isOver = comparePaint(surface.key, text.key) > 0;
    if ((isOver ? !surface.cover : mayCamouflage(surface, text.colour)) && mayHide(surface)) return true;
    if (!isOver && surface.cover) break;
  }
  return false;
}

// Plain, solid letters in the document itself, which a highlight can stand in for.
function canProbe({ node, context, style, shades, colour, kept }) {
  if (!node || kept || context.svg || context.turned || context.blend || context.clippedFill || !shades || colour[3] * context.opacity < 0.6) return false;
  return style.textShadow === "none" && node.getRootNode() === document;
}

// A dialog's backdrop is meant to dim the page.
function hasBackdrop(legible) {
  const sheets = boxes.filter((box) => box.veil && box.context.floating && areaOf(box.rect) > 0.5 * innerWidth * innerHeight && box.veil.colour[3] > 0.2);
  return sheets.some((sheet) => legible.some((text) => text.context.floating && comparePaint(text.key, sheet.key) > 0));
}

// Hides the texts' letters, and shows in their place nothing, or a bar of their colour.
function replaceLetters(probed, withBars) {
  const sheet = new CSSStyleSheet();
  Object.values(Object.groupBy(probed, (text) => text.colour.join())).forEach((group, n) => {
    const [red, green, blue, alpha] = group[0].colour;
    sheet.insertRule(`::highlight(dcb-${n}) { color: transparent; background-color: rgb(${red} ${green} ${blue} / ${withBars ? alpha : 0}) }`);
    const ranges = group.map(({ node }) => new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: node.length }));
    CSS.highlights.set(`dcb-${n}`, new Highlight(...ranges));
  });
  document.adoptedStyleSheets.push(sheet);
}

// The indexes of the texts on the first screen, or of the first 20. None unless most are doubtful, since pictures are slow.
function textsToProbe(legible) {
  const inSight = ({ lines: [line], context }) => line.b < 3 * innerHeight && line.r <= innerWidth && shareInside(line, context.clip.sight) > 0.9;
  const first = legible.filter((text) => text.content.length > 2 && inSight(text)).sort((a, b) => a.lines[0].b - b.lines[0].b).filter((text, n) => n < 20 || text.lines[0].b < innerHeight);
  const [sample, strays] = [first.filter((_, n) => n % Math.ceil(first.length / TEXTS_SAMPLED) === 0), strayMarks(legible)];
  if (sample.filter((text) => isDoubtful(text, strays) && canProbe(text)).length <= DOUBTFUL_SHARE * sample.length || hasBackdrop(legible)) return [];
  // What is under a pinned bar scrolls clear of it.
  const isUnderBar = ({ lines: [line], key }) => surfaces.touching(line).some((surface) => surface.cover && comparePaint(surface.key, key) > 0);
  const probed = first.slice(0, 300).filter((text) => canProbe(text) && contrastOf(text) >= 3 && !isUnderBar(text));
  globalThis.dcbProbe = {
    hide: () => replaceLetters(probed, false),
    fill: () => replaceLetters(probed, true),
    restore: () => [...CSS.highlights.keys()].filter((name) => name.startsWith("dcb-")).forEach((name) => CSS.highlights.delete(name)),
  };
  return probed.length < FEWEST_PROBED ? [] : probed.map((text) => legible.indexOf(text));
}
