// The Habits view: a model's most alike designs, and the parts and colours that it repeats.

const EXAMPLES = 4;

// `seen` holds [design's index, rectangle or null]. `key` is how the address says that all are shown.
function habitPanel({ title, key, seen, briefs, extra, first = EXAMPLES }) {
  const example = ([index, rect]) => {
    const design = designs[index];
    const picture = rect ? crop(design, around(design, rect, 400), [{ rects: [rect], tone: "seen" }]) : crop(design);
    return el("a.card", { href: designLink(design, rect ? { at: `habit ${key}` } : {}) }, picture, el("small", {}, design.brief.id));
  };
  const opened = () => currentState().get("all")?.split(";") ?? [];
  const shown = opened().includes(key) ? seen.length : first;
  const cards = el("div.cards.four", {}, seen.slice(0, shown).map(example));
  const all = el("button.quiet", { click: showAll }, `Show all ${seen.length}`);
  function showAll() {
    cards.append(...seen.slice(shown).map(example));
    cards.children[shown].focus({ preventScroll: true });
    all.remove();
    setState({ all: [...opened(), key].join(";") });
  }
  const figure = el("p.big", {}, `${seen.length}`, el("small", {}, ` of ${count(briefs, "brief")}`));
  const facts = el("div", {}, el("h3", {}, title), figure, meter(seen.length / briefs), extra, seen.length > shown && all);
  return el("article.panel.habit", {}, facts, cards);
}

function alikeDesigns({ pairs: closest, groups, threshold, scored, possible }, briefs) {
  if (!possible) return null;
  const group = (members, n) => {
    const extra = el("p.hint", {}, `Each has S ${threshold} or more with another of these.`);
    return habitPanel({ title: "One design, repeated", key: `group ${n + 1}`, seen: members.map((index) => [index]), briefs, extra, first: 8 });
  };
  function card(numbers) {
    const [a, b] = numbers.map((index) => designs[index]);
    return el("article.group.of2", {}, pairCard([a, b], a.brief.task === b.brief.task ? "The two briefs of one task" : "Briefs of different tasks"));
  }
  const extent =
    closest.length < possible
      ? `The ${closest.length} most alike of its ${count(possible, "pair")} of designs, across all briefs.`
      : `Its ${count(possible, "pair")} of designs, across all briefs, the most alike first.`;
  const shortlist = scored < possible ? ` S was computed for the ${scored.toLocaleString("en")} likeliest pairs.` : "";
  return el(
    "div",
    { id: "alike" },
    el("h2.part", {}, "Its most alike designs"),
    el("p.hint", {}, `${extent} S is similarity, from 0 to 1.${shortlist}`),
    // A group of two is just its pair.
    groups.filter((members) => members.length > 2).map(group),
    paged("groups", closest, card, 4),
  );
}

function habitsOf({ briefs, layouts, alike, compositions, palettes }) {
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
    alikeDesigns(alike, briefs),
    el("h2.part", {}, "Parts that it repeats"),
    ...compositions.map(({ label, seen }) => habitPanel({ title: capital(label), key: label, seen, briefs })),
    !compositions.length && none("part"),
    el("h2.part", {}, "Colours that it repeats"),
    ...palettes.map(({ label, palette, seen }) => habitPanel({ title: capital(label), key: label, seen, briefs, extra: swatches(palette) })),
    !palettes.length && none("colour"),
  ];
}

function habitsView() {
  const results = el("div");
  const { control, field } = select("Model", modelOptions(data.models.filter(({ role }) => role === "subject")).slice(1), update);
  function update() {
    results.replaceChildren(...habitsOf(data.habits.find(({ model }) => model === control.value) ?? { briefs: 0 }).filter(Boolean));
  }
  update();
  return [
    heading("Habits", "What a model draws again and again, whatever the brief. These are the things to name in a prompt."),
    el("div.filters", {}, field),
    results,
  ];
}
