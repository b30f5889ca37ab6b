// The view of one design: its whole page, its unmet criteria, its brief and its pairs.

// The part that a link from Habits names, as a mark.
function habitMarks(design) {
  const own = data.habits.flatMap(({ compositions }) => compositions);
  const rectOf = ({ seen }) => seen.find(([index]) => index === design.index)?.[1];
  const habit = own.find((one) => rectOf(one) && `habit ${one.label}` === currentState().get("at"));
  return habit ? [{ id: `habit ${habit.label}`, label: habit.label, number: "★", tone: "m5", rects: [rectOf(habit)] }] : [];
}

function relatedCard(design, pair) {
  const other = pair.ends.find((end) => end !== design);
  const label = other.brief === design.brief ? makerOf(other) : other.brief.id;
  const caption = el("span.caption", {}, el("b", {}, label), tag(scoreOf(pair), "accent"));
  return el("a.card", { href: pairLink([design, other]) }, crop(other), caption);
}

function criteriaSummary(design) {
  const skipped = design.skipped ? ` ${count(design.skipped, "other was", "others were")} not checked, since the run had no judge.` : "";
  if (design.status === "broken") return "A broken design meets no criterion.";
  return (design.decided ? `${design.decided - design.unmet.length} of ${design.decided} met.` : "None was checked.") + skipped;
}

function designView(index) {
  const design = designs[index];
  if (!design) return null;
  const unmet = design.unmet.toSorted((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
  const [faults, habits] = [numbered(unmet, (one) => one.places), habitMarks(design)];
  const { panes, button, show } = pageViewer([design], [[...faults, ...habits]], "at", (chosen, isPlaced) => {
    const isBeside = getComputedStyle(figure).position === "sticky";
    (isPlaced && !isBeside ? figure : chosen.closest(".finding, .panel")).scrollIntoView({ block: isBeside ? "center" : "start" });
    if (isPlaced && isBeside) figure.scrollIntoView({ block: "nearest" });
  });
  const figure = el("figure", {}, panes);
  const showIt = (mark) => {
    const { length } = mark.rects;
    const label = length > 1 ? `Show the ${length} places on the page` : "Show it on the page";
    // A criterion with no place still has a button, hidden, so that a link can lead to it.
    return Object.assign(button("button.show", mark.id, numberOf(mark), label), { hidden: !length });
  };
  const related = design.pairs.filter((pair) => pair.kind !== "baseline").slice(0, 8);
  const change = changes.find(({ before, after, kind }) => kind !== "unchanged" && [before, after].includes(design));
  const facts = el(
    "div",
    {},
    habits.map((mark) => el("div.panel", {}, el("h2", {}, `A habit: ${mark.label}`), showIt(mark))),
    el(
      "div.panel",
      {},
      el("h2", {}, "Criteria"),
      el("p.hint", {}, criteriaSummary(design), change && [" ", el("a.link", { href: changeLink(change) }, "See what changed since the baseline")]),
      design.reason && el("p", {}, statusTag(design), " ", design.reason),
      design.damaged && el("p", {}, tag("damaged", "bad"), ` It earns no originality, range or variety: ${design.damaged}`),
      unmet.map((one, n) => finding(one, showIt(faults[n]))),
    ),
    el("div.panel", {}, el("h2", {}, "Brief"), el("p.prompt", {}, design.brief.prompt)),
    design.palette && el("div.panel", {}, el("h2", {}, "Colours"), swatches(design.palette)),
    related.length > 0 && el("div.panel", {}, el("h2", {}, "Compare with"), el("div.cards.two", {}, related.map((pair) => relatedCard(design, pair)))),
  );
  const { id, archetype, task, locale } = design.brief;
  const about = [makerOf(design, design.model.name), archetype, `task ${task}`, screenOf(design.brief), locale];
  const layout = el(isUpright(design) ? "div.detail.upright" : "div.detail", {}, figure, facts);
  return { content: [heading(id, about.filter(Boolean).join(" · ")), layout], show };
}
