// Finds the words and values that are cut off by an edge, an ellipsis or a narrow field, and keeps what is left of them.

const MAX_CUT_OFF = 200;
const MAX_WORD_LENGTH = 400;
const SELECT_ARROW_PX = 16;
const TYPED_INPUTS = /^(text|search|email|url|tel|number)$/;
// Part of a number reads as another number, so a number is kept or lost whole.
const NUMBER_OR_LETTER = /\d(?:[\d.,:'’/-]*\d)?[kKMB%]?|[^]/gu;
const MEANINGFUL = /[\p{L}\p{N}%]/u;
const cutOff = [];
let ruler;

function metricsIn(style, words) {
  ruler ??= new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  ruler.letterSpacing = `${parseFloat(style.letterSpacing) || 0}px`;
  return ruler.measureText(style.textTransform === "uppercase" ? words.toUpperCase() : words);
}

const widthIn = (style, words) => metricsIn(style, words).width;

// Where a block's overlong lines end, and the room that they leave for letters before the ellipsis.
function ellipsisOf(element, style, rect) {
  if (style.textOverflow !== "ellipsis" || !/hidden|clip/.test(style.overflowX) || /flex|grid/.test(style.display)) return null;
  if (style.writingMode !== "horizontal-tb") return null;
  const scale = widthOf(rect) / element.offsetWidth || 1;
  const inset = (side) => scale * (parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`]));
  const mark = scale * widthIn(style, "…");
  const [l, r] = [rect.l + inset("Left"), rect.r - inset("Right")];
  if (style.direction === "rtl") return { overflows: (line) => line.l < l - 0.1, room: { ...EVERYWHERE, l: l + mark }, lines: [] };
  return { overflows: (line) => line.r > r + 0.1, room: { ...EVERYWHERE, r: r - mark }, lines: [] };
}

// The browser reports a shortened line twice: whole, and as it is drawn.
function withoutRepeats(rects) {
  const holds = (outer, inner) => outer.t === inner.t && outer.l <= inner.l + 0.1 && outer.r >= inner.r - 0.1;
  return rects.filter((rect, n) => !rects.some((other, m) => m !== n && holds(other, rect) && (m < n || !holds(rect, other))));
}

function roomBeforeEllipsis(rect, { ellipsis }) {
  const middle = (rect.t + rect.b) / 2;
  return ellipsis?.lines.some((line) => line.t < middle && middle < line.b) ? ellipsis.room : EVERYWHERE;
}

function rectsOf(text, start, end) {
  range.setStart(text.node, start);
  range.setEnd(text.node, end);
  const rects = [...range.getClientRects()].map(rectOf);
  return text.ellipsis ? withoutRepeats(rects) : rects;
}

// What a reader gets of a word, given the share of each letter that is drawn. Null if nothing of meaning is lost.
function remainsOf(word, shareAt) {
  let [remains, lost, seen] = ["", 0, false];
  for (const { 0: unit, index } of word.matchAll(NUMBER_OR_LETTER)) {
    const shares = unit.split("").map((_, n) => shareAt(index + n));
    const isWhole = shares.every((share) => share >= 0.5);
    seen ||= shares.some((share) => share > 0.2);
    if (!isWhole && MEANINGFUL.test(unit)) lost += /\d/.test(unit) ? Infinity : 1;
    remains += isWhole ? unit : "…";
  }
  if (!lost) return null;
  // A long word can still be read without one of its letters.
  return { seen, remains: lost === 1 && word.length > 4 ? word : remains.replace(/…+/g, "…") };
}

// For a word of a text node at `offset`, whose rectangles are `parts`.
function clippedWord(text, word, offset, parts) {
  const shareOf = (rect) => {
    const room = roomBeforeEllipsis(rect, text);
    return shareInside(glyphsOf(rect, text), overlap(text.context.clip.reach, room));
  };
  const shares = parts.filter(areaOf).map(shareOf);
  if (word.length > MAX_WORD_LENGTH || text.context.turned || shares.every((share) => share > 0.99) || shares.every((share) => !share)) return null;
  return remainsOf(word, (n) => {
    const letter = rectsOf(text, offset + n, offset + n + 1).find(areaOf);
    if (!letter) return 1;
    // An ellipsis takes away each letter that does not fit whole.
    return shareInside(letter, roomBeforeEllipsis(letter, text)) < 0.95 ? 0 : shareOf(letter);
  });
}

// The part of a one-line field's words that fits in it, and the word that its edge cuts.
function fittedText(element, style, content) {
  const isMenu = element.localName === "select" && !element.multiple && element.size <= 1;
  if (!isMenu && !(element.localName === "input" && TYPED_INPUTS.test(element.type))) return { content };
  if (!isMenu && element.value && element.scrollWidth <= element.clientWidth) return { content };
  const arrow = isMenu && style.appearance !== "none" ? SELECT_ARROW_PX : 0;
  const room = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrow;
  if (widthIn(style, content) <= room + 1) return { content };
  const end = room - (style.textOverflow === "ellipsis" ? widthIn(style, "…") : 0);
  const reachOf = (length) => widthIn(style, content.slice(0, length));
  for (const { 0: word, index } of content.matchAll(/\S+/g)) {
    if (reachOf(index + word.length) <= end) continue;
    const cut = remainsOf(word.slice(0, MAX_WORD_LENGTH), (n) => (end - reachOf(index + n)) / (reachOf(index + n + 1) - reachOf(index + n) || 1));
    if (cut) return { content: content.slice(0, index) + cut.remains, cutWord: cut.seen ? word : null };
  }
  return { content };
}

function noteCutOff(word, rect) {
  if (cutOff.length < MAX_CUT_OFF) cutOff.push([tidy(word).slice(0, MAX_WORD_LENGTH), packRect(rect)]);
}
