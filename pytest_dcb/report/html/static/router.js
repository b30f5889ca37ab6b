// Shows the view that the URL's fragment names, so that links, Back and Forward work as on any site.
const BUILT_ONCE = new Map([["gallery", galleryView], ["habits", habitsView], ["failures", failuresView]]);
const BUILT_EACH_TIME = new Map([["pair", pairView], ["design", designView]]);
const sections = new Map([...document.querySelectorAll("[data-view]")].map((one) => [one.dataset.view, one]));
const tabs = [...document.querySelectorAll("nav a")];
const visits = new Map();
let current = null;

function route() {
  if (current !== null) visits.set(current, { top: scrollY, focus: document.activeElement });
  let [name, ...numbers] = location.hash.slice(1).split("/");
  const built = BUILT_EACH_TIME.get(name)?.(...numbers.map(Number));
  if (!sections.has(name) || built === null) name = tabs[0].hash.slice(1);
  const section = sections.get(name);
  if (built) section.replaceChildren(...built.flat());
  else if (!section.children.length) section.append(...BUILT_ONCE.get(name)().flat());
  for (const other of sections.values()) other.hidden = other !== section;
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  // Coming back to a long list, the reader finds the place and the link that they left.
  const visit = built ? undefined : visits.get(name);
  const focus = section.contains(visit?.focus ?? null) ? visit.focus : section.querySelector("h1");
  if (current !== null) focus.focus({ preventScroll: true });
  scrollTo(0, visit?.top ?? 0);
  current = name;
}

history.scrollRestoration = "manual";
document.getElementById("moved")?.append(...data.changes.map(changesOf));
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && BUILT_EACH_TIME.has(current)) history.back();
});
route();
