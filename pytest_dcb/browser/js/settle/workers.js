// Wraps web workers in a prelude, which puts their timers on the virtual clock and reports when they are idle.

function workerPrelude(address) {
  const post = postMessage.bind(self);
  const pause = setTimeout.bind(self);
  const [callbacks, running] = [new Map(), new Set()];
  let lastId = 0;

  // The prelude is loaded from a blob, so relative addresses need the script's own.
  const absolute = (url) => (url instanceof Request || !address.startsWith("http") ? url : new URL(url, address));
  const [realImport, realFetch] = [importScripts, fetch];
  Object.defineProperty(self, "location", { value: new URL(address) });
  self.importScripts = (...urls) => realImport(...urls.map(absolute));
  self.fetch = (url, options) => realFetch(absolute(url), options);
  for (const [owner, names] of [[self, "fetch"], [Response.prototype, "json text blob arrayBuffer"]]) {
    for (const name of names.split(" ")) {
      const real = owner[name];
      owner[name] = function (...args) {
        const result = real.apply(this, args);
        const done = result.catch(() => {}).then(() => running.delete(done));
        running.add(done);
        return result;
      };
    }
  }

  const timer = (repeats) => (callback, delay, ...args) => {
    callbacks.set(++lastId, () => callback(...args));
    post({ __dcb: "set", id: lastId, delay, repeats });
    return lastId;
  };
  [self.setTimeout, self.setInterval] = [timer(false), timer(true)];
  self.clearTimeout = self.clearInterval = (id) => callbacks.delete(id) && post({ __dcb: "clear", id });
  const realClose = close;
  self.close = () => {
    post({ __dcb: "closed" });
    realClose();
  };

  addEventListener("message", async (event) => {
    if (!event.data?.__dcb) return;
    event.stopImmediatePropagation();
    if (event.data.__dcb === "fire") return callbacks.get(event.data.id)?.();
    do {
      await Promise.all(running);
      await new Promise((resolve) => pause(resolve));
    } while (running.size);
    post({ __dcb: "idle" });
  });
}

const realCreateUrl = URL.createObjectURL;
const scriptUrl = (source) => realCreateUrl(new Blob([source], { type: "text/javascript" }));

function withPrelude(url, options) {
  const address = new URL(url, document.baseURI).href;
  // The page may revoke its own blob address as soon as the worker is made.
  const script = JSON.stringify(blobs.has(address) ? scriptUrl(blobs.get(address)) : address);
  const prelude = `(${workerPrelude})(${JSON.stringify(address)});`;
  return scriptUrl(options?.type === "module" ? `import "${scriptUrl(prelude)}"; import ${script};` : `${prelude} importScripts(${script});`);
}

class SettledWorker extends Worker {
  #inbox = [];
  #timers = new Map();
  #waiting = [];
  #hasEnded = false;

  constructor(url, options) {
    super(withPrelude(url, options), options);
    realListen.call(this, "message", (event) => event.isTrusted && this.#receive(event), true);
    // An error with no message means that the script did not load.
    realListen.call(this, "error", (event) => event.message || this.#end());
    this.#awaitIdle();
  }
  postMessage(...args) {
    super.postMessage(...args);
    this.#awaitIdle();
  }
  terminate() {
    super.terminate();
    this.#inbox.length = 0;
    this.#end();
  }
  #end() {
    this.#hasEnded = true;
    for (const id of this.#timers.values()) timers.delete(id);
    for (const resolve of this.#waiting.splice(0)) resolve(this.#inbox.splice(0));
  }
  #receive(event) {
    event.stopImmediatePropagation();
    if (event.data?.__dcb === "idle") this.#waiting.shift()?.(this.#inbox.splice(0));
    else if (event.data?.__dcb === "closed") this.#end();
    else this.#inbox.push(event);
  }
  #awaitIdle() {
    if (this.#hasEnded) return;
    super.postMessage({ __dcb: "ask" });
    let events;
    const answered = new Promise((resolve) => this.#waiting.push(resolve)).then((sent) => (events = sent));
    const deliver = () => {
      // A worker that is never idle gives no repeatable moment at which to measure.
      if (!events) return this.terminate();
      for (const event of events) this.#deliver(event);
    };
    hold(deliver, answered, PRICE.request);
  }
  #deliver({ data, ports }) {
    if (data?.__dcb === "set") {
      const tick = () => this.postMessage({ __dcb: "fire", id: data.id });
      this.#timers.set(data.id, schedule(tick, data.delay, () => [], data.repeats));
    } else if (data?.__dcb === "clear") {
      timers.delete(this.#timers.get(data.id));
    } else {
      this.dispatchEvent(new MessageEvent("message", { data, ports: [...ports] }));
    }
  }
}
if (isTop) window.Worker = SettledWorker;
