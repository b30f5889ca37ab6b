// The state of a view, which lives in its address (#gallery?model=a&failure=critical), and the controls that set it.

const currentPath = () => location.hash.slice(1).split("?")[0];
const currentState = () => new URLSearchParams(location.hash.split("?").slice(1).join("?"));

function addressOf(path, state = {}) {
  const query = new URLSearchParams(state).toString();
  return `#${path}${query && "?"}${query}`;
}

// Changes the address in place, so that Back leaves the view instead of undoing each filter. "" removes a key.
function setState(changes) {
  const state = currentState();
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") state.delete(key);
    else state.set(key, value);
  }
  const address = addressOf(currentPath(), state);
  if (address === (location.hash || "#")) return;
  history.replaceState(history.state, "", address);
  dispatchEvent(new Event("statechange"));
}

// What the address asked for in vain, while a view was being built. The router says so.
const unknownValues = [];

// The address's value for `key` if it is one of `values`, else undefined.
function stateAmong(key, values) {
  const value = currentState().get(key);
  if (value === null || values.includes(value)) return value ?? undefined;
  unknownValues.push(`${key} “${value}”`);
  setState({ [key]: "" });
}

// `options` are [value, label] or plain values. The first is the default.
function select(label, options, update) {
  const name = label.toLowerCase();
  const entries = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const control = el("select", { name }, entries.map(([value, text]) => el("option", { value }, text)));
  control.value = stateAmong(name, entries.map(([value]) => value)) ?? entries[0]?.[0];
  function choose(value) {
    control.value = value;
    setState({ [name]: value, shown: "" });
    update();
  }
  control.addEventListener("change", () => choose(control.value));
  const wide = entries.some(([, text]) => text.length > 20);
  return { control, choose, field: el(wide ? "label.long" : "label", {}, el("span", {}, label), control) };
}

function searchBox(placeholder, update) {
  const control = el("input", { type: "search", name: "search", placeholder, value: currentState().get("search") ?? "" });
  control.addEventListener("input", () => {
    setState({ search: control.value, shown: "" });
    update();
  });
  return { control, field: el("label", {}, el("span", {}, "Find"), control) };
}

const modelOptions = (models) => [["", "All models"], ...models.map((model) => [model.name, model.short])];

// Draws a page of items at a time, so that a large run opens as fast as a small one. `key` names its length in the address.
function paged(kind, items, draw, size, key = "shown") {
  const list = el(`div.${kind}`);
  const more = el("button.more", { click: showMore });
  function extend(by) {
    const added = items.slice(list.children.length, list.children.length + by).map(draw);
    list.append(...added);
    more.textContent = `Show more (${(items.length - list.children.length).toLocaleString("en")} left)`;
    more.hidden = list.children.length === items.length;
    return added;
  }
  function showMore() {
    const [first] = extend(Math.max(size, 24));
    (first.querySelector("a") ?? first).focus({ preventScroll: true });
    setState({ [key]: list.children.length });
  }
  extend(Math.max(size, Number(currentState().get(key)) || 0));
  return el("div", {}, list, more);
}
