// What changed since the baseline: a card for each design, worst first, and the view of one design's change.

// In order, each with its heading and what it means.
const CHANGE_KINDS = {
  broken: ["Now broken", "These worked in the baseline."],
  worse: ["Worse", "These lost criteria, or became more like other designs. “Collapsed” means a damaged layout, a quarter of the criteria, or half of the critical ones."],
  error: ["In error", "These could not be checked in full, which is not the model’s fault."],
  "still broken": ["Still broken", "These were broken in the baseline too."],
  better: ["Better", "These gained criteria and lost none."],
  redrawn: ["Changed", "These meet the same criteria as before."],
};
const LISTED_FLIPS = 5;
const NAMED_WORST = 6;

const compareOrders = (a, b) => a.order.map((value, n) => value - b.order[n]).find(Boolean) ?? 0;
const changes = data.changes
  .flatMap(({ designs: own, runs }) => own.map((one) => ({ ...one, runs, before: designs[one.before], after: designs[one.after] })))
  .sort(compareOrders);
const changeLink = (change, state) => addressOf(`change/${change.after.index}`, state);

// The marks of the page before and of the page after. A lost criterion has one number on both.
function changeMarks({ lost, gone, added, after }) {
  // A broken design has lost everything, and outlining that would say nothing.
  const isPlaced = (one) => after.status !== "broken" && one.was.places.length + one.places.length > 0;
  const criteria = (rectsOf) => numbered(lost, (one) => (isPlaced(one) ? rectsOf(one) : []), isPlaced);
  const parts = (own, tone, skipped) =>
    own.map((part, n) => ({ ...part, id: `${tone} ${n + 1}`, number: "ABCDEFGH"[skipped + n], tone, rects: [part.rect] }));
  const [goneMarks, addedMarks] = [parts(gone, "gone", 0), parts(added, "added", gone.length)];
  const lostBefore = criteria((one) => one.was.places);
  return {
    lost: lostBefore,
    parts: [...goneMarks, ...addedMarks],
    sides: [[...lostBefore, ...goneMarks], [...criteria((one) => one.places), ...addedMarks]],
  };
}

const partLabel = ({ tone, label, replaced }) => `${tone === "added" ? "New" : replaced ? "Replaced" : "Gone"}: ${label}`;

function changeTags({ kind, lost, gained, collapsed, moreAlike, wasBroken, after }) {
  const critical = lost.filter((one) => one.priority === "critical").length;
  if (after.status === "broken") return [tag(kind === "broken" ? "now broken" : kind, "bad")];
  return [
    isInError(after) && statusTag(after),
    collapsed && tag("collapsed", "bad"),
    lost.length > 0 && tag(`${lost.length} lost${critical ? `, ${critical} critical` : ""}`, critical ? "bad" : "warning"),
    moreAlike && tag("more like other designs", "warning"),
    wasBroken && after.status === "ok" && tag("works again", "good"),
    gained.length > 0 && tag(`${gained.length} gained`, "good"),
  ];
}

// Sentences on the design as a whole.
function changeFacts(change) {
  const { before, after, similarity, band, repeats, likeness, lost, gained, damage } = change;
  const linked = (pair, text) => (pair ? el("a.link", { href: pairLink([after, pair.ends.find((end) => end !== after)]) }, text) : text);
  const likeLine = ([to, [was, now]]) => {
    const [kind, whom] = to === "task" ? ["task", "its task’s other design"] : ["rival", "its rivals’ designs"];
    const pair = after.pairs.find((one) => one.kind === kind);
    return Math.abs(now - was) >= 0.01 && [now > was ? "More like " : "Less like ", linked(pair, whom), `: S ${was.toFixed(2)} → ${now.toFixed(2)}.`];
  };
  const isJudgesDoing = change.sameRendering && [...lost, ...gained].some((one) => one.by === "judge");
  const facts = [
    !before && !change.wasBroken && change.kind !== "unchanged" && "To keep the report small, only a model’s first cards have the baseline’s picture.",
    // Against a pool, each run may have met other criteria.
    damage && !lost.length && `Against half or more of the baseline’s runs, it ${damage}.`,
    isJudgesDoing && "The page is exactly as it was: the judge changed its verdict.",
    similarity !== null && [
      linked(before && pairOf(before, after), "Similarity to before"),
      `: ${scoreOf({ similarity, band })}.`,
      repeats !== null && ` Repeated draws of this brief have S ${repeats.toFixed(2)}.`,
    ],
    ...Object.entries(likeness).map(likeLine),
  ];
  return facts.filter(Boolean).map((fact) => el("p.fact", {}, fact));
}

const inPool = ({ runs }, { was }) => runs > 1 && `Met in ${was.metIn} of the baseline’s ${was.runs} runs.`;

// The first few rows, and the rest behind a disclosure.
function folded(rows, shown, label) {
  const rest = rows.slice(shown);
  return rest.length < 2 ? rows : [rows.slice(0, shown), el("details", {}, el("summary", {}, label(rest.length)), rest)];
}

// Both sides show the same stretch of the page: the one with the most marks in it.
function changedStretch(change, marks) {
  const [width, screenHeight] = change.after.brief.viewport;
  const height = isUpright(change.after) ? screenHeight * 0.75 : width * 0.75;
  const shortest = Math.min(...[change.before, change.after].filter((one) => one?.picture).map(pageHeightOf));
  const longest = Math.max(screenHeight, ...[change.before, change.after].filter(Boolean).map(pageHeightOf));
  const tops = marks.flat().filter((mark) => mark.rects.length).map((mark) => topOf(mark.rects));
  const starts = [0, ...tops.map((top) => Math.max(0, Math.min(top - 40, longest - height, shortest - height / 2)))];
  const held = starts.map((start) => tops.filter((top) => top >= start && top < start + height - 20).length);
  return [0, starts[held.indexOf(Math.max(...held))], width, Math.min(height, longest)];
}

function changeCard(change) {
  const { before, after, lost, gained } = change;
  const [marks, isBroken] = [changeMarks(change), after.status === "broken"];
  const view = changedStretch(change, marks.sides);
  const side = (design, n) => design && el("span", {}, el("small", {}, n ? "After" : "Before"), marked(design, view, marks.sides[n]));
  const row = (at, number, ...content) => el("a.flip", { href: changeLink(change, { at }) }, number || el("span"), el("span", {}, content));
  const flipRow = (one, mark) => {
    const detail = [!isBroken && one.evidence, inPool(change, one)].filter(Boolean).map((text) => el("small", {}, text));
    return row(one.id, mark?.number > 0 && numberOf(mark), el("b", {}, one.text), " ", priorityTag(one.priority), detail);
  };
  const lostRows = lost.map((one, n) => flipRow(one, marks.lost[n]));
  const notes = [
    after.reason && el("p.fact", {}, el("b", {}, capital(after.reason))),
    lost.length > 0 && el("h4", {}, "Lost criteria"),
    el("div.lost", {}, isBroken ? folded(lostRows, 0, (n) => `All ${n} that it met`) : folded(lostRows, LISTED_FLIPS, (n) => `${n} more`)),
    gained.length > 0 && el("h4", {}, "Gained criteria"),
    el("div.gained", {}, folded(gained.map((one) => flipRow(one)), lost.length ? 0 : LISTED_FLIPS, (n) => `Show ${n}`)),
    marks.parts.length > 0 && el("h4", {}, "Parts of the page"),
    el("div.parts", {}, marks.parts.map((mark) => row(mark.id, numberOf(mark), partLabel(mark)))),
    el("div.likeness", {}, changeFacts(change)),
  ];
  const title = el("h3", {}, el("a.link", { href: changeLink(change) }, after.brief.id), el("small", {}, makerOf(after)));
  return el(
    isUpright(after) ? "article.panel.changed.upright" : "article.panel.changed",
    {},
    el("div.tags", {}, title, changeTags(change)),
    el("a.sides", { href: changeLink(change), tabindex: -1 }, [before, after].map(side)),
    el("div", {}, notes),
  );
}

function whyBeforeDiffers(comparisons) {
  const figure = ([measure, own, before]) => `${measure.replace("_", " ")} was ${own} there, and is ${before} here`;
  const ofModel = ({ model, before: { figures, reasons } }) => [
    el("p.fact", {}, data.changes.length > 1 && el("b", {}, `${data.models[model].short}: `), figures.length > 0 && `${capital(figures.map(figure).join("; "))}.`),
    el("ul", {}, reasons.map((reason) => el("li", {}, reason))),
  ];
  const differing = comparisons.filter(({ before }) => before.reasons.length);
  const title = el("summary", {}, el("b", {}, "Why “Before” differs from what the baseline printed"));
  return differing.length ? el("details.panel.before", differing.length > 2 ? {} : { open: "" }, title, differing.map(ofModel)) : "";
}

function namedDesigns(title, meaning, own) {
  const link = (design) => el("a.link", { href: designLink(design) }, design.brief.id, design.sample && ` (sample ${design.sample})`, design.status === "broken" && " (broken)");
  const row = ([model, some]) => el("p.names", {}, data.changes.length > 1 && el("b", {}, `${model.short}: `), listed(some.map(link)));
  const rows = [...Map.groupBy(own, (design) => design.model)].map(row);
  return own.length > 0 && el("details.panel", {}, el("summary", {}, el("b", {}, `${title}: ${count(own.length, "design")}`)), el("p.hint", {}, meaning), rows);
}

// For the gate's verdict, which stands a screen or more above the cards.
function linksToTheWorst() {
  const worst = changes.filter(({ kind }) => kind === "broken" || kind === "worse");
  const models = distinct(worst.map(({ after }) => after.model));
  const link = (change) => [el("a.link", { href: changeLink(change) }, change.after.brief.id), (models.length > 1 || change.after.sample) && ` (${makerOf(change.after)})`];
  const all = el("button.quiet", { click: () => document.getElementById("by-design").scrollIntoView() }, "See them before and after ↓");
  const more = worst.length > NAMED_WORST && ` and ${worst.length - NAMED_WORST} more`;
  return worst.length ? el("p.worst", {}, el("b", {}, "Designs that got worse: "), listed(worst.slice(0, NAMED_WORST).map(link)), more, ". ", all) : "";
}

function changedDesigns() {
  if (!data.changes.length) return [];
  const models = select("Model", modelOptions(data.changes.map(({ model }) => data.models[model])), update);
  const results = el("div");
  function update() {
    const comparisons = data.changes.filter(({ model }) => [data.models[model].name, ""].includes(models.control.value));
    const own = changes.filter(({ after }) => comparisons.some(({ model }) => data.models[model] === after.model));
    const byKind = Map.groupBy(own, (change) => change.kind);
    const kinds = Object.entries(CHANGE_KINDS).filter(([kind]) => byKind.has(kind));
    const unchanged = (byKind.get("unchanged") ?? []).map(({ after }) => after);
    const tally = [...kinds.map(([kind, [title]]) => `${byKind.get(kind).length} ${title.toLowerCase()}`), `${unchanged.length} unchanged`];
    const group = ([kind, [title, meaning]]) => [
      el("h2.part", {}, `${title}: ${count(byKind.get(kind).length, "design")}`),
      el("p.hint", {}, meaning),
      paged("changes", byKind.get(kind), changeCard, ["broken", "worse"].includes(kind) ? 48 : 6, kind),
    ];
    const content = [
      el(
        "p.hint",
        { role: "status" },
        `Of ${count(own.length, "design")} compared: ${tally.join(", ")}.`,
        data.unrunTasks > 0 && ` The run stopped early, so ${count(data.unrunTasks, "task was", "tasks were")} not compared.`,
        comparisons.some(({ redrawn }) => redrawn) && " Most designs were drawn anew, so some losses and gains are chance.",
      ),
      kinds.map(group),
      el(
        "div.others",
        {},
        namedDesigns("Unchanged", "These show the same page as before, and meet the same criteria.", unchanged),
        namedDesigns("Not compared", "The baseline has nothing to set beside these.", comparisons.flatMap(({ uncompared }) => uncompared.map((index) => designs[index]))),
      ),
    ];
    results.replaceChildren(...content.flat(2));
  }
  update();
  const filters = data.changes.length > 1 ? el("div.filters", {}, models.field) : "";
  return [whyBeforeDiffers(data.changes), el("h2.part", { id: "by-design" }, "Design by design, worst first"), filters, results];
}

function changeView(index) {
  const change = changes.find(({ after }) => after.index === index);
  if (!change) return null;
  const { before, after, lost, gained } = change;
  const marks = changeMarks(change);
  const gainedMarks = (rectsOf) => gained.map((one) => ({ id: one.id, number: "✓", tone: "m3", rects: rectsOf(one) }));
  marks.sides[0].push(...gainedMarks((one) => one.was.places));
  marks.sides[1].push(...gainedMarks((one) => one.places));
  const choice = (button, mark, ...text) => button("button.share", mark.id, mark.number ? numberOf(mark) : el("span"), el("span", {}, text));
  const flipChoice = (button, verb, one, mark) => choice(button, mark, `${verb}: ${one.text}`, el("small", {}, one.evidence));
  const from = before ? 0 : 1;
  const { layout, show } = twoPages({
    pages: [before, after].slice(from),
    captions: [before, after].map((design, n) => design && el("a", { href: designLink(design) }, n ? "After" : "Before")).slice(from),
    marks: marks.sides.slice(from),
    key: "at",
    summary: [el("p.tags", {}, changeTags(change)), after.reason && el("p.fact", {}, el("b", {}, capital(after.reason))), changeFacts(change)],
    listOf: (button) => [
      lost.map((one, n) => flipChoice(button, "Lost", one, marks.lost[n])),
      gainedMarks(() => []).map((mark, n) => flipChoice(button, "Gained", gained[n], mark)),
      marks.parts.map((mark) => choice(button, mark, partLabel(mark))),
    ],
  });
  layout.classList.add("worded");
  const earlier = (one) => [one.was.evidence && el("p.hint", {}, `Before: ${one.was.evidence}`), inPool(change, one) && el("p.hint", {}, inPool(change, one))];
  const panel = (title, own) => own.length > 0 && el("div.panel", {}, el("h2", {}, title), own.map((one) => finding(one, earlier(one))));
  const lead = `What changed in this design by ${makerOf(after, after.model.name)} since the baseline. Choose a criterion or a part to see its place.`;
  return { content: [heading(after.brief.id, lead), layout, panel("Lost criteria", lost), panel("Gained criteria", gained)], show };
}
