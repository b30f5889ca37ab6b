// Parses and blends CSS colours. A colour is [red, green, blue, alpha], the first three from 0 to 255.

const CLEAR = [0, 0, 0, 0];
const COLOUR_FUNCTION = /(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
// Far below any accessibility threshold: this finds text that cannot be seen, not text that is hard to read.
const MIN_CONTRAST = 28;
// A colour with less of a pattern than this is a ruling, which letters can be read across.
const MIN_STRIPE_SHARE = 0.2;
const parsedColours = new Map();
let swatch;

// Computed colours keep their colour space, and a canvas converts them all.
function throughCanvas(css) {
  swatch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const [, solid, alpha = 1] = css.match(/^(.*?)(?:\/ ([\d.e-]+))?\)$/) ?? [];
  if (!solid) return CLEAR;
  swatch.fillStyle = `${solid})`;
  swatch.fillRect(0, 0, 1, 1);
  return [...swatch.getImageData(0, 0, 1, 1).data.slice(0, 3), Number(alpha)];
}

function colourOf(css) {
  let colour = parsedColours.get(css);
  if (!colour) {
    const [red, green, blue, alpha = 1] = css.startsWith("rgb") ? css.match(/[\d.]+/g).map(Number) : throughCanvas(css);
    parsedColours.set(css, (colour = [red, green, blue, alpha]));
  }
  return colour;
}

const coloursIn = (css) => (css.match(COLOUR_FUNCTION) ?? []).map(colourOf);
const faded = (colour, opacity) => (opacity === 1 ? colour : [colour[0], colour[1], colour[2], colour[3] * opacity]);
const packColour = (colour) => (colour?.[3] > 0.004 ? [...colour.slice(0, 3).map(Math.round), Math.round(colour[3] * 255)] : null);

function over(top, under) {
  if (top[3] === 1 || !under[3]) return top;
  const alpha = top[3] + under[3] * (1 - top[3]);
  const mix = (channel) => (top[channel] * top[3] + under[channel] * under[3] * (1 - top[3])) / alpha;
  return [mix(0), mix(1), mix(2), alpha];
}

function meanColour(colours) {
  const alpha = colours.reduce((sum, colour) => sum + colour[3], 0);
  const mean = (channel) => colours.reduce((sum, colour) => sum + colour[channel] * colour[3], 0) / alpha;
  return alpha ? [mean(0), mean(1), mean(2), alpha / colours.length] : CLEAR;
}

function standsOut(ink, backdrop) {
  const seen = over(ink, backdrop);
  return Math.hypot(seen[0] - backdrop[0], seen[1] - backdrop[1], seen[2] - backdrop[2]) > MIN_CONTRAST;
}

// The colour that ink takes on a backdrop under a `mix-blend-mode`.
function blended(ink, backdrop, mode) {
  swatch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  swatch.save();
  for (const [colour, operation] of [[backdrop, "source-over"], [ink, mode.replace("plus-", "")]]) {
    [swatch.fillStyle, swatch.globalCompositeOperation] = [`rgb(${colour.slice(0, 3)})`, operation];
    swatch.fillRect(0, 0, 1, 1);
  }
  swatch.restore();
  return [...swatch.getImageData(0, 0, 1, 1).data.slice(0, 3), ink[3]];
}

function gradientsOf(image) {
  return image.split(/(?=(?:repeating-)?(?:linear|radial|conic)-gradient\()/).map(coloursIn).filter((stops) => stops.length);
}

// What a box paints behind its content: one mean colour, and the range of colours that it spans.
const backgroundOf = (style) => layersOf(colourOf(style.backgroundColor), style.backgroundImage, style);

function layersOf(base, image, style) {
  if (image === "none") return { fill: base, shades: [base], pictured: false, graded: false };
  const gradients = gradientsOf(image.replace(/url\("(?:[^"\\]|\\.)*"\)/g, ""));
  // A gradient sized to a sliver is an underline or a pattern, and fills nothing.
  const fills = !/\b[0-4](\.\d+)?px/.test(style?.backgroundSize);
  const fill = fills ? gradients.reduceRight((under, stops) => over(meanColour(stops), under), base) : base;
  const shades = [fill, ...gradients.flat().map((stop) => over(stop, base))];
  return { fill, shades, pictured: image.includes("url("), graded: fills && gradients.length > 0, stripes: stripesOf(base, image, style) };
}

// The stripes of a top layer that repeats over the whole box: their angle, their period, and the shades of each broad one.
function stripesOf(base, image, style) {
  const [, layer, lower] = image.match(/^repeating-linear-gradient\(((?:[^()]|\([^()]*\))*)\)(?:, (.*))?$/) ?? [];
  if (!layer || layer.includes("%") || !/^auto(,|$)/.test(style?.backgroundSize) || !style.backgroundBlendMode.startsWith("normal")) return null;
  const [direction, ...places] = layer.split(COLOUR_FUNCTION);
  const stops = layer.match(COLOUR_FUNCTION)?.flatMap((css, n) => (places[n].match(/-?[\d.]+(?=px)/g) ?? [n ? NaN : 0]).map((at) => ({ css, at: Number(at) }))) ?? [];
  const widths = new Map();
  for (let n = 1; n < stops.length; n++) {
    const [from, to] = [stops[n - 1], stops[n]];
    to.at = Math.max(from.at, to.at);
    if (from.css === to.css) widths.set(to.css, (widths.get(to.css) ?? 0) + to.at - from.at);
  }
  const period = stops.at(-1)?.at - stops[0]?.at;
  const broad = [...widths.keys()].filter((css) => widths.get(css) >= MIN_STRIPE_SHARE * period);
  if (!period || !broad.length) return null;
  const under = layersOf(base, lower ?? "none", null).shades;
  const degrees = direction.includes("deg") ? parseFloat(direction) : /left|right/.test(direction) ? 90 : 0;
  return { angle: (degrees * Math.PI) / 180, period, bands: broad.map((css) => under.map((shade) => over(colourOf(css), shade))) };
}

function shadowsOf(style) {
  const css = style.boxShadow;
  return (css === "none" ? [] : css.split(/,(?![^(]*\))/)).map((shadow) => {
    const [x, y, blur, spread] = shadow.replace(COLOUR_FUNCTION, "").trim().split(" ").map(parseFloat);
    return { colour: coloursIn(shadow)[0] ?? CLEAR, x, y, blur, spread, inset: shadow.includes("inset") };
  });
}

// A box's background, with the inset shadows and the border image that fill it.
function fillOf(style, shadows, rect) {
  let background = backgroundOf(style);
  for (const { colour, x, y, blur, spread } of shadows.filter((shadow) => shadow.inset).reverse()) {
    const clearShare = (inset) => shareInside(rect, { l: rect.l + x + inset, t: rect.t + y + inset, r: rect.r + x - inset, b: rect.b + y - inset });
    const shades = background.shades.map((shade) => over(colour, shade));
    if (clearShare(spread - blur / 2) < 0.05) background = { ...background, fill: over(colour, background.fill), shades, stripes: null };
    else if (clearShare(spread + blur / 2) < 0.6) background = { ...background, shades: [...background.shades, ...shades].slice(0, 12), partFilled: true };
  }
  const image = style.borderImageSource;
  return image !== "none" && style.borderImageSlice.includes("fill") ? layersOf(background.fill, image, null) : background;
}

function luminanceOf(colour) {
  const linear = (value) => (value <= 10.3 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(colour[0]) + 0.7152 * linear(colour[1]) + 0.0722 * linear(colour[2]);
}

function contrastRatio(ink, backdrop) {
  const [a, b] = [luminanceOf(over(ink, backdrop)) + 0.05, luminanceOf(backdrop) + 0.05];
  return Math.max(a / b, b / a);
}
