// The Failures view: unmet criteria and broken designs, with counts and filters.

function finding({ id, text, category, priority, evidence, by, rule_said: ruleSaid }) {
  const second = ruleSaid === null ? "" : ruleSaid ? ", against the rule" : ", as did the rule";
  const decider = by === "judge" ? `The judge decided${second}` : "A rule decided";
  return el(
    "div.finding",
    {},
    el("p.tags", {}, priorityTag(priority), tag(category), el("small", {}, `${id} · ${decider}`)),
    el("p", {}, el("b", {}, text)),
    el("p.evidence", {}, evidence),
  );
}

function failureRow({ design, unmet }) {
  const place = unmet?.place;
  const picture = place ? crop(design, around(design, place, 560), [{ rect: place }]) : crop(design);
  const nowhere = unmet?.steps ? " · the picture is of the page before the steps" : " · at no one place on the page";
  const source = `${design.brief.id} · ${makerOf(design)}${unmet && !place ? nowhere : ""}`;
  const broken = () => el("div.finding", {}, el("p.tags", {}, statusTag(design)), el("p", {}, el("b", {}, design.reason)));
  return el(
    "article.panel.failure",
    {},
    el("a.card", { href: designLink(design) }, picture),
    el("div", {}, unmet ? finding(unmet) : broken(), el("p.hint", {}, source)),
  );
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
  return el("div.panel", {}, table);
}

function failuresView() {
  const subjects = designs.filter((design) => design.model.role === "subject");
  const failures = subjects.flatMap((design) => design.unmet.map((unmet) => ({ design, unmet })));
  failures.sort((a, b) => PRIORITIES.indexOf(a.unmet.priority) - PRIORITIES.indexOf(b.unmet.priority));
  const broken = subjects.filter((design) => design.status === "broken").map((design) => ({ design }));
  const categories = distinct(failures.map(({ unmet }) => unmet.category)).sort();
  const filters = [
    select("Model", modelOptions(distinct(subjects.map((design) => design.model))), update),
    select("Category", [["", "All categories"], ...categories], update),
    select("Priority", [["", "All priorities"], ...PRIORITIES], update),
    select("Decider", [["", "Rule or judge"], "rule", "judge"], update),
  ];
  const [counts, countLine, results] = [el("div"), el("p.hint", { role: "status" }), el("div")];

  function choose(category, priority) {
    [filters[1].control.value, filters[2].control.value] = [category, priority];
    update();
    results.querySelector("a")?.focus();
  }
  function update() {
    const [model, category, priority, by] = filters.map(({ control }) => control.value);
    const ofModel = ({ design }) => !model || design.model === data.models[model];
    const own = failures.filter((one) => ofModel(one) && (!by || one.unmet.by === by));
    const kept = own.filter(({ unmet }) => (!category || unmet.category === category) && (!priority || unmet.priority === priority));
    const whole = category || priority || by ? [] : broken.filter(ofModel);
    counts.replaceChildren(own.length ? failureCounts(own, choose) : "");
    countLine.textContent =
      count(kept.length, "unmet criterion", "unmet criteria") +
      (whole.length ? `, and ${count(whole.length, "broken design")} on which every criterion is unmet` : "");
    results.replaceChildren(paged("failures", [...whole, ...kept], failureRow, 30));
  }

  update();
  const skipped = subjects.reduce((sum, design) => sum + design.skipped, 0);
  const unchecked = skipped ? ` Not checked, for want of a judge: ${count(skipped, "criterion", "criteria")}.` : "";
  return [
    heading("Failures", `Criteria that a design did not meet, the critical ones first.${unchecked}`),
    el("div.filters", {}, filters.map(({ field }) => field)),
    counts,
    countLine,
    results,
  ];
}
