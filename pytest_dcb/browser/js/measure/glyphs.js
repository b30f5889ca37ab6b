// Finds text that is not drawn as its own letters: by a font of boxes or symbols, as dots, or backwards.

const SYMBOL_FONT = /^"?(wingdings|webdings|zapf ?dingbats)/i;
const [CELL_PX, FEWEST_GLYPHS] = [12, 10];
// The share of the other letters that a glyph resembles more than its own. Boxes and symbols give a half by chance,
// and ornate handwriting under 0.3.
const MAX_CONFUSION = 0.38;
const symbolFonts = new Map();

// Each letter stretched over a small square, as a vector of length 1 about its mean.
function glyphShapes(font, letters) {
  const pen = new OffscreenCanvas(CELL_PX, CELL_PX * letters.length).getContext("2d", { willReadFrequently: true });
  pen.font = font;
  letters.forEach((letter, n) => {
    const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = pen.measureText(letter);
    pen.setTransform(CELL_PX / (left + right || 1), 0, 0, CELL_PX / (up + down || 1), 0, n * CELL_PX);
    pen.fillText(letter, left, up);
  });
  const { data } = pen.getImageData(0, 0, CELL_PX, CELL_PX * letters.length);
  return letters.map((_, n) => {
    const inks = Array.from({ length: CELL_PX ** 2 }, (_, at) => data[4 * (n * CELL_PX ** 2 + at) + 3]);
    const mean = inks.reduce((a, b) => a + b) / inks.length;
    const length = Math.hypot(...inks.map((ink) => ink - mean)) || 1;
    return inks.map((ink) => (ink - mean) / length);
  });
}

// Whether a font's letters look no more like themselves than like each other. They may be capitals, or handwriting.
function confusesLetters(family, letters) {
  const drawn = glyphShapes(`40px ${family}`, letters);
  const dot = (a, b) => a.reduce((sum, value, n) => sum + value * b[n], 0);
  const capitals = letters.map((letter) => letter.toUpperCase());
  return [["40px sans-serif", letters], ["40px sans-serif", capitals], ["italic 40px serif", letters]].every(([font, forms]) => {
    const usual = glyphShapes(font, forms);
    const closer = drawn.flatMap((shape, n) => {
      const own = dot(shape, usual[n]);
      return usual.filter((other, m) => m !== n && dot(shape, other) >= own);
    });
    return closer.length > MAX_CONFUSION * letters.length * (letters.length - 1);
  });
}

// Only the page's own fonts are drawn and compared. What the machine's fonts lack is no fault of the design.
function isSymbolFont(family) {
  if (!symbolFonts.has(family)) {
    const isOwn = [...document.fonts].some((face) => face.status === "loaded" && family.toLowerCase().includes(face.family.toLowerCase()));
    const words = isOwn ? texts.filter((text) => text.font === family).map((text) => text.content) : [];
    const letters = [...new Set(words.join("").match(/[a-z\d]/g))];
    symbolFonts.set(family, SYMBOL_FONT.test(family) || (letters.length >= FEWEST_GLYPHS && confusesLetters(family, letters)));
  }
  return symbolFonts.get(family);
}

function runsBackwards(text) {
  const at = text.content.search(/[a-z]{2}/i);
  if (at < 0 || text.context.matrix) return false;
  const [[first], [second]] = [rectsOf(text, at, at + 1), rectsOf(text, at + 1, at + 2)];
  return Boolean(first && second) && first.t === second.t && second.l < first.l;
}

// A field may hide a password, and an icon font turns one lower-case name into a picture.
function disguiseOf(text, rightToLeft) {
  const { node, style, content } = text;
  if (!node) return "";
  if (style.webkitTextSecurity !== "none") return "dots";
  if (isSymbolFont(text.font) && !/^\s*[a-z_]+\s*$/.test(content)) return "symbols";
  return (rightToLeft || content.includes("\u202e")) && runsBackwards(text) ? "backwards" : "";
}
