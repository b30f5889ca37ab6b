// Decides what can still be read through a translucent or blurring cover, such as a dialog's backdrop.

// A cover that lets through more than this only tints what is under it.
const DIMMED = 0.4;
// Black on white keeps this contrast ratio under 83% of black, or 82% of white.
const MIN_VEILED_RATIO = 1.5;
const [BLACK, WHITE] = [[0, 0, 0, 1], [255, 255, 255, 1]];
const pinnedVeils = [];

const blurOf = (filter) => Number(filter.match(/blur\(([\d.]+)/)?.[1] ?? 0);
const isBlurredAway = (blur, size) => blur > size / 4;
const startsWith = (key, group) => group.every((part, n) => key[n] === part);

// The part of the page that a cover passes over, if it is fixed across the whole height of the screen.
function sweptBy(rect, { pin }) {
  if (!pin || pin.sticky || rect.t > 4 || rect.b < innerHeight - 4) return null;
  return rect.l <= 4 && rect.r >= innerWidth - 20 ? EVERYWHERE : { ...rect, b: Infinity };
}

function addVeil(surface, rect) {
  const { context, shades } = surface;
  // Of a gradient, the clearest part counts.
  const colour = faded(shades.reduce((a, b) => (b[3] < a[3] ? b : a)), context.opacity);
  const blur = context.opacity >= OPAQUE ? (surface.blursBehind ?? 0) : 0;
  if (!colour[3] && !blur) return;
  surface.veil = { rect, colour, blur, swept: sweptBy(rect, context) };
  if (surface.veil.swept) pinnedVeils.push(surface);
}

// Lowest first.
function veilsOver(rect, context, key, nearby) {
  const liesOver = ({ veil, key: own, context: its }) => {
    if (!veil || comparePaint(own, key) <= 0) return false;
    return veil.swept ? shareInside(rect, veil.swept) > 0.7 : shareInside(rect, veil.rect) > 0.7 && !scrollsClear(rect, context, veil.rect, its);
  };
  return [...nearby.filter((surface) => surface.veil && !surface.veil.swept), ...pinnedVeils].filter(liesOver).sort((a, b) => comparePaint(a.key, b.key));
}

// `item` is a text, or a box with the `size` of its marks. Where its colours are unknown, black on white is assumed.
function isVeiled(rect, item, nearby) {
  const veils = veilsOver(rect, item.context, item.key, nearby);
  if (!veils.length) return false;
  const blurs = veils.filter((surface) => startsWith(item.key, surface.context.blurRoot)).map(({ veil }) => veil.blur);
  if (isBlurredAway(Math.hypot(...blurs), item.size)) return true;
  if (veils.reduce((light, { veil }) => light * (1 - veil.colour[3]), 1) >= DIMMED) return false;
  const backdrops = item.shades && !item.context.tinted && backdropsOf(rect, item, nearby);
  const inks = backdrops && [...item.shades, ...outlinesOf(item)].map((ink) => faded(ink, item.context.opacity));
  const pairs = backdrops ? backdrops.flatMap((backdrop) => inks.map((ink) => [over(ink, backdrop), backdrop])) : [[BLACK, WHITE]];
  const through = (colour) => veils.reduce((under, { veil }) => over(veil.colour, under), colour);
  return pairs.every((pair) => contrastRatio(...pair.map(through)) < MIN_VEILED_RATIO);
}
