// Timers and animation frames run on a virtual clock, so ten seconds of a page's life take milliseconds.

const FRAME_MS = 16;
const IDLE_MS = 250;
// A chain is a timer and the timers that it schedules. It runs at full rate until it has spent this much,
// which lets a count-up finish while an endless loop that draws or nudges a style soon slows down.
const CHAIN_BUDGET = 900;
const COST = { text: 1, attribute: 6, request: 9, nothing: 90 };
const MAX_RUNS_AN_ADVANCE = 20000;

// Each read advances the clock a little, or a busy-wait loop would never end.
const time = { elapsed: 0, read: () => (time.elapsed += 0.001) };
const timers = new Map();
let lastTimerId = 0;
let runningChain = null;

const WATCHED = { subtree: true, childList: true, characterData: true, attributes: true };
// How often each element was restyled, and how often any text was replaced.
const restyles = new Map();
let rewrites = 0;
// Timers that a scroll listener set, and how often they or it replaced text.
const scrollReaction = { timers: new WeakSet(), rewrites: 0 };
function noteMutations(records) {
  for (const { type, target, attributeName, removedNodes } of records) {
    if (type === "attributes") restyles.set(target, (restyles.get(target) ?? 0) + 1);
    else if (type === "characterData" || removedNodes.length) rewrites++;
    if (attributeName === "open") noteOpenChanged(target);
    if (runningChain) runningChain[type === "attributes" ? "restyles" : "writes"]++;
  }
}
const mutations = new MutationObserver(noteMutations);
mutations.observe(document, WATCHED);

const roots = [document];
const realAttachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  // A closed shadow root would hide what it shows from the measurement.
  const root = realAttachShadow.call(this, { ...options, mode: "open" });
  roots.push(root);
  mutations.observe(root, WATCHED);
  return root;
};

const dueAfter = (delay, spent) => time.elapsed + Math.max(delay, spent > CHAIN_BUDGET ? IDLE_MS : spent ? 1 : 0);

function schedule(callback, delay, args, repeats = false) {
  const run = typeof callback === "function" ? () => callback(...args()) : () => (0, eval)(callback);
  const wait = Math.max(0, Number(delay) || 0);
  const timer = { run, wait, repeats, spent: runningChain?.spent ?? 0, due: time.elapsed + wait };
  runningChain?.scheduled.push(timer);
  timers.set(++lastTimerId, timer);
  return lastTimerId;
}

const [realSetInterval, realClearInterval] = [setInterval.bind(window), clearInterval.bind(window)];
window.setTimeout = (callback, delay, ...args) => schedule(callback, delay, () => args);
window.setInterval = (callback, delay, ...args) => schedule(callback, delay, () => args, true);
window.requestAnimationFrame = (callback) => schedule(callback, FRAME_MS, () => [time.elapsed]);
window.requestIdleCallback = (callback) => schedule(callback, 1, () => [{ didTimeout: false, timeRemaining: () => 0 }]);
window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = window.cancelIdleCallback = (id) => void timers.delete(Number(id));

function attempt(action) {
  try {
    action();
  } catch (error) {
    reportError(error);
  }
}

function costOf({ writes, restyles }, timer) {
  if (writes) return writes * COST.text;
  return restyles ? COST.attribute : timer.wait <= FRAME_MS ? COST.nothing : COST.text;
}

async function fire(id, timer) {
  const chain = (runningChain = { spent: timer.spent, scheduled: timer.repeats ? [timer] : [], writes: 0, restyles: 0 });
  if (!timer.repeats) timers.delete(id);
  const requests = work.requests;
  const earlierRewrites = rewrites;
  attempt(timer.run);
  // Lets `await sleep(...)` continue, and schedule its next timer, before the clock moves on.
  for (let turn = 0; turn < 8; turn++) await null;
  if (mayHaveWork()) await finishWork();
  noteMutations(mutations.takeRecords());
  if (scrollReaction.timers.has(timer)) scrollReaction.rewrites += rewrites - earlierRewrites;
  runningChain = null;
  const cost = work.requests > requests ? COST.request : costOf(chain, timer);
  for (const next of chain.scheduled) {
    // A slow timer is no loop worth throttling, and what it starts deserves a budget of its own.
    next.spent = timer.wait >= IDLE_MS && next !== timer ? 0 : chain.spent + cost;
    next.due = dueAfter(next.wait, next.spent);
  }
}

function nextTimer(until) {
  let first = null;
  for (const entry of timers) if (entry[1].due <= until && (!first || entry[1].due < first[1].due)) first = entry;
  return first;
}

async function advance(duration) {
  const until = time.elapsed + duration;
  for (let runs = 0, entry; runs < MAX_RUNS_AN_ADVANCE && (entry = nextTimer(until)); runs++) {
    time.elapsed = Math.max(time.elapsed, entry[1].due);
    await fire(...entry);
  }
  time.elapsed = Math.max(time.elapsed, until);
}
