// Names what the page shows and the capture cannot read, or what this machine cannot draw.

const MAX_LETTERS_TRIED = 200;
const NO_LETTER = "\u{10ffff}";

// A letter that no font has is drawn as the same box as a code that stands for nothing.
function lacksFont(legible) {
  const tried = new Set();
  const shapeOf = (style, letter) => {
    const metrics = metricsIn(style, letter);
    return [metrics.width, metrics.actualBoundingBoxLeft, metrics.actualBoundingBoxRight, metrics.actualBoundingBoxAscent, metrics.actualBoundingBoxDescent].join();
  };
  const large = (style) => ({ fontStyle: "normal", fontWeight: 400, fontSize: "200px", fontFamily: style.fontFamily });
  for (const { content, style } of legible) {
    for (const [letter] of content.matchAll(/(?![\0-\u024f])\p{L}/gu)) {
      if (tried.has(letter) || tried.add(letter).size > MAX_LETTERS_TRIED) continue;
      if (shapeOf(large(style), letter) === shapeOf(large(style), NO_LETTER)) return true;
    }
  }
  return false;
}

function unreadParts(legible) {
  const parts = [];
  if (frames.length) parts.push("the words in a frame");
  if (lacksFont(legible)) parts.push("a font for some of its letters");
  return parts;
}
