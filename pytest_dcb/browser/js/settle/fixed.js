// Makes every load repeatable: a fixed date, seeded random numbers, empty storage, and no navigation.

// Pages declare their own `Event`, `Map` or `history`, so the browser's are kept from before they run.
const { AnimationEvent, DOMRect, Element, Event, Map, Math, Number, Promise, Set, TransitionEvent, getComputedStyle, reportError } = window;
const { Array, Blob, JSON, MessageEvent, Object, ProgressEvent, URL, XMLHttpRequest, structuredClone } = window;
const { history, navigation } = window;

const EPOCH = Date.UTC(2027, 0, 4, 9, 30);
const now = () => EPOCH + Math.floor(time.read());

const RealDate = Date;
window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
  apply: () => new RealDate(now()).toString(),
  construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now()], newTarget),
});
RealDate.now = now;
performance.now = () => time.read();

const formats = Intl.DateTimeFormat.prototype;
const realFormat = Object.getOwnPropertyDescriptor(formats, "format").get;
const realParts = formats.formatToParts;
Object.defineProperty(formats, "format", {
  get() {
    return (date = now()) => realFormat.call(this)(date);
  },
});
formats.formatToParts = function (date = now()) {
  return realParts.call(this, date);
};
if (window.Temporal) {
  const instant = (Temporal.Now.instant = () => Temporal.Instant.fromEpochMilliseconds(now()));
  const zoned = (Temporal.Now.zonedDateTimeISO = (zone = "UTC") => instant().toZonedDateTimeISO(zone));
  for (const part of ["Date", "Time", "DateTime"]) Temporal.Now[`plain${part}ISO`] = (zone) => zoned(zone)[`toPlain${part}`]();
}

// Lehmer's generator: pages need a repeatable spread, not a good one.
let seed = 20270104;
const random = () => ((seed = (seed * 48271) % 2147483647) - 1) / 2147483646;
Math.random = random;
crypto.getRandomValues = (array) => {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  bytes.set(bytes.map(() => random() * 256));
  return array;
};
crypto.randomUUID = () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(random() * 16).toString(16));

if (window === top && location.protocol === "https:") {
  localStorage.clear();
  sessionStorage.clear();
  window.name = "";
  navigation.addEventListener("navigate", (event) => event.destination.sameDocument || event.preventDefault());
}
// Block unload handlers, which could write to the storage that was just cleared for the next page.
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
  addEventListener(type, (event) => event.stopImmediatePropagation(), true);
}
history.go = (delta) => {
  const entry = delta && navigation.entries()[navigation.currentEntry?.index + Number(delta)];
  if (entry?.sameDocument) navigation.traverseTo(entry.key).finished.catch(() => {});
};
[history.back, history.forward] = [() => history.go(-1), () => history.go(1)];
window.print = window.close = () => {};
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) delete window[name];
