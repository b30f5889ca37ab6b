// Delivers postMessage messages and scheduled tasks in order with other pending work. React renders through these.

// A message is copied when it is posted, though it is sent later.
function copied(message, options) {
  const transfer = [...(Array.isArray(options) ? options : (options?.transfer ?? []))];
  return structuredClone([message, transfer], { transfer });
}

wrap(MessagePort.prototype, "postMessage", (post, message, options) => {
  const copy = copied(message, options);
  hold(() => post(...copy));
});
wrap(MessagePort.prototype, "close", (close) => hold(close));

wrap(window, "postMessage", (post, message, target, transferred) => {
  const options = typeof target === "string" ? { targetOrigin: target, transfer: transferred } : target;
  const [data, transfer] = copied(message, options);
  hold(() => post(data, { ...options, transfer }));
});

wrap(scheduler, "postTask", (post, task, { delay, ...options } = {}) => {
  const turn = new Promise((resolve) => (delay > 0 ? schedule(resolve, delay, () => []) : hold(resolve)));
  return turn.then(() => post(task, { ...options, priority: "user-visible" }));
});
wrap(scheduler, "yield", () => new Promise((resolve) => hold(resolve)));

const RealBroadcastChannel = BroadcastChannel;
const realBroadcastClose = BroadcastChannel.prototype.close;
wrap(BroadcastChannel.prototype, "postMessage", function (post, message) {
  const [data] = copied(message);
  hold(() => {
    // The newest channel of a name is the last to hear.
    const witness = new RealBroadcastChannel(this.name);
    post(data);
    waitFor(eventOf(witness, "message").then(() => realBroadcastClose.call(witness)));
  });
});
wrap(BroadcastChannel.prototype, "close", (close) => hold(close));
