// Shows the view that the address names, so that links, Back, Forward and Reload work as on any site.
// A list's builder returns its content. A detail's returns { content, show }, or null if there is no such thing.
const LISTS = new Map([["gallery", galleryView], ["habits", habitsView], ["failures", failuresView]]);
const DETAILS = new Map([["pair", pairView], ["design", designView], ["change", changeView]]);
const BLOCKS = "h1, .part, .more, .panel:not(.shares), .notice, .group, .comparison, .detail";

const main = document.querySelector("main");
for (const name of [...LISTS.keys(), ...DETAILS.keys(), "unknown"]) {
  if (!main.querySelector(`[data-view=${name}]`)) main.append(el("section", { "data-view": name }));
}
const sections = new Map([...main.querySelectorAll("[data-view]")].map((one) => [one.dataset.view, one]));
const tabs = new Map([...document.querySelectorAll("nav a")].map((tab) => [tab.hash.slice(1), tab]));
const [firstView] = tabs.keys();
const addressNotice = el("p.notice.warning", { role: "alert", id: "address" });
main.prepend(addressNotice);
// By view: the state that it shows, and the link that the reader left it by.
const [shownStates, leftBy] = [new Map(), new Map()];
let current = null;

// The scroll is kept as a block and a fraction of it, which is the same place in a window of another width.
const blocksInView = () => [...sections.get(current).querySelectorAll(BLOCKS)].map((one) => one.getBoundingClientRect());

function saveScroll() {
  const [line, blocks] = [headerHeight(), blocksInView()];
  const block = scrollY > 0 && blocks.find((one) => one.height && one.bottom > line);
  const place = block && `${blocks.indexOf(block)}_${((line - block.top) / block.height).toFixed(3)}`;
  setState({ scroll: place || "" });
}

function restoreScroll(place) {
  const [index, fraction] = place.split("_").map(Number);
  const block = blocksInView()[index];
  if (block) scrollBy(0, block.top + fraction * block.height - headerHeight());
}

function stateWithoutScroll() {
  const state = currentState();
  state.delete("scroll");
  return state.toString();
}

// A view's tab leads back to the view as it was left.
function noteState() {
  shownStates.set(current, stateWithoutScroll());
  tabs.get(current)?.setAttribute("href", addressOf(current, currentState()));
}

function unknownView() {
  const lead = `This report has nothing at ${location.hash}. The link may be mistyped, or made for the report of another run.`;
  return [heading("No such page", lead), el("p", {}, el("a.link", { href: `#${firstView}` }, "Go to the start of the report"))];
}

// Fills the section of the address's view. Returns its name, and for a detail what to call once it is laid out.
function build() {
  const [name, ...numbers] = (currentPath() || firstView).split("/");
  const fill = (view, content) => sections.get(view).replaceChildren(...content.flat().filter(Boolean));
  const isWellFormed = numbers.length === DETAILS.get(name)?.length && numbers.every((number) => /^\d+$/.test(number));
  const detail = isWellFormed && DETAILS.get(name)(...numbers.map(Number));
  if (detail) {
    fill(name, [el("button.quiet.back", { click: leave }, "← Back"), ...detail.content]);
    return [name, detail.show];
  }
  if (numbers.length || !tabs.has(name)) {
    fill("unknown", unknownView());
    return ["unknown"];
  }
  if (shownStates.get(name) !== stateWithoutScroll()) {
    if (LISTS.has(name)) fill(name, LISTS.get(name)());
    if (name === "changes") document.getElementById("moved").replaceChildren(...changedDesigns());
  }
  return [name];
}

function route() {
  const previous = current;
  leftBy.set(previous, document.activeElement);
  // An entry of the history has no state until it is first shown. A reload keeps it.
  if (!history.state) history.replaceState({ hasPrevious: previous !== null }, "");
  current = null;
  const [name, show] = build();
  const [section, unknown] = [sections.get(name), unknownValues.splice(0)];
  current = name;
  addressNotice.hidden = !unknown.length;
  addressNotice.textContent = `The address asks for ${unknown.join(" and ")}, which this page does not have. It is shown without that.`;
  for (const other of sections.values()) other.hidden = other !== section;
  for (const [view, tab] of tabs) tab.ariaCurrent = view === name ? "page" : null;
  const focus = section.contains(leftBy.get(name) ?? null) ? leftBy.get(name) : section.querySelector("h1");
  if (previous !== null) focus.focus({ preventScroll: true });
  scrollTo(0, 0);
  show?.();
  restoreScroll(currentState().get("scroll") ?? "none");
  noteState();
}

// From a detail that was opened directly, Back would leave the report.
function leave() {
  if (history.state.hasPrevious) history.back();
  else location.hash = current === "change" ? "changes" : "gallery";
}

// Browsers limit how often an address may be rewritten, so the scroll is saved when it rests, and before a link is followed.
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  const path = currentPath();
  resting = setTimeout(() => path === currentPath() && saveScroll(), 150);
});
addEventListener("click", (event) => event.target.closest("a") && saveScroll(), true);
addEventListener("statechange", () => current && noteState());
addEventListener("hashchange", route);
addEventListener("keydown", (event) => event.key === "Escape" && DETAILS.has(current) && leave());
document.querySelector("[data-view=changes] #verdict > ul")?.before(linksToTheWorst());
history.scrollRestoration = "manual";
route();
