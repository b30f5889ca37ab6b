// Steps through a page that shows other words as it is scrolled, such as a virtual list or a deck that the wheel turns.
// Each view with new words is measured. The page is then loaded afresh, so nothing here has to be undone.

const MAX_STEPS = 120;
// Measuring a view walks the whole page.
const MAX_VIEWED_ELEMENTS = 60_000;
const REACTION_MS = 2500;
const MAX_REACTION_RUNS = 200;
const MAX_REACTION_FRAMES = 30;
const IDLE_FRAMES = 2;
const WHEEL_NOTCH = 360;
const STILL_NOTCHES = 4;

const changingScrollers = new Set();
const drawsFrames = () => [...timers.values()].some((timer) => timer.wait === FRAME_MS);
const restylesOfWords = () => [...restyles].reduce((sum, [element, count]) => sum + (element.textContent ? count : 0), 0);
const screenPort = () => new DOMRect(0, 0, innerWidth, innerHeight);

function fills(element, share) {
  const { width, height } = element.getBoundingClientRect();
  return width * height >= share * innerWidth * innerHeight;
}

// Whether it holds words, and is part of something large that stays on the screen while the page scrolls.
function isOnPinnedScreen(element) {
  for (let holder = element; holder; holder = holder.parentElement) {
    if (/fixed|sticky/.test(getComputedStyle(holder).position) && fills(holder, 0.35)) return Boolean(element.textContent.trim());
  }
  return false;
}

// Does what a reader does, and lets the page react. Timers that were already running are dropped, but for frames,
// so that a ticker or a carousel shows nothing new.
async function act(action) {
  const end = time.elapsed + REACTION_MS;
  for (const [id, timer] of timers) if (timer.wait !== FRAME_MS) timers.delete(id);
  restyles.clear();
  action();
  await catchUp();
  // Frames that move no words, as on a canvas, are costly and soon put off until the next action.
  for (let runs = 0, frames = 0, lastMoved = 0, entry; runs < MAX_REACTION_RUNS; runs++) {
    const isMoving = frames - lastMoved < IDLE_FRAMES;
    for (const timer of timers.values()) {
      if (timer.wait !== FRAME_MS || time.elapsed >= end) continue;
      // The last frame comes late, which ends a movement that goes by the clock.
      if (isMoving) timer.due = frames < MAX_REACTION_FRAMES ? Math.min(timer.due, time.elapsed + FRAME_MS) : end;
      else timer.due = Infinity;
    }
    if (!(entry = nextTimer(end))) break;
    if (entry[1].wait === FRAME_MS && entry[1].due > time.elapsed) frames++;
    time.elapsed = Math.max(time.elapsed, entry[1].due);
    const before = { rewrites, restyles: restylesOfWords() };
    await fire(...entry);
    if (entry[1].wait !== FRAME_MS || rewrites > before.rewrites || restylesOfWords() > before.restyles) lastMoved = frames;
  }
  time.elapsed = Math.max(time.elapsed, end);
  finishAnimations();
  await nextTask();
  await catchUp();
}

// Whether the action rewrites words, or restyles what holds words on a pinned screen.
async function changes(action) {
  const before = document.documentElement.textContent;
  await act(action);
  return before !== document.documentElement.textContent || [...restyles.keys()].some(isOnPinnedScreen);
}

async function* scrolledViews(scroller) {
  const isPage = scroller === document.scrollingElement;
  if (!isPage) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
  const range = scroller.scrollHeight - scroller.clientHeight;
  const stride = scroller.clientHeight / 2;
  for (let step = 1; stride && (step - 1) * stride < range; step++) {
    const changed = await changes(() => scrollTo(scroller, step * stride));
    yield changed && (isPage ? screenPort() : scroller.getBoundingClientRect());
  }
}

function wordsOnScreen() {
  const isOnScreen = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    return x >= 0 && y >= 0 && x <= innerWidth && y <= innerHeight && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  };
  const words = (element) => [...element.childNodes].map((node) => (node.nodeType === node.TEXT_NODE ? node.data.trim() : "")).join("");
  // Of slides that lie on one another, only the order changes.
  const onTop = document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.textContent;
  return [onTop, ...allMatching("*").filter((element) => words(element) && isOnScreen(element)).map(words)];
}

async function* wheeledViews() {
  const [clientX, clientY] = [innerWidth / 2, innerHeight / 2];
  const turn = () => {
    const event = new WheelEvent("wheel", { deltaY: WHEEL_NOTCH, clientX, clientY, bubbles: true, cancelable: true, composed: true });
    (document.elementFromPoint(clientX, clientY) ?? document).dispatchEvent(event);
  };
  const seen = new Set(wordsOnScreen());
  for (let still = 0; still < STILL_NOTCHES; ) {
    await act(turn);
    const known = seen.size;
    for (const words of wordsOnScreen()) seen.add(words);
    const isNew = seen.size > known;
    still = isNew ? 0 : still + 1;
    yield isNew && screenPort();
  }
}

// React listens for every event at its root, so a listener alone says little. Turning the wheel tells.
function followsWheel() {
  const page = document.scrollingElement ?? document.documentElement;
  const scrolls = page.scrollHeight > innerHeight + 8 && ![document.documentElement, document.body].some((element) => element && /hidden|clip/.test(getComputedStyle(element).overflowY));
  return !scrolls && [...wheelTargets].some((target) => !(target instanceof Element) || target === document.body || fills(target, 0.8));
}

async function* allViews() {
  for (const scroller of changingScrollers) yield* scrolledViews(scroller);
  if (followsWheel()) yield* wheeledViews();
}

// Yields the part of the screen that holds each view. Returns how the page was left: "intact" if nothing on it can
// have changed, "read" after the last view, or "unfinished" if there are too many.
async function* limitedViews() {
  const cost = allMatching("*").length;
  const isStill = !changingScrollers.size && !drawsFrames();
  let [steps, measured] = [0, 0];
  for await (const port of allViews()) {
    if (++steps > MAX_STEPS || measured > MAX_VIEWED_ELEMENTS) return measured ? "unfinished" : "read";
    if (!port) continue;
    measured += cost;
    yield [port.x, port.y, port.width, port.height];
  }
  return isStill && !measured ? "intact" : "read";
}

const views = limitedViews();
Object.defineProperty(window, "__dcbNextView", { value: async () => (await views.next()).value });
