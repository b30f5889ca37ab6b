// The two detail views: what a pair of designs shares, and one design with its criteria.

const LAYOUT_SHARE = 0.9;
const PAIR_KINDS = {
  rival: "Two models, one brief",
  task: "One model, the two briefs of a task",
  repeat: "One model, one brief, twice",
  baseline: "The baseline and this run",
};
const points = (share) => share.toFixed(3);

function pairView(first, second) {
  const ends = [designs[first], designs[second]];
  const pair = ends[0]?.pairs.find((one) => ends[0] !== ends[1] && one.ends.includes(ends[1]));
  if (!pair) return null;
  const matches = pair.matches.map(([share, labelA, rectA, labelB, rectB], n) => {
    const sides = [{ label: labelA, rect: rectA }, { label: labelB, rect: rectB }];
    return { share, n, sides: pair.ends[0] === ends[0] ? sides : sides.reverse() };
  });
  const pages = ends.map((design, side) =>
    wholePage(design, matches.map(({ n, sides }) => ({ rect: sides[side].rect, label: `${n + 1}`, tone: `m${n}` }))),
  );

  let pinned = null;
  function light(n) {
    for (const page of pages) {
      page.querySelectorAll(".box").forEach((box, own) => {
        box.classList.toggle("lit", own === n);
        box.hidden = n !== null && own !== n;
      });
    }
  }
  function pin(n) {
    pinned = pinned === n ? null : n;
    buttons.forEach((button, own) => button.setAttribute("aria-pressed", own === pinned));
    light(pinned);
  }
  const buttons = matches.map(({ share, n, sides }) => {
    const [show, restore] = [() => light(n), () => light(pinned)];
    return el(
      `button.share.m${n}`,
      { "aria-pressed": false, click: () => pin(n), mouseenter: show, focus: show, mouseleave: restore, blur: restore },
      el("span.number", {}, `${n + 1}`),
      el("span", {}, capital(distinct(sides.map((side) => side.label)).join(" / "))),
      el("b", {}, points(share)),
    );
  });
  const others = pair.matched - matches.length;
  const rest = Math.max(0, LAYOUT_SHARE * pair.layout - matches.reduce((sum, match) => sum + match.share, 0));
  const plain = (label, share) => el("div.share", {}, el("span"), el("span", {}, label), el("b", {}, points(share)));
  const colour = (1 - LAYOUT_SHARE) * pair.colour;
  const slices = [...matches.map(({ n, share }) => [`m${n}`, share]), ["rest", rest + colour]];
  const shares = el(
    "div.panel.shares",
    {},
    el("p.big", {}, `S ${points(pair.similarity)}`),
    pair.band && el("p.band", { title: bandKey }, tag(pair.band, "accent")),
    el("span.stack", {}, slices.map(([tone, share]) => el(`span.${tone}`, { style: { width: percent(share) } }))),
    el("p.hint", {}, `Layout ${pair.layout.toFixed(2)}, colour ${pair.colour.toFixed(2)}. What each part adds to S:`),
    buttons,
    others > 0 && plain(count(others, "smaller match", "smaller matches"), pair.smaller),
    rest - pair.smaller > 0.001 && plain("Whole-page layout", rest - pair.smaller),
    plain("Colour", colour),
  );
  const side = (design, n) =>
    el(
      "figure",
      {},
      el("figcaption", {}, el("a", { href: designLink(design) }, makerOf(design)), el("small", {}, design.brief.id)),
      swatches(design.palette),
      pages[n],
    );
  return [
    heading("What this pair shares", `${PAIR_KINDS[pair.kind]}. Matched segments have the same number on both pages.`),
    el("div.comparison", {}, shares, ends.map(side)),
  ];
}

function designView(index) {
  const design = designs[index];
  if (!design) return null;
  const boxes = design.unmet.filter((one) => one.place).flatMap((one) => [one.place, ...one.places.slice(1)].map((rect) => ({ rect, label: one.id })));
  const related = design.pairs.map((pair) => {
    const other = pair.ends.find((end) => end !== design);
    const label = pair.kind === "task" ? other.brief.id : makerOf(other);
    const caption = el("span.caption", {}, el("b", {}, label), tag(scoreOf(pair), "accent"));
    return el("a.card", { href: pairLink([design, other]) }, crop(other), caption);
  });
  const met = design.status !== "broken" ? design.decided - design.unmet.length : 0;
  const skipped = design.skipped ? ` ${design.skipped} more needed a judge.` : "";
  const facts = el(
    "div",
    {},
    el(
      "div.panel",
      {},
      el("h2", {}, "Criteria"),
      el("p.hint", {}, (design.decided ? `${met} of ${design.decided} met.` : "None was decided.") + skipped),
      design.reason && el("p", {}, statusTag(design), " ", design.reason),
      design.unmet.map(finding),
    ),
    el("div.panel", {}, el("h2", {}, "Brief"), el("p.prompt", {}, design.brief.prompt)),
    related.length > 0 && el("div.panel", {}, el("h2", {}, "Compare with"), el("div.cards.two", {}, related)),
  );
  const { archetype, task, viewport, locale } = design.brief;
  return [
    heading(design.brief.id, [makerOf(design), archetype, `task ${task}`, viewport.join(" x "), locale].filter(Boolean).join(" · ")),
    el("div.detail", {}, el("figure", {}, design.palette && swatches(design.palette), wholePage(design, boxes)), facts),
  ];
}
