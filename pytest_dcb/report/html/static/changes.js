// The cards that show what changed since the baseline: designs that moved, and criteria that flipped.

function movedCard({ ends, distance, noise, band }) {
  const sides = ends.map((index) => designs[index]);
  const figure = withBand(`moved ${distance.toFixed(2)}`, band) + (noise === null ? "" : `, repeats ${noise.toFixed(2)}`);
  return el("article.group.of2", {}, pairCard(sides, ["Before", "After"], sides[1].brief.id, tag(figure, "accent")));
}

function flipRow({ brief, criterion, priority, text, met, evidence }) {
  const now = met ? tag("now met", "good") : tag("now unmet", "bad");
  return el(
    "div.finding",
    {},
    el("p.tags", {}, now, tag(priority), el("small", {}, `${brief} · ${criterion}`)),
    el("p", {}, el("b", {}, text)),
    el("p.evidence", {}, evidence),
  );
}

function changesOf({ model, moved, movedInAll, flips, flipsInAll }) {
  const extent = (shown, all) => (shown < all ? ` The first ${shown} of ${all} are here.` : "");
  const order = `By 1 − S from before to after, less the distance between repeats where there are samples.`;
  return el(
    "div",
    {},
    el("h2.part", {}, `What moved most: ${model}`),
    el("p.hint", {}, moved.length ? order + extent(moved.length, movedInAll) : "No design’s layout or colours moved."),
    el("div.groups", {}, moved.map(movedCard)),
    flips.length > 0 && [
      el("h2.part", {}, `Criteria that flipped: ${model}`),
      el("p.hint", {}, `Losses come first.${extent(flips.length, flipsInAll)}`),
      el("div.panel", {}, paged("flips", flips, flipRow, 10)),
    ],
  );
}
