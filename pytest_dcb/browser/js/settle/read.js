// Lets the page settle before it is measured: waits for it to start, scrolls through it, and returns to the top.

const START_UP_STEPS_MS = [50, 450, 1000, 1500, 2000];
// Three screens a second, and a pause at the end.
const HALF_SCREEN_MS = 1000 / 6;
const BOTTOM_MS = 300;
const WIND_DOWN_STEPS_MS = [500, 2500, 2000];
const MAX_SCREENS = 48;
const TYPING_STEP_MS = 100;
const PAUSE_STEPS = 5;
const MAX_TYPING_STEPS = 150;
const MAX_BATCHES = 12;
const BATCH_MS = 2000;
const MIN_BATCH_PX = 100;

// The browser's own scroll events come with frames, at no repeatable moment.
realListen.call(window, "scroll", (event) => event.isTrusted && event.stopImmediatePropagation(), true);

async function catchUp() {
  for (const image of document.querySelectorAll("img[loading=lazy]")) followImage(image);
  if (mayHaveWork()) await finishWork();
}

async function pass(duration) {
  notifyObservers();
  await catchUp();
  await advance(duration);
  finishAnimations();
  await nextTask();
  await catchUp();
}

function scrollTo(scroller, top) {
  scroller.scrollTo({ top, behavior: "instant" });
  const isPage = scroller === document.scrollingElement;
  (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
}

// Tells the text that scrolling replaces from the text that a ticker or an observer does.
async function scrollAndWatch(scroller, top) {
  const before = { rewrites, lastTimerId };
  scrollTo(scroller, top);
  if (!listensToScroll) return;
  if (mayHaveWork()) await finishWork();
  noteMutations(mutations.takeRecords());
  scrollReaction.rewrites += rewrites - before.rewrites;
  for (const [id, timer] of timers) if (id > before.lastTimerId) scrollReaction.timers.add(timer);
}

// Remembers how each element that the page restyled looked at its most visible while in view.
function noteLooks(looks) {
  for (const element of restyles.keys()) {
    const rect = element.getBoundingClientRect();
    if (rect.top > innerHeight || rect.bottom < 0 || !rect.height) continue;
    const opacity = opacityOf(element);
    const last = looks.get(element);
    // An element that stays put as the page scrolls, such as a back-to-top button, is not content.
    if (last?.top === rect.top && rect.top > 0) last.pinned = true;
    if (opacity <= (last?.opacity ?? 0) || getComputedStyle(element).position === "fixed") continue;
    looks.set(element, { opacity, top: rect.top, class: element.getAttribute("class"), style: element.getAttribute("style") });
  }
}

function restoreLooks(looks) {
  const hiddenAgain = [...looks].filter(([element, look]) => !look.pinned && opacityOf(element) < look.opacity / 2);
  for (const [element, look] of hiddenAgain) {
    if (element.getBoundingClientRect().top < innerHeight * 0.7) continue;
    for (const name of ["class", "style"]) element.setAttribute(name, look[name] ?? "");
  }
}

async function scrollThrough(scroller, looks, from = 0) {
  const range = scroller.scrollHeight - scroller.clientHeight - from;
  const screens = Math.min(MAX_SCREENS, range / scroller.clientHeight || 0);
  const duration = Math.ceil(2 * screens) * HALF_SCREEN_MS;
  // Time passes even on a page that ignores scrolling, so that a carousel advances as it would for a reader.
  if (!listensToScroll && !observers.size) return pass(duration + BOTTOM_MS);
  if (scroller !== document.scrollingElement) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
  // An observer needs only to see each part once. A listener may act in a narrow band of the screen, or move things away.
  const stride = listensToScroll ? 0.5 : 0.8;
  const before = { rewrites: scrollReaction.rewrites, restyles: new Map(restyles) };
  for (let step = 1, steps = Math.ceil(screens / stride); step <= steps; step++) {
    await scrollAndWatch(scroller, from + (range * step * stride) / screens);
    await pass(duration / steps);
    if (listensToScroll) noteLooks(looks);
  }
  await advance(BOTTOM_MS);
  const moved = () => [...restyles].some(([element, count]) => count !== before.restyles.get(element) && isOnPinnedScreen(element));
  if (listensToScroll && screens && (scrollReaction.rewrites > before.rewrites || moved())) changingScrollers.add(scroller);
  scrollTo(scroller, 0);
}

// Follows a list that grows when its end is reached. Returns whether it was still growing at the last.
async function readBatches(scroller, height, looks) {
  let batches = 0;
  const hasGrown = () => scroller.scrollHeight > height + MIN_BATCH_PX;
  for (; hasGrown() && batches < MAX_BATCHES && height < MAX_SCREENS * innerHeight; batches++) {
    const from = Math.max(0, height - scroller.clientHeight);
    height = scroller.scrollHeight;
    await scrollThrough(scroller, looks, from);
    await pass(BATCH_MS);
  }
  return hasGrown();
}

// A looping typewriter effect never ends, so measure it at a pause, when its text is fully typed.
async function awaitWholeWords() {
  for (let step = 0, still = 0, erased = false; timers.size && step < MAX_TYPING_STEPS && (erased || still < PAUSE_STEPS); step++) {
    const before = document.documentElement.textContent.length;
    await advance(TYPING_STEP_MS);
    const growth = document.documentElement.textContent.length - before;
    [still, erased] = growth ? [0, growth < 0] : [still + 1, erased];
  }
}

async function settle() {
  for (const duration of START_UP_STEPS_MS) await pass(duration);

  const looks = new Map();
  const heights = new Map();
  noteHandlers();
  // Smooth scrolling needs no listener: it reads the position at every frame.
  listensToScroll ||= drawsFrames() && [...restyles.keys()].some(isOnPinnedScreen);
  const page = document.scrollingElement ?? document.documentElement;
  if (listensToScroll || observers.size || timers.size) {
    // The body's overflow belongs to the viewport unless the root has one of its own.
    const isPage = (element) => element === page || (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");
    const scrollsInside = (element) =>
      !isPage(element) && element.scrollHeight > element.clientHeight + 8 && element.clientHeight > 40 && /auto|scroll/.test(getComputedStyle(element).overflowY);
    for (const scroller of [...allMatching("*").filter(scrollsInside).slice(0, 8), page]) {
      heights.set(scroller, scroller.scrollHeight);
      await scrollThrough(scroller, looks);
    }
  }
  for (const duration of WIND_DOWN_STEPS_MS) await pass(duration);
  let endless = false;
  if (listensToScroll || observers.size) for (const [scroller, height] of heights) endless = (await readBatches(scroller, height, looks)) || endless;
  await awaitWholeWords();
  restoreLooks(looks);
  await finishSettling();
  return { endless, hasViews: changingScrollers.size > 0 || followsWheel() };
}

async function finishSettling() {
  for (let round = 0; round < 5 && finishAnimations(); round++) await nextTask().then(catchUp);
  stopEndlessAnimations();
  localiseFields();
  publishLettering();
  publishListeners();
  await Promise.all([...document.fonts].filter((font) => font.status === "loading").map((font) => font.loaded.catch(() => {})));
}

Object.defineProperty(window, "__dcbSettle", { value: settle });
