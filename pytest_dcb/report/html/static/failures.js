// The Failures view: broken and damaged designs, errors and unmet criteria, with counts and filters.

const CLOSE_UPS = 3;

// A mark for each finding. Only those with a place take a number.
function numbered(findings, rectsOf, isPlaced = (one) => rectsOf(one).length > 0) {
  const placed = findings.filter(isPlaced);
  return findings.map((one) => {
    const n = placed.indexOf(one);
    return { id: one.id, number: n + 1, tone: FAULT_TONES[Math.max(n, 0) % FAULT_TONES.length], rects: rectsOf(one) };
  });
}

// The steps of a criterion, each with how it went, and then the evidence.
function stepsAndEvidence({ steps, evidence }) {
  const openings = steps.map((step, n) => `step ${n + 1}, ${step}, failed: `);
  const failed = openings.findIndex((opening) => evidence.startsWith(opening));
  const said = failed < 0 ? evidence : `Step ${failed + 1} failed: ${evidence.slice(openings[failed].length)}`;
  const outcome = (n) => failed >= 0 && (n < failed ? tag("done") : n === failed ? tag("failed", "bad") : tag("not reached"));
  const rows = steps.map((step, n) => el("li", {}, capital(step), " ", outcome(n)));
  return [steps.length > 0 && el("ol.steps", { "aria-label": "Steps" }, rows), el("p.evidence", {}, said)];
}

function finding(one, ...extra) {
  const { id, text, category, priority, by, rule_said: ruleSaid } = one;
  const second = ruleSaid === null ? "" : ruleSaid ? ", against the rule" : ", as did the rule";
  const decider = by === "judge" ? `The judge decided${second}` : "A rule decided";
  return el(
    "div.finding",
    {},
    el("p.tags", {}, priorityTag(priority), tag(category), el("small", {}, `${id} · ${decider}`)),
    el("p", {}, el("b", {}, text)),
    stepsAndEvidence(one),
    extra,
  );
}

// Views that show the places closely. Places that fall in one view share it.
function closeUps(design, places) {
  const holds = ([x, y, w, h], [left, top]) => left >= x && left < x + w && top >= y && top < y + h;
  const views = [];
  for (const place of places) if (!views.some((view) => holds(view, place))) views.push(around(design, place, 420));
  return views.slice(0, CLOSE_UPS).map((view) => crop(design, view, [{ tone: "fault", rects: places }]));
}

function whereOnThePage({ places, steps }) {
  if (steps.length) return "the picture is of the page before the steps";
  if (!places.length) return "at no one place on the page";
  return places.length > 1 && `in ${places.length} places`;
}

function meaningOf(design) {
  if (design.status === "broken") return "A broken design fails every criterion, the critical ones included.";
  if (isInError(design)) return "This is not the model’s fault. The run is incomplete, and this design may fail criteria that were not checked.";
  return "A damaged design earns no originality, range or variety.";
}

function wholeFailure(design) {
  return el("div.finding", {}, el("p.tags", {}, statusTag(design)), el("p", {}, el("b", {}, capital(design.reason || design.damaged || design.status))), el("p.evidence", {}, meaningOf(design)));
}

function failureRow({ design, unmet }) {
  const href = designLink(design, unmet && { at: unmet.id });
  const [picture, ...others] = unmet?.places.length ? closeUps(design, unmet.places) : [crop(design)];
  const about = [makerOf(design), design.brief.phone && screenOf(design.brief), unmet && whereOnThePage(unmet)];
  const source = el("p.hint", {}, el("a.link", { href }, design.brief.id), about.filter(Boolean).map((text) => ` · ${text}`));
  const more = others.length > 0 && el("a.close-ups", { href, tabindex: -1 }, others);
  return el("article.panel.failure", {}, el("a.card", { href }, picture), el("div", {}, unmet ? finding(unmet) : wholeFailure(design), source, more));
}

function failureCounts(failures, choose) {
  const cell = (category, priority) => {
    const n = failures.filter(({ unmet }) => unmet.category === category && unmet.priority === priority).length;
    const label = `${n} ${priority} ${category}`;
    return n
      ? el("td", {}, el("button.quiet", { click: () => choose(category, priority), "aria-label": label }, `${n}`))
      : el("td.none", {}, "0");
  };
  const row = ([category, own]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, capital(category)),
      PRIORITIES.map((priority) => cell(category, priority)),
      el("td.bar", {}, meter(own.length / failures.length)),
    );
  const groups = [...Map.groupBy(failures, ({ unmet }) => unmet.category)].sort((a, b) => b[1].length - a[1].length);
  const header = ["category", ...PRIORITIES, "share"].map((name) => el("th", {}, capital(name)));
  const table = el("table.counts", {}, el("thead", {}, el("tr", {}, header)), el("tbody", {}, groups.map(row)));
  return el("div.panel", {}, el("h2", {}, "Unmet criteria of the designs that work"), table);
}

const isOfKind = (category, priority) => (one) => (!category || one.category === category) && (!priority || one.priority === priority);

// Whether the brief has a criterion of this category and priority. "" stands for any.
function asksFor(brief, category, priority) {
  const asked = brief.asks.map(([category, priority]) => ({ category, priority }));
  return !(category || priority) || asked.some(isOfKind(category, priority));
}

// The categories in which these designs fail, or might have.
function failedCategories(some) {
  const categoriesOf = ({ status, brief, unmet }) => (status === "ok" ? unmet.map((one) => one.category) : brief.asks.map(([category]) => category));
  return distinct(some.flatMap(categoriesOf)).sort();
}

function failuresView() {
  const subjects = designs.filter((design) => design.model.role === "subject");
  const failures = subjects.flatMap((design) => design.unmet.map((unmet) => ({ design, unmet })));
  failures.sort((a, b) => PRIORITIES.indexOf(a.unmet.priority) - PRIORITIES.indexOf(b.unmet.priority));
  const filters = [
    select("Model", modelOptions(distinct(subjects.map((design) => design.model))), update),
    select("Category", [["", "All categories"], ...failedCategories(subjects)], update),
    select("Priority", [["", "All priorities"], ...PRIORITIES], update),
    select("Decider", [["", "Rule or judge"], "rule", "judge"], update),
  ];
  const [counts, countLine, results] = [el("div"), el("p.hint", { role: "status" }), el("div")];

  function choose(category, priority) {
    filters[1].choose(category);
    filters[2].choose(priority);
    results.querySelector("a")?.focus();
  }
  function update() {
    const [model, category, priority, by] = filters.map(({ control }) => control.value);
    const ofModel = (design) => !model || design.model.name === model;
    const own = failures.filter(({ design, unmet }) => ofModel(design) && (!by || unmet.by === by));
    const kept = own.filter(({ unmet }) => isOfKind(category, priority)(unmet));
    const affected = subjects.filter((design) => ofModel(design) && asksFor(design.brief, category, priority));
    // Rules find a design broken, never the judge.
    const broken = affected.filter((design) => design.status === "broken" && by !== "judge");
    const damaged = affected.filter((design) => design.damaged && design.status === "ok" && !(category || priority || by === "judge"));
    const errors = affected.filter(isInError);
    counts.replaceChildren(own.length ? failureCounts(own, choose) : "");
    countLine.textContent = [
      broken.length && count(broken.length, "broken design"),
      damaged.length && count(damaged.length, "damaged design"),
      errors.length && `${count(errors.length, "design")} in error`,
      count(kept.length, "unmet criterion", "unmet criteria"),
    ].filter(Boolean).join(", ");
    const rows = [...[...broken, ...damaged, ...errors].map((design) => ({ design })), ...kept];
    const none = model || category || priority || by ? "Nothing matches these filters." : "Every criterion that was checked is met.";
    results.replaceChildren(rows.length ? paged("failures", rows, failureRow, 30) : el("p.empty", {}, none));
  }

  update();
  const skipped = subjects.reduce((sum, design) => sum + design.skipped, 0);
  const unchecked = skipped ? ` The run had no judge, so ${count(skipped, "criterion was", "criteria were")} not checked.` : "";
  return [
    heading("Failures", `Broken and damaged designs and errors come first, then unmet criteria from critical to minor.${unchecked}`),
    el("div.filters", {}, filters.map(({ field }) => field)),
    counts,
    countLine,
    results,
  ];
}
