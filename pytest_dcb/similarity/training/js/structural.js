// Structural edits for training, which change the layout. Each takes an element and its parts, and may do nothing.

// One more or one fewer of three like siblings is no new design.
const distinct = (parts) => parts.filter((part) => likeSiblings(part).length < 3);
const largest = (parts) => sortedBy(parts, (part) => -areaOf(part) * between(0.3, 1))[0];
const standsAcross = (parts) => boxOf(parts[1]).left >= boxOf(parts[0]).right - 2;

const RESTRUCTURINGS = {
  delete: (_, parts) => largest(distinct(parts))?.remove(),
  clone(_, parts) {
    const part = largest(distinct(parts));
    part?.after(part.cloneNode(true));
  },
  reorder(element, parts) {
    // Like siblings in another order differ only in their copy.
    if (likeSiblings(parts[0]).length < parts.length) element.append(...parts.reverse());
  },
  first: (_, parts) => parts.slice(1).forEach((part) => part.remove()),
  axis(element, parts) {
    const across = standsAcross(parts);
    restyle(element, { display: "flex", "flex-flow": across ? "column nowrap" : "row nowrap", "align-items": "stretch", height: "auto" });
    for (const part of parts) restyle(part, { flex: across ? "none" : "1 1 0", width: "auto", "min-width": "0" });
  },
  unlayout(element) {
    const laidOut = [element, ...shownIn(element)].filter((one) => /flex|grid/.test(getComputedStyle(one).display));
    if (laidOut[0] === element) for (const one of laidOut) restyle(one, { display: "block" });
  },
  flatten(_, parts) {
    for (const part of parts.filter((one) => !one.matches("svg, select") && partsOf(one).length > 1)) part.replaceWith(...part.childNodes);
  },
  reparent(_, parts) {
    const host = pick(parts.filter((part) => !part.matches("svg, select") && partsOf(part).length > 1));
    host?.append(largest(parts.filter((part) => part !== host)));
  },
};

// Where each thing that is drawn stands within an element.
function arrangementOf(element) {
  const origin = boxOf(element);
  const drawn = shownIn(element).filter((one) => !partsOf(one).length);
  return drawn.map(boxOf).map((box) => [box.x - origin.x, box.y - origin.y]);
}

function differs(before, after) {
  const moved = (from, to) => from.filter(([x, y]) => !to.some((other) => Math.abs(other[0] - x) + Math.abs(other[1] - y) < 24)).length;
  return before.length !== after.length || moved(before, after) > 0;
}

// Tries the families in turn, and returns the first that changes what is seen.
function restructure(element, families) {
  const before = arrangementOf(element);
  return families.find((family) => {
    const start = checkpoint();
    RESTRUCTURINGS[family](element, partsOf(element));
    if (checkpoint() === start) return false;
    finishMotion();
    return differs(before, arrangementOf(element)) || void undoTo(start);
  });
}

// The elements that the published method takes for segments, the larger ones tending to come first.
function candidates() {
  const found = originals.filter((element) => !element.matches("svg, select, picture, video, object") && isShown(element) && areaOf(element) >= 6000 && partsOf(element).length > 1);
  return sortedBy(found, (element) => -Math.log(1 - random()) / Math.min(areaOf(element), 3e5) ** 0.7);
}

function restructureMany(families, elements, most) {
  const done = [];
  for (const element of elements) {
    if (done.length >= most) break;
    if (!element.isConnected || done.some(({ target }) => target.contains(element) || element.contains(target))) continue;
    const members = [element, ...element.querySelectorAll("*")].filter((one) => numbers.has(one)).map((one) => numbers.get(one));
    const family = partsOf(element).length > 1 && restructure(element, shuffled(families));
    if (family) done.push({ target: element, family, members });
  }
  return done;
}

// A step of a structure ladder rearranges large parts near the top of the page. They lie apart from those of earlier
// steps, so that no step can take back another, and are measured on the page as it was before any of them.
function rearrange(ladder) {
  ladder.parts ??= candidates().filter((element) => areaOf(element) > 30000 && areaOf(element) < 330000 && boxOf(element).top < 1080);
  const done = restructureMany(["axis", "reorder", "first", "delete", "unlayout"], ladder.parts, 1);
  ladder.parts = ladder.parts.filter((part) => done.every(({ target }) => !target.contains(part) && !part.contains(target)));
  return done;
}
