// Records what the page listens for. Marks the elements that answer a click, for measure/controls.js.

const PRESSES = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const [pressable, wheelTargets] = [new Set(), new Set()];
let listensToScroll = false;

EventTarget.prototype.addEventListener = function (type, ...rest) {
  listensToScroll ||= type === "scroll";
  if (type === "wheel") wheelTargets.add(this ?? window);
  if (PRESSES.has(type) && this instanceof Element) pressable.add(this);
  return realListen.call(this ?? window, type, ...rest);
};

// Handlers that are set as properties can only be found by looking.
function noteHandlers() {
  for (const target of [window, document, ...allMatching("*")]) {
    listensToScroll ||= Boolean(target.onscroll);
    if (target.onwheel) wheelTargets.add(target);
  }
}

function publishListeners() {
  for (const element of allMatching(":not(a, button, input, select, textarea, summary, option)")) {
    if (element.onclick || pressable.has(element)) element.setAttribute("data-dcb-listens", "");
  }
}
