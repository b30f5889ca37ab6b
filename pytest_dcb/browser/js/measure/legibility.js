// Decides which words a reader can make out: not clipped away, covered, overprinted or the colour of their background.

const OPAQUE = 0.9;
const [surfaces, pinnedSurfaces, printed] = [new Bands(), [], new Bands()];
let canvasColour, scrollRange;

// A line's box is taller than its letters, and a turned line's is mostly empty.
const glyphsOf = (rect, text) => (text.context.turned ? shrunk(rect, 0.35, 0.35) : shrunk(rect, 1, Math.min(1, (0.62 * text.size) / heightOf(rect))));

function addSurface(surface) {
  const { context, shades, radius = 0 } = surface;
  const solid = surface.opaquePicture || shades.every((shade) => shade[3] * context.opacity >= OPAQUE);
  if (!context.shaped && !context.turned && !context.tinted && !context.blur) {
    // Less its rounded corners.
    const corner = 0.3 * radius;
    const sheet = overlap(surface.rect, { l: surface.whole.l + corner, t: surface.whole.t + corner, r: surface.whole.r - corner, b: surface.whole.b - corner });
    if (solid) surface.cover = sheet;
    else addVeil(surface, sheet);
  }
  surfaces.add(surface);
}

function shapeSurface({ element, context, key }) {
  const style = getComputedStyle(element);
  const rect = overlap(rectOf(element.getBoundingClientRect()), context.clip.sight);
  const plain = element.localName === "rect" && style.fill.startsWith("rgb") && style.transform === "none" && style.clipPath === "none" && style.maskImage === "none";
  const drawn = style.display !== "none" && style.visibility === "visible" && (style.fill !== "none" || parseFloat(style.strokeWidth) > 6);
  const fill = plain && drawn ? faded(colourOf(style.fill), style.opacity * style.fillOpacity) : CLEAR;
  return { rect, whole: rect, context, key, fill, shades: [fill], pictured: drawn && !plain };
}

function indexPage(pageHeight) {
  scrollRange = pageHeight - innerHeight;
  const isSurface = (box) => box.blursBehind || (box.painted && (box.fill[3] > 0 || box.partFilled || box.pictured || box.kind === "media"));
  for (const box of boxes) if (!box.context.blend && isSurface(box)) addSurface(box);
  // What a blend draws depends on the surfaces under it.
  for (const box of boxes.filter(({ context }) => context.blend)) {
    if (boxBlendsAway(box)) box.painted = false;
    else if (isSurface(box)) addSurface(box);
  }
  for (const shape of shapes) addSurface(shapeSurface(shape));
  for (const text of texts) {
    text.blendedAway = textBlendsAway(text);
    if (text.blendedAway || (text.estimated && !text.context.control)) continue;
    for (const line of text.lines) {
      const rect = overlap(glyphsOf(line, text), text.context.clip.sight);
      if (areaOf(rect)) printed.add({ rect, text });
    }
  }
}

// Whether scrolling can move what is at `rect` out from under something fixed to the screen at `pinned`.
function scrollsClear(rect, context, pinned, pinnedContext) {
  if (context.pin === pinnedContext.pin || !pinnedContext.pin || context.pin) return false;
  const highest = Math.max(0, rect.t - scrollRange);
  return highest + heightOf(rect) / 2 < pinned.t || (rect.t > pinned.b && rect.t < innerHeight);
}

function coveredShare(rect, context, key, nearby) {
  let share = 0;
  for (const surface of nearby) {
    if (!surface.cover || comparePaint(surface.key, key) <= 0) continue;
    if (!scrollsClear(rect, context, surface.cover, surface.context)) share += shareInside(rect, surface.cover);
  }
  // A cover pinned over the whole height of the screen follows the reader down the page.
  for (const surface of pinnedSurfaces) {
    if (comparePaint(surface.key, key) > 0 && context.pin !== surface.context.pin) {
      share += shareInside(rect, sweptBy(surface.cover, surface.context)) - shareInside(rect, surface.cover);
    }
  }
  return share;
}

// The colours that may lie behind a text, or null on a picture.
function backdropsOf(rect, text, nearby) {
  let backdrops = [canvasColour];
  const beneath = nearby.filter((surface) => comparePaint(surface.key, text.key) < 0).sort((a, b) => comparePaint(a.key, b.key));
  for (const surface of beneath) {
    const { opacity, shaped, turned, tinted } = surface.context;
    const share = shareInside(rect, surface.rect);
    if (share < 0.3) continue;
    const readAsShapes = surface.context.svg?.hasWords && text.context.svg === surface.context.svg && surface.kind === "media";
    if (surface.pictured || tinted || (surface.kind === "media" && !readAsShapes)) backdrops = null;
    else if (backdrops || surface.cover) {
      const under = backdrops ?? [canvasColour];
      const painted = surface.shades.flatMap((shade) => under.slice(0, 3).map((colour) => over(faded(shade, opacity), colour)));
      backdrops = share < 0.7 || shaped || turned ? [...painted, ...under] : painted;
    }
  }
  return backdrops;
}

function outlinesOf({ style, context }) {
  const stroke = parseFloat(style.webkitTextStrokeWidth) ? style.webkitTextStrokeColor : context.svg ? style.stroke : "";
  return coloursIn(`${stroke} ${style.textShadow}`);
}

// Ink blends only with what is painted in its own stacking context, and elsewhere keeps its colour.
function surelyBlends(rect, { key, context: { blend } }, nearby) {
  return nearby.some((surface) => surface.cover && shareInside(rect, surface.cover) > 0.7 && comparePaint(surface.key, key) < 0 && startsWith(surface.key, blend.stack));
}

function contrasts(rect, text, nearby) {
  const { tinted, blend, opacity } = text.context;
  if (!text.shades || (tinted && !blend)) return true;
  const backdrops = backdropsOf(rect, text, nearby);
  text.backdrops = backdrops;
  const showsOn = (ink, backdrop) => {
    if (!blend) return standsOut(ink, backdrop);
    return standsOut(blended(ink, backdrop, blend.mode), backdrop) || (standsOut(ink, backdrop) && !surelyBlends(rect, text, nearby));
  };
  // On a picture, whose colours are unknown, any ink counts.
  const shows = (ink) => (backdrops ? backdrops.some((backdrop) => showsOn(ink, backdrop)) : ink[3] > 0);
  const visible = (shades) => shades.some((shade) => shows(faded(shade, opacity)));
  return visible(text.shades) || visible(outlinesOf(text));
}

function isReadableAlone(rect, text) {
  const nearby = surfaces.touching(rect);
  return coveredShare(rect, text.context, text.key, nearby) < 0.5 && contrasts(rect, text, nearby) && !isVeiled(rect, text, nearby);
}

function overprintedShare(rect, text) {
  if (parseFloat(text.style.letterSpacing) < -0.3 * text.size && text.content.trim().length > 1) return 1;
  let share = 0;
  for (const { rect: otherRect, text: other } of printed.touching(rect)) {
    if (share >= 1) break;
    // A doubled heading is an effect, and a far larger or fainter word is a backdrop.
    if (other === text || other.content.trim() === text.content.trim() || other.estimated || text.estimated) continue;
    if (Math.max(other.size / text.size, text.size / other.size) > 2.5 || other.colour[3] * other.context.opacity < 0.3) continue;
    const partedByScrolling = scrollsClear(rect, text.context, otherRect, other.context) || scrollsClear(otherRect, other.context, rect, text.context);
    const shared = overlap(rect, otherRect);
    // A translucent sheet between two texts, as under a dialog, sets them apart.
    const veils = (surface) => comparePaint(surface.key, other.key) * comparePaint(surface.key, text.key) < 0 && surface.fill[3] * surface.context.opacity > 0.3;
    if (!partedByScrolling && isReadableAlone(shared, other) && !surfaces.touching(shared).some(veils)) share += shareInside(rect, otherRect);
  }
  return share;
}

// The share of a line or word that can be read. Marks the text as obscured when something hides it in place.
function legibleShare(line, text) {
  const { reach, sight } = text.ellipsis ? cutClip(text.context.clip, roomBeforeEllipsis(line, text)) : text.context.clip;
  const glyphs = glyphsOf(line, text);
  const inReach = isSpeck(overlap(line, reach)) ? 0 : shareInside(glyphs, reach);
  const rect = overlap(glyphs, sight);
  if (!inReach) return 0;
  // What waits out of sight is hidden only by a cover that it cannot be scrolled away from.
  if (!areaOf(rect)) return coveredShare(glyphs, text.context, text.key, []) > 0.5 || isVeiled(glyphs, { ...text, shades: null }, []) ? 0 : inReach;
  const nearby = surfaces.touching(rect);
  if (isVeiled(rect, text, nearby)) {
    text.veiled = true;
    return 0;
  }
  const covered = contrasts(rect, text, nearby) ? coveredShare(rect, text.context, text.key, nearby) : 1;
  const hidden = covered < 1 ? covered + 1.3 * overprintedShare(rect, text) : 1;
  text.obscured ||= hidden > 0.5;
  text.overprinted ||= hidden > 0.5 && covered < 0.5;
  return inReach * Math.max(0, 1 - hidden);
}

// Keeps the words of a text that can be read. A gap keeps the words on its two sides from reading as one value.
function keepLegible(text) {
  const shares = text.lines.map((line) => legibleShare(line, text));
  if (text.cutWord && shares[0] > 0.5) noteCutOff(text.cutWord, text.lines[0]);
  // The last digit is a small share of a long line.
  const fits = (line) => !text.node || widthOf(line) - widthOf(overlap(line, overlap(text.context.clip.reach, roomBeforeEllipsis(line, text)))) < 1;
  if (shares.every((share) => share > 0.98) && text.lines.every(fits)) return true;
  if (!text.node || shares.every((share) => !share)) return shares.some((share) => share > 0.5);
  const lines = [];
  text.content = text.content.replace(/\S+/g, (word, offset) => {
    const whole = rectsOf(text, offset, offset + word.length);
    const cut = clippedWord(text, word, offset, whole);
    if (cut && !cut.seen) return "…";
    const parts = cut ? whole.map((rect) => overlap(overlap(rect, text.context.clip.reach), roomBeforeEllipsis(rect, text))).filter(areaOf) : whole;
    const shown = parts.reduce((sum, rect) => sum + widthOf(rect) * legibleShare(rect, text), 0);
    const legible = shown > parts.reduce((sum, rect) => sum + widthOf(rect), 0) / 2 ? parts : [];
    for (const rect of legible) {
      if (lines.length && Math.abs(lines.at(-1).t - rect.t) < 1) lines.at(-1).r = Math.max(lines.at(-1).r, rect.r);
      else lines.push(rect);
    }
    if (cut && legible.length) noteCutOff(word, legible[0]);
    return legible.length ? (cut?.remains ?? word) : "…";
  }).replace(/…(\s+…)+/g, "…");
  text.kept = lines;
  return lines.length > 0;
}

// Whether most text is overprinted or piled up. Such a page resembles no other, and must not score as original.
function isScrambled(legible) {
  const [overprinted, obscured] = ["overprinted", "obscured"].map((fault) => texts.filter((text) => text[fault]).length);
  return overprinted >= Math.max(8, legible) || (overprinted > 0 && obscured >= Math.max(12, 3 * legible));
}
