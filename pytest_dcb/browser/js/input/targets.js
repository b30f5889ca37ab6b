// Runs with the measuring scripts. Keeps the measured controls, so that a step can aim real input at one of them.

const AIM_SHARES = [0.5, 0.2, 0.8];
const MAX_TAP_FRAMES = 60;
const NESTED_CONTROL = "a[href], button, input, select, textarea";
// A browser draws these in a window of its own, or takes keys for them in an order that depends on the locale.
const PICKED_INPUTS = /^(date|time|datetime-local|month|week|color|range)$/;

const elementOf = (index) => controls.find((control) => control.index === index).element;
const fieldOf = (index) => (elementOf(index).matches("input, textarea, select") ? elementOf(index) : (elementOf(index).control ?? elementOf(index).querySelector("input, textarea") ?? elementOf(index)));
const nextFrame = () => new Promise(requestAnimationFrame);

function ancestry(element) {
  const found = [];
  for (; element; element = parentOf(element)) found.push(element);
  return found;
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

// A point of the screen at which a click lands on the element or its label, and not on another control inside it.
function pointOn(element) {
  const own = [element, element.control, ...(element.labels ?? [])].filter(Boolean);
  for (const whole of element.getClientRects()) {
    const rect = overlap(rectOf(whole), { l: 0, t: 0, r: innerWidth, b: innerHeight });
    for (const [across, down] of areaOf(rect) ? AIM_SHARES.flatMap((y) => AIM_SHARES.map((x) => [x, y])) : []) {
      const point = [rect.l + across * widthOf(rect), rect.t + down * heightOf(rect)];
      const taker = ancestry(elementAt(...point)).find((one) => own.includes(one) || (one.matches(NESTED_CONTROL) && one !== element.querySelector("input:only-of-type")));
      if (own.includes(taker)) return point;
    }
  }
  return null;
}

// Returns a `pytest_dcb.browser.actions.Target`.
async function aim(index) {
  const [element, field] = [elementOf(index), fieldOf(index)];
  if ((element.control ?? element).matches(DISABLED)) return { obstacle: "disabled" };
  let point = pointOn(element);
  for (const block of ["nearest", "center"]) {
    if (point) break;
    element.scrollIntoView({ block, inline: block, behavior: "instant" });
    point = pointOn(element);
  }
  if (!point) return { obstacle: "covered" };
  // Input is routed by what was last drawn.
  await nextFrame();
  await nextFrame();
  return {
    point,
    chosen: Boolean(field.checked) || element.matches("[aria-checked=true], [aria-pressed=true]"),
    read_only: Boolean(field.readOnly),
    picked: field.localName === "input" && PICKED_INPUTS.test(field.type),
    options: field.localName === "select" ? [...field.options].map((option) => [tidy(option.label), !option.matches(":disabled")]) : null,
  };
}

function announce(field, types) {
  for (const type of types) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

// A tap's click comes after its touch events, unless the page cancels one of them.
function expectTap() {
  const seen = [];
  for (const type of ["touchstart", "touchend", "click"]) addEventListener(type, (event) => seen.push(event), { capture: true, once: true, passive: true });
  globalThis.dcbTapEnded = async () => {
    for (let frame = 0; frame < MAX_TAP_FRAMES && !seen.some((event) => event.type === "click" || event.defaultPrevented); frame++) await nextFrame();
  };
}

function selectAllIn(index) {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  // A search box may open a dialog, and hand the focus to a field there.
  const field = focused?.matches(":read-write") ? focused : fieldOf(index);
  if (!field.matches(":read-write")) return false;
  field.focus({ preventScroll: true });
  if (field.select) field.select();
  else getSelection().selectAllChildren(field);
  globalThis.dcbCommit = () => announce(field, ["change"]);
  return true;
}

function setValue(index, value) {
  const field = fieldOf(index);
  field.focus({ preventScroll: true });
  field.value = value;
  announce(field, ["input", "change"]);
  return field.value.toLowerCase() === value.toLowerCase();
}

function selectOption(index, number) {
  const field = fieldOf(index);
  field.focus({ preventScroll: true });
  field.options[number].selected = true;
  announce(field, ["input", "change"]);
}

// Measures the whole page, and leaves it as it was.
function measureInPlace() {
  globalThis.dcbTargets = { aim, expectTap, selectAllIn, setValue, selectOption };
  const [left, top] = [scrollX, scrollY];
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  const capture = measure();
  scrollTo({ left, top, behavior: "instant" });
  return capture;
}
