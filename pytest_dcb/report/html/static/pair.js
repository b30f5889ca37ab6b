// The view of a pair: what its two designs share.

const LAYOUT_SHARE = 0.9;
const PAIR_KINDS = {
  rival: "Two models, one brief",
  task: "One model, the two briefs of a task",
  own: "One model, two briefs",
  repeat: "One model, one brief, twice",
  baseline: "The baseline and this run",
};
const points = (share) => share.toFixed(3);

function pairView(first, second) {
  const ends = [designs[first], designs[second]];
  const pair = ends[0] && pairOf(...ends);
  if (!pair) return null;
  const matches = pair.matches.map(([share, labelA, rectA, labelB, rectB], n) => {
    const sides = [{ label: labelA, rect: rectA }, { label: labelB, rect: rectB }];
    return { id: `${n + 1}`, number: n + 1, tone: `m${n}`, share, sides: pair.ends[0] === ends[0] ? sides : sides.reverse() };
  });
  const others = pair.matched - matches.length;
  const rest = Math.max(0, LAYOUT_SHARE * pair.layout - matches.reduce((sum, match) => sum + match.share, 0));
  const colour = (1 - LAYOUT_SHARE) * pair.colour;
  const slices = [...matches.map(({ tone, share }) => [tone, share]), ["rest", rest + colour]];
  const plain = (label, share) => el("div.share", {}, el("span"), el("span", {}, label), el("b", {}, points(share)));
  const labelOf = ({ sides }) => el("span", {}, capital(distinct(sides.map((side) => side.label)).join(" / ")));
  const { layout, show } = twoPages({
    pages: ends,
    captions: ends.map((design) => [el("a", { href: designLink(design) }, makerOf(design)), el("small", {}, design.brief.id)]),
    marks: ends.map((_, side) => matches.map((match) => ({ ...match, rects: [match.sides[side].rect] }))),
    key: "match",
    summary: [
      el("p.big", {}, figureOf(pair, 3)),
      pair.band && el("p.band", { title: bandKey }, tag(pair.band, "accent")),
      ends.some((design) => design.damaged) && el("p", {}, tag("damaged", "bad"), " This pair earns no originality, range or variety."),
      el("span.stack", {}, slices.map(([tone, share]) => el(`span.${tone}`, { style: { width: percent(share) } }))),
      el("p.hint", {}, `Layout ${pair.layout.toFixed(2)}, colour ${pair.colour.toFixed(2)}. What each part adds to S:`),
    ],
    listOf: (button) => [
      matches.map((match) => button("button.share", match.id, numberOf(match), labelOf(match), el("b", {}, points(match.share)))),
      others > 0 && plain(count(others, "smaller match", "smaller matches"), pair.smaller),
      rest - pair.smaller > 0.001 && plain("Whole-page layout", rest - pair.smaller),
      plain("Colour", colour),
    ],
  });
  layout.classList.add("matches");
  layout.append(...ends.map((design) => el("div.colours", {}, el("small", {}, `Colours of ${design.brief.id}, ${makerOf(design)}`), swatches(design.palette))));
  const advice = matches.length ? "Choose a matched part to see it on both pages." : "No part of one page matches a part of the other.";
  const lead = `${PAIR_KINDS[pair.kind]}. S is their similarity, from 0 to 1. ${advice}`;
  return { content: [heading("What this pair shares", lead), layout], show };
}
