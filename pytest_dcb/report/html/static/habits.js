// The Habits view: the parts and colours that a model repeats.

const EXAMPLES = 4;

function habitPanel(title, seen, briefs, extra) {
  const example = ([index, rect]) => {
    const design = designs[index];
    const picture = rect ? crop(design, around(design, rect, 400), [{ rect, tone: "seen" }]) : crop(design);
    return el("a.card", { href: designLink(design) }, picture, el("small", {}, design.brief.id));
  };
  const cards = el("div.cards.four", {}, seen.slice(0, EXAMPLES).map(example));
  const all = el("button.quiet", { click: showAll }, `Show all ${seen.length}`);
  function showAll() {
    cards.append(...seen.slice(EXAMPLES).map(example));
    cards.children[EXAMPLES].focus({ preventScroll: true });
    all.remove();
  }
  const figure = el("p.big", {}, `${seen.length}`, el("small", {}, ` of ${count(briefs, "brief")}`));
  const facts = el("div", {}, el("h3", {}, title), figure, meter(seen.length / briefs), extra, seen.length > EXAMPLES && all);
  return el("article.panel.habit", {}, facts, cards);
}

function habitsOf({ briefs, layouts, compositions, palettes }) {
  if (briefs < 2) return [el("p.empty", {}, "Habits need working designs of two briefs.")];
  const none = (what) => el("p.empty", {}, `No ${what} stands in two briefs’ designs.`);
  return [
    // Briefs of several viewports have no one number of layouts.
    layouts !== null && el(
      "div.panel",
      {},
      el("p.big", { id: "layouts" }, layouts.toFixed(1), el("small", {}, ` different layouts, in effect, for ${briefs} briefs`)),
      el("p.hint", {}, `It would be 1 if every design had the same layout, and ${briefs} if no two had anything in common.`),
    ),
    el("h2.part", {}, "Parts that it repeats"),
    ...compositions.map(({ label, seen }) => habitPanel(capital(label), seen, briefs)),
    !compositions.length && none("part"),
    el("h2.part", {}, "Colours that it repeats"),
    ...palettes.map(({ label, palette, seen }) => habitPanel(capital(label), seen, briefs, swatches(palette))),
    !palettes.length && none("colour"),
  ];
}

function habitsView() {
  const results = el("div");
  const { control, field } = select("Model", data.habits.map(({ model }, n) => [n, model]), update);
  function update() {
    results.replaceChildren(...habitsOf(data.habits[control.value] ?? { briefs: 0 }).filter(Boolean));
  }
  update();
  return [
    heading("Habits", "What a model draws again and again, whatever the brief. These are the things to name in a prompt."),
    el("div.filters", {}, field),
    results,
  ];
}
