// Records the text that the page draws on each canvas. measure/lettering.js then checks it against the pixels.

const MAX_LETTERINGS = 400;
const PEN = ["font", "textAlign", "textBaseline", "direction", "letterSpacing", "wordSpacing"];
const lettered = new Map();

const realFillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (...args) {
  realFillText.apply(this, args);
  // A page may make a new canvas for every frame.
  if (!this.canvas.isConnected && lettered.size > MAX_LETTERINGS) return;
  const drawn = lettered.get(this.canvas) ?? lettered.set(this.canvas, new Map()).get(this.canvas);
  const { a, b, c, d, e, f } = this.getTransform();
  const [words, place, matrix] = [String(args[0]), args.slice(1, 4).filter((n) => n !== undefined).map(Number), [a, b, c, d, e, f]];
  // What is drawn at a spot replaces what was there, as each frame of a count-up does.
  const spot = `${place} ${matrix}`;
  drawn.delete(spot);
  drawn.set(spot, { words, place, matrix, pen: PEN.map((name) => [name, this[name]]) });
  if (drawn.size > MAX_LETTERINGS) drawn.delete(drawn.keys().next().value);
};

function publishLettering() {
  for (const [canvas, drawn] of lettered) canvas.setAttribute("data-dcb-lettering", JSON.stringify([...drawn.values()]));
}
