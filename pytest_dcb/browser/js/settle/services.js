// Browser services that answer after a frame or from another process, made to answer in turn with other pending work.

wrap(AbortSignal, "timeout", (_, delay) => {
  const controller = new AbortController();
  schedule(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), delay, () => []);
  return controller.signal;
});

wrap(HTMLCanvasElement.prototype, "toBlob", (encode, callback, ...options) => {
  const { promise, resolve } = Promise.withResolvers();
  encode(resolve, ...options);
  hold(() => promise.then(callback), promise);
});

// Only the end state is measured, so the page is updated with no animation.
wrap(Document.prototype, "startViewTransition", (_, options) => {
  const update = typeof options === "function" ? options : options?.update;
  const done = new Promise((resolve) => hold(resolve)).then(() => update?.()).then(ignore);
  return { updateCallbackDone: done, ready: done, finished: done, types: new Set(options?.types), skipTransition: ignore };
});

for (const name of ["traverseTo", "back", "forward"]) {
  wrap(navigation, name, (traverse, ...args) => {
    const result = traverse(...args);
    work.seen = true;
    waitFor(result.committed);
    return result;
  });
}

// A dialog's close event waits for a frame, so it is sent here, and the browser's late copy is dropped.
const closing = new WeakSet();
const dropTrusted = (event) => event.isTrusted && event.stopImmediatePropagation();
function noteOpenChanged(element) {
  // A toggle event is a task away.
  work.seen = true;
  if (!isTop || element.localName !== "dialog" || element.open || closing.has(element)) return;
  closing.add(element);
  for (const target of [window, element]) realListen.call(target, "close", dropTrusted, true);
  hold(() => closing.delete(element) && element.dispatchEvent(new Event("close")));
}

// The page is alone in its browser, so it can be granted its locks here.
const lockClaims = new Map();
wrap(window.LockManager?.prototype, "request", async (_, name, ...args) => {
  const [callback, { mode = "exclusive", ifAvailable, steal, signal } = {}] = args.reverse();
  const claims = lockClaims.get(name) ?? lockClaims.set(name, new Set()).get(name);
  if (steal) claims.clear();
  const rivals = [...claims].filter((claim) => mode === "exclusive" || claim.mode === "exclusive");
  if (ifAvailable && rivals.length) return inTurn(Promise.resolve(null)).then(callback);
  const claim = { mode, ...Promise.withResolvers() };
  claims.add(claim);
  try {
    signal?.throwIfAborted();
    const free = Promise.all(rivals.map((rival) => rival.promise));
    if (rivals.length) await (signal ? Promise.race([free, eventOf(signal, "abort")]) : free);
    await new Promise((resolve) => hold(resolve));
    signal?.throwIfAborted();
    return await callback({ name, mode });
  } finally {
    claims.delete(claim);
    claim.resolve();
  }
});
