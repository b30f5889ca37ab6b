// The entry point of the training edits, which Python calls. Its state lasts from one call to the next.

let ladder = {};
let lastEdit = 0;

function applyStep(name, rung) {
  if (name in NUISANCES) return void NUISANCES[name]();
  if (name === "markup") return changeMarkup();
  if (name === "restyle") return void RESTYLINGS[rung]();
  if (name === "rearrange") return rearrange(ladder);
  return restructureMany(name === "structure" ? Object.keys(RESTRUCTURINGS) : [name], candidates(), 12);
}

const hasWords = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

globalThis.dcbEditor = {
  // Makes an edit to the original page or, from the second rung of a ladder on, on top of the last edit.
  apply(steps, seed, rung) {
    undoTo(rung ? lastEdit : 0);
    if (!rung) ladder = {};
    state = seed;
    const start = checkpoint();
    const targets = steps.flatMap((name) => {
      const done = applyStep(name, rung) ?? [];
      finishMotion();
      return done;
    });
    // Measuring unrolls the page, which is undone before the next edit.
    lastEdit = checkpoint();
    return { changed: lastEdit > start, targets: targets.map(({ family, members }) => ({ family, members })) };
  },

  // The middle of each original element that has content of its own. These tell which segment became which.
  landmarks() {
    const marks = originals.filter((element) => element.isConnected && isShown(element) && (hasWords(element) || !element.children.length || element.matches("svg, select")));
    const range = new Range();
    return marks.map((element) => {
      range.selectNodeContents(element);
      const { x, y, width, height } = hasWords(element) && !element.matches("textarea") ? range.getBoundingClientRect() : boxOf(element);
      return [numbers.get(element), x + width / 2 + scrollX, y + height / 2 + scrollY];
    });
  },
};
