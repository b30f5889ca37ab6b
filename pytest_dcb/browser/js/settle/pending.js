// Waits for the work that the browser does in real time, so that the virtual clock stands still meanwhile.
// Where it can, it holds each result back and delivers them in the order of asking, whichever came first.

// Results that lead to further results draw on an allowance, which refills with virtual time. So a deep chain ends
// at once, and an endless one is read at a repeatable point.
const ALLOWANCE = 1000;
const REFILL_PER_MS = 0.05;
const PRICE = { message: 1, request: 10 };
const PROBE_MS = 200;
const PROBES = { first: 15, later: 3 };
// The browser cannot be made to hold back a chain of scripts, so one this long is taken to be endless.
const MAX_ROUNDS = 300;
const MAX_BUSY_TICKS = 50;

// Nothing delivers held results inside an iframe, so none are held back there.
const isTop = window === top;
const realFetch = fetch.bind(window);
const realPostTask = scheduler.postTask.bind(scheduler);
const realPortPost = MessagePort.prototype.postMessage;
const realListen = EventTarget.prototype.addEventListener;

const work = { running: new Set(), held: [], spent: 0, requests: 0, seen: false, isFollowUp: false, neverIdle: false, endless: false, gaveUp: false };
const ignore = () => {};
const hasAllowance = () => work.spent < ALLOWANCE + Math.floor(time.elapsed) * REFILL_PER_MS;

function wrap(owner, name, wrapper) {
  const real = owner?.[name];
  if (!real || !isTop) return;
  owner[name] = function (...args) {
    return wrapper.call(this, (...given) => real.apply(this, given), ...args);
  };
}

const eventOf = (target, ...types) => new Promise((resolve) => types.forEach((type) => realListen.call(target, type, resolve, { once: true, capture: true })));

// For work whose result the browser hands to the page itself.
function waitFor(promise) {
  const done = promise.then(ignore, ignore).then(() => work.running.delete(done));
  work.running.add(done);
  work.requests++;
}

// Calls `deliver` in its turn, once `ready` has settled.
function hold(deliver, ready = null, price = PRICE.message) {
  work.held.push({ deliver, ready: ready?.then(ignore, ignore), price: work.isFollowUp ? price : 0 });
  if (price === PRICE.request) work.requests++;
  work.seen = true;
}

const inTurn = (promise, price) => new Promise((resolve) => hold(() => resolve(promise), promise, price));

const channel = new MessageChannel();
const nextTask = () =>
  new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    realPortPost.call(channel.port2, 0);
  });

// A background task runs only when no other is queued, unless the page never lets that happen.
async function idle() {
  await nextTask();
  if (work.neverIdle) return;
  let ticker, ticks = 0;
  await new Promise((resolve) => {
    realPostTask(resolve, { priority: "background" });
    ticker = realSetInterval(() => ++ticks > MAX_BUSY_TICKS && resolve(), 4);
  });
  realClearInterval(ticker);
  work.neverIdle = ticks > MAX_BUSY_TICKS;
}

// The plugin answers this once it has answered every earlier request.
const probe = () => realFetch(PROBE_URL).then(ignore, ignore);

// Whether the promise settled. The wait is counted in probes, not seconds, so a slow machine or host gets longer.
async function settles(promise) {
  let ticker, probes = 0, isProbing = false;
  const settled = await new Promise((resolve) => {
    promise.then(() => resolve(true));
    ticker = realSetInterval(async () => {
      if (isProbing) return;
      isProbing = true;
      await probe();
      isProbing = false;
      if (++probes >= (work.gaveUp ? PROBES.later : PROBES.first)) resolve(false);
    }, PROBE_MS);
  });
  realClearInterval(ticker);
  work.gaveUp ||= !settled;
  return settled;
}

// Once a page has done any such work it may do more unseen, as when it imports a module for the second time.
function mayHaveWork() {
  noteRequests();
  return work.seen || reported.length > 0 || givenAddress.size > 0;
}

async function finishWork() {
  work.isFollowUp = true;
  for (let rounds = 0; ; ) {
    await idle();
    noteRequests();
    followRequests();
    if (work.running.size && !work.endless) {
      work.endless = ++rounds > MAX_ROUNDS;
      const running = [...work.running];
      if (!(await settles(Promise.all(running)))) for (const promise of running) work.running.delete(promise);
    } else if (work.held.length && (!work.held[0].price || hasAllowance())) {
      const { deliver, ready, price } = work.held.shift();
      work.spent += price;
      if (ready) await settles(ready);
      attempt(deliver);
    } else {
      break;
    }
  }
  work.isFollowUp = false;
}
