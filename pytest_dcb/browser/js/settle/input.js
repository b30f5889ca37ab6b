// Lets the page react to a criterion's step, on the virtual clock, and notes where it then tries to go.

const INPUT_REACTION_MS = 4000;
const SLICE_MS = 250;
// A timer this slow may take away a message that a user had time to read.
const SLOW_TIMER_MS = 1000;
const MAX_PAUSES = 3;
let reaction = null;

function noteDestination(url, posted) {
  if (!reaction || !/^https?:/.test(url)) return;
  reaction.destination = url;
  reaction.form = posted ? new URLSearchParams([...posted].map(([name, value]) => [name, value.name ?? value])).toString() : null;
}

function beforeInput() {
  if (!reaction) {
    // The user agrees to what they have just asked for.
    window.confirm = () => true;
    navigation.addEventListener("navigate", (event) => event.defaultPrevented && event.downloadRequest === null && noteDestination(event.destination.url, event.formData));
    // The sandbox opens no new tab, so such a link is followed in this one.
    realListen.call(window, "click", (event) => {
      const link = event.composedPath().find((node) => node.localName === "a");
      if (link?.target === "_blank" && !event.defaultPrevented && !link.hasAttribute("download")) noteDestination(link.href);
    });
  }
  reaction = { lastTimerId, end: time.elapsed + INPUT_REACTION_MS, pauses: 0, isPaused: false, destination: "" };
}

const slowTimerIsDue = () => [...timers].some(([id, timer]) => id > reaction.lastTimerId && !timer.repeats && timer.wait >= SLOW_TIMER_MS && timer.due <= time.elapsed + SLICE_MS);

// Shows the page's observers all of it. No scroll event is sent, since one closes many a menu.
async function revealAll() {
  const page = document.scrollingElement ?? document.documentElement;
  const top = page.scrollTop;
  for (let screen = 0; screen < MAX_SCREENS && 0.8 * screen * innerHeight < page.scrollHeight; screen++) {
    page.scrollTo({ top: 0.8 * screen * innerHeight, behavior: "instant" });
    notifyObservers();
  }
  page.scrollTo({ top, behavior: "instant" });
  await pass(SLICE_MS);
}

// Returns a `pytest_dcb.browser.actions.Reaction`. After a pause, call it again.
async function react(mayPause) {
  // A click can start work that nothing reports, such as a form's submission.
  work.seen = true;
  await pass(0);
  while (time.elapsed < reaction.end && !reaction.destination) {
    if (mayPause && reaction.pauses < MAX_PAUSES && !reaction.isPaused && slowTimerIsDue()) {
      reaction.pauses++;
      reaction.isPaused = true;
      return { paused: true };
    }
    reaction.isPaused = false;
    await pass(SLICE_MS);
  }
  if (reaction.destination) return { destination: reaction.destination, form: reaction.form, storage: JSON.stringify([localStorage, sessionStorage].map(Object.entries)) };
  if (observers.size) await revealAll();
  await finishSettling();
  return {};
}

Object.defineProperties(window, { __dcbBeforeInput: { value: beforeInput }, __dcbReact: { value: react } });
