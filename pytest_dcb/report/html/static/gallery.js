// The Gallery view: every design, grouped by brief or task, with filters.

const nearestRival = (design) => design.pairs.find((pair) => pair.kind === "rival");

function failsAs(design, kind) {
  if (kind === "") return true;
  if (kind === "broken") return design.status !== "ok";
  if (kind === "none") return design.status === "ok" && !design.unmet.length;
  if (kind === "any") return design.status === "broken" || design.unmet.length > 0;
  return design.unmet.some((one) => one.priority === kind || one.category === kind);
}

function designCard(design) {
  const pair = nearestRival(design);
  const rival = pair?.ends.find((end) => end !== design);
  const caption = el("span.caption", {}, el("b", {}, makerOf(design)), statusTag(design));
  return el(
    "div.card",
    {},
    el("a", { href: designLink(design) }, crop(design), caption),
    pair &&
      el("a.nearest", { href: pairLink([design, rival]) }, `${scoreOf(pair)} with ${rival.model.name}`),
  );
}

function briefGroups(kept) {
  return [...Map.groupBy(kept, (design) => design.brief)].map(([brief, own]) => ({
    name: brief.id,
    similarity: Math.max(...own.map((design) => nearestRival(design)?.similarity ?? -1)),
    draw: (width) =>
      el(
        `article.group.of${width}`,
        {},
        el("h2", {}, brief.id, el("small", {}, brief.archetype)),
        el("div.cards", {}, own.map(designCard)),
      ),
    size: own.length,
  }));
}

function taskGroups(kept) {
  const wanted = new Set(kept);
  return pairs
    .filter(({ kind, ends }) => kind === "task" && ends.some((design) => wanted.has(design)))
    .map(({ ends, similarity, band }) => {
      const title = `${ends[0].brief.task} · ${makerOf(ends[0])}`;
      const captions = ends.map((design) => design.brief.id);
      const card = () => pairCard(ends, captions, title, tag(scoreOf({ similarity, band }), "accent"));
      return { name: ends[0].brief.task, similarity, size: 2, draw: () => el("article.group.of2", {}, card()) };
    });
}

function galleryView() {
  const shown = designs.filter((design) => design.model.role !== "baseline");
  const categories = distinct(shown.flatMap((design) => design.unmet.map((one) => one.category))).sort();
  const failures = [
    ["", "All designs"],
    ["any", "Any failure"],
    ["critical", "A critical failure"],
    ...categories.map((category) => [category, `${capital(category)} failure`]),
    ["broken", "Broken or missing"],
    ["none", "No failure"],
  ];
  const archetypes = distinct(data.briefs.map((brief) => brief.archetype)).sort();
  const filters = [
    select("Show", [["brief", "Each brief"], ["task", "Each task’s pair"]], update),
    select("Model", modelOptions(distinct(shown.map((design) => design.model))), update),
    select("Archetype", [["", "All archetypes"], ...archetypes], update),
    select("Failure", failures, update),
    select("Sort", [["name", "By name"], ["alike", "Most alike first"]], update),
  ];
  const search = el("input", { type: "search", name: "search", placeholder: "Brief or task", input: update });
  const [countLine, results] = [el("p.hint", { role: "status" }), el("div")];

  function update() {
    const [show, model, archetype, failure, sort] = filters.map(({ control }) => control.value);
    const words = search.value.trim().toLowerCase();
    const kept = shown.filter(
      (design) =>
        (!model || design.model === data.models[model]) &&
        (!archetype || design.brief.archetype === archetype) &&
        `${design.brief.id} ${design.brief.task}`.toLowerCase().includes(words) &&
        failsAs(design, failure),
    );
    const groups = show === "brief" ? briefGroups(kept) : taskGroups(kept);
    groups.sort((a, b) => (sort === "alike" && b.similarity - a.similarity) || a.name.localeCompare(b.name));
    const widest = Math.max(1, ...groups.map((group) => group.size));
    countLine.textContent =
      show === "brief" ? `${count(kept.length, "design")} of ${count(groups.length, "brief")}` : count(groups.length, "pair");
    results.replaceChildren(
      groups.length
        ? paged("groups", groups, (group) => group.draw(Math.min(widest, 4)), Math.ceil(48 / widest))
        : el("p.empty", {}, "Nothing matches these filters."),
    );
  }

  update();
  return [
    heading("Gallery", `The first screen of every design. S is similarity, from 0 to 1: follow it to see what a pair shares. ${bandKey}`),
    el("div.filters", {}, filters.map(({ field }) => field), el("label", {}, el("span", {}, "Find"), search)),
    countLine,
    results,
  ];
}
