// Edits to the markup that change no pixel. Each is tried, and taken back if anything moves or changes colour.

const TRIES = 12;
const LOOKS = ["color", "backgroundColor", "backgroundImage", "borderWidth", "borderColor", "borderRadius", "boxShadow", "font", "opacity"];

function lookOf(element) {
  const [{ x, y, width, height }, style] = [boxOf(element), getComputedStyle(element)];
  const generated = ["::before", "::after"].map((name) => getComputedStyle(element, name).content);
  return [...[x, y, width, height].map((length) => length.toFixed(1)), ...LOOKS.map((name) => style[name]), ...generated].join();
}

function placeOf(words) {
  const range = new Range();
  range.selectNodeContents(words);
  const { x, y, width, height } = range.getBoundingClientRect();
  return [x, y, width, height].map(Math.round).join();
}

// `change` may return an element that takes the given one's place.
function ifUnseen(elements, change) {
  // Generated content cannot be measured, so nothing near it can be shown to have stayed put.
  const generates = (element) => ["::before", "::after"].some((name) => getComputedStyle(element, name).content !== "none");
  const small = elements.filter((element) => element.parentElement?.querySelectorAll("*").length < 150);
  for (const element of shuffled(small).slice(0, TRIES)) {
    if (!element.isConnected || generates(element) || generates(element.parentElement)) continue;
    const watched = [element.parentElement, ...shownIn(element.parentElement)];
    const words = watched.flatMap((other) => [...other.childNodes]).filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const [start, before, places] = [checkpoint(), watched.map(lookOf), words.map(placeOf)];
    const standIn = change(element) ?? element;
    finishMotion();
    const moved = words.some((node, n) => node.isConnected && placeOf(node) !== places[n]);
    if (moved || watched.some((other, n) => lookOf(other === element ? standIn : other) !== before[n])) undoTo(start);
  }
}

function wrapElements() {
  for (const display of ["block", "grid", "contents"]) {
    ifUnseen(shownIn(document.body).filter((element) => areaOf(element) > 3000), (element) => {
      const wrapper = document.createElement("div");
      wrapper.style.cssText = `all: unset; display: ${display}`;
      element.replaceWith(wrapper);
      wrapper.append(element);
    });
  }
}

function changeMarkup() {
  const elements = shownIn(document.body).filter((element) => !element.matches("svg, img, canvas, video, input, select, textarea, progress, meter, details, summary, li, table, table *"));
  ifUnseen(elements.filter((element) => /flex|grid/.test(getComputedStyle(element).display) && !element.innerHTML.includes("absolute")), (element) => {
    const children = [...element.children];
    if ([...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) return;
    children.forEach((child, order) => restyle(child, { order }));
    element.append(...children.reverse());
  });
  ifUnseen(elements.filter((element) => !element.children.length && getComputedStyle(element).display === "block"), (element) => {
    const words = element.textContent.split(/(\s+)/);
    element.replaceChildren(...words.map((word) => (word.trim() ? Object.assign(document.createElement("x-word"), { textContent: word }) : word)));
  });
  ifUnseen(elements, (element) => {
    const [other, style] = [document.createElement("x-renamed"), getComputedStyle(element)];
    for (const name of style) other.style.setProperty(name, style.getPropertyValue(name));
    other.append(...element.childNodes);
    element.replaceWith(other);
    return other;
  });
  ifUnseen(elements.filter((element) => element.isConnected), (element) => {
    const ghost = document.createElement("x-ghost");
    ghost.innerHTML = "<p>Never</p><p>shown</p>";
    ghost.style.cssText = `position: fixed; inset: 10% 20%; background: red; ${pick(["opacity: 0", "visibility: hidden"])}`;
    element.append(ghost);
  });
  wrapElements();
}
