// Recognises buttons, links and fields, and finds their roles, values and names.

const ROLE_BY_INPUT = { button: "button", submit: "button", reset: "button", image: "button", checkbox: "choice", radio: "choice", range: "slider" };
const ROLE_BY_TAG = { button: "button", summary: "button", a: "link", select: "select", textarea: "input" };
const ROLE_BY_ARIA = {
  button: "button", link: "link", tab: "button", menuitem: "button", treeitem: "button", option: "choice",
  checkbox: "choice", radio: "choice", switch: "choice", menuitemradio: "choice", menuitemcheckbox: "choice",
  slider: "slider", spinbutton: "input", textbox: "input", searchbox: "input", combobox: "select", listbox: "select",
};
const UNREADABLE_INPUTS = /^(checkbox|radio|range|color|file|image|hidden|password)$/;
const MOCKED_CONTROL = /(^|[\s_-])(btn|button|toggle|switch)($|\s)/;
const MAX_LISTENER = { letters: 80, height: 200 };
let pointedAt;

function selectorOf(rule) {
  const outer = rule.parentRule && selectorOf(rule.parentRule);
  return rule.selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
}

// The elements that get a pointer only under the mouse.
function findPointersOnHover() {
  const selectors = allRules().filter((rule) => rule?.style?.cursor === "pointer").map(selectorOf).filter((selector) => selector?.includes(":hover"));
  return new Set(selectors.length ? document.querySelectorAll(`:is(${selectors.join().replace(/(?<!\\):hover/g, ":where(*)")})`) : []);
}

// A listener on something large, or on what holds controls, only stands in for the controls inside.
function answersClicks(element) {
  if (!element.hasAttribute("data-dcb-listens") || element === document.body || element === document.documentElement) return false;
  const isSmall = element.getBoundingClientRect().height <= MAX_LISTENER.height && tidy(element.textContent).length <= MAX_LISTENER.letters;
  return isSmall && !element.querySelector("a, button, input, select, textarea, summary, [role=button], [data-dcb-listens]");
}

function roleOf(element, tag, cursor, outer) {
  if (tag === "input") return ROLE_BY_INPUT[element.type] ?? "input";
  const declared = ROLE_BY_ARIA[element.getAttribute("role")] ?? ROLE_BY_TAG[tag];
  if (declared) return declared;
  if (tag === "label" && element.control) {
    // A styled checkbox or upload hides the real input and shows its label.
    const role = roleOf(element.control, element.control.localName, "auto", outer);
    return role === "choice" || element.control.type === "file" ? role : null;
  }
  if (element.isContentEditable && element.hasAttribute("contenteditable")) return "input";
  const invites = (cursor === "pointer" || cursor === "grab") && cursor !== outer.cursor;
  if (answersClicks(element) || (pointedAt.has(element) && outer.cursor !== "pointer" && !outer.control)) return "clickable";
  return invites || element.hasAttribute("onclick") || MOCKED_CONTROL.test(element.getAttribute("class")) ? "clickable" : null;
}

// The words that a field shows inside itself.
function fieldText(element, tag) {
  if (tag === "select") return [...(element.multiple || element.size > 1 ? element.options : element.selectedOptions)].map((option) => option.label).join(", ");
  if (tag === "input" && UNREADABLE_INPUTS.test(element.type)) return element.type === "file" ? "Choose File" : "";
  if (element.type === "number" && element.value) return element.value.replace(".", (1.5).toLocaleString(navigator.language, { numberingSystem: "latn" })[1]);
  return element.value || element.placeholder || (element.type === "submit" ? "Submit" : "");
}

// Names that are not printed on the control: its labels, and what a tooltip or a screen reader would say.
function unprintedNames(element, printedIn) {
  const referenced = (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => element.getRootNode().getElementById?.(id));
  const labels = [...(element.labels ?? []), ...referenced].filter(Boolean).map((label) => printedIn(label) || label.textContent);
  const inner = [...element.querySelectorAll("img[alt], svg > title, svg[aria-label], input[aria-label]")].slice(0, 2);
  const described = [element, ...inner].flatMap((part) => [
    part.localName === "title" ? part.textContent : "",
    ...["aria-label", "title", "placeholder", "alt", "data-tooltip", "data-tip"].map((name) => part.getAttribute(name)),
  ]);
  const purpose = { search: "search", file: "upload file" }[(element.control ?? element).type];
  const group = element.closest("fieldset, [role=group], [role=radiogroup], [role=tablist], [role=search]");
  const groupName = group && (group.getAttribute("aria-label") ?? group.querySelector(":scope > legend")?.textContent);
  return { names: [...labels, ...described, purpose], groupName };
}
