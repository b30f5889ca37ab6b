// The Gallery view: every design, grouped by brief or task, with filters.

const nearestRival = (design) => design.pairs.find((pair) => pair.kind === "rival");

function failsAs(design, kind) {
  if (kind === "") return true;
  if (kind === "broken") return design.status === "broken";
  if (kind === "damaged") return design.damaged !== "";
  if (kind === "error") return isInError(design);
  if (kind === "none") return design.status === "ok" && !hasFault(design);
  if (kind === "any") return design.status !== "ok" || hasFault(design);
  const [category, priority] = kind === "critical" ? ["", kind] : [kind, ""];
  // A broken design fails all that its brief asks for, and one in error may.
  return design.unmet.some(isOfKind(category, priority)) || (design.status !== "ok" && asksFor(design.brief, category, priority));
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
      el("a.nearest", { href: pairLink([design, rival]) }, `${scoreOf(pair)} with ${rival.model.short}`),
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
        el("h2", {}, brief.id, el("small", {}, brief.archetype), brief.phone && el("small", {}, screenOf(brief))),
        el("div.cards", {}, own.map(designCard)),
      ),
    size: own.length,
  }));
}

// A task whose designs make no pair, because one is broken for instance, still shows what it has.
function unpairedCard(own, title) {
  const card = (design) =>
    el("a.card", { href: designLink(design) }, crop(design), el("span.caption", {}, el("small", {}, design.brief.id), statusTag(design)));
  return el("div.twin", {}, el("span.caption", {}, el("b", {}, title), tag("no pair")), el("span.sides", {}, own.map(card)));
}

function taskGroups(shown, kept) {
  const wanted = new Set(kept);
  const byTask = Map.groupBy(shown, ({ model, sample, brief }) => JSON.stringify([model.name, sample, brief.task]));
  return [...byTask.values()]
    .filter((own) => own.some((design) => wanted.has(design)))
    .map((own) => {
      const pair = own[0].pairs.find(({ kind }) => kind === "task");
      const title = `${own[0].brief.task} · ${makerOf(own[0])}`;
      const card = () => (pair ? pairCard(pair.ends, title) : unpairedCard(own, title));
      return { name: own[0].brief.task, similarity: pair?.similarity ?? -1, size: 2, draw: () => el("article.group.of2", {}, card()) };
    });
}

function galleryView() {
  const shown = designs.filter((design) => design.model.role !== "baseline");
  const failures = [
    ["", "All designs"],
    ["any", "Any failure"],
    ["critical", "A critical failure"],
    ...failedCategories(shown).map((category) => [category, `${capital(category)} failure`]),
    ["broken", "Broken"],
    ["damaged", "Damaged"],
    ["error", "In error"],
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
  const search = searchBox("Brief or task", update);
  const [countLine, results] = [el("p.hint", { role: "status" }), el("div")];

  function update() {
    const [show, model, archetype, failure, sort] = filters.map(({ control }) => control.value);
    const words = search.control.value.trim().toLowerCase();
    const kept = shown.filter(
      (design) =>
        (!model || design.model.name === model) &&
        (!archetype || design.brief.archetype === archetype) &&
        `${design.brief.id} ${design.brief.task}`.toLowerCase().includes(words) &&
        failsAs(design, failure),
    );
    const groups = show === "brief" ? briefGroups(kept) : taskGroups(shown, kept);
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
    el("div.filters", {}, [...filters, search].map(({ field }) => field)),
    countLine,
    results,
  ];
}
