// Replaces IntersectionObserver and ResizeObserver with ones that report on demand, without waiting for a frame.

const PUSHED_PX = 50;
const observers = new Set();

class PolledObserver {
  #callback;
  #states = new Map();
  constructor(callback) {
    this.#callback = callback;
  }
  observe(target) {
    if (!(target instanceof Element)) throw new TypeError("Failed to execute 'observe': parameter 1 is not of type 'Element'.");
    if (!this.#states.has(target)) this.#states.set(target, undefined);
    observers.add(this);
  }
  unobserve(target) {
    this.#states.delete(target);
  }
  disconnect() {
    this.#states.clear();
  }
  takeRecords() {
    return [];
  }
  // Returns the delivery, so that every observer reads the layout before any callback dirties it.
  poll() {
    const entries = [];
    for (const [target, last] of this.#states) {
      const change = this.changeOf(target, last);
      if (!change) continue;
      this.#states.set(target, change.state);
      if (change.entry) entries.push(change.entry);
    }
    return entries.length ? () => this.#callback(entries, this) : null;
  }
}

window.IntersectionObserver = class IntersectionObserver extends PolledObserver {
  constructor(callback, { root = null, rootMargin = "0px", threshold = 0 } = {}) {
    super(callback);
    Object.assign(this, { root, rootMargin, thresholds: [threshold].flat() });
  }
  // What has come into view stays in view: the reader saw it, even if the page would hide it again.
  changeOf(target, seen) {
    // But the end of an endless list, once new rows have pushed it down, can be reached again.
    if (seen && !(target.offsetTop > seen.offsetTop + PUSHED_PX)) return null;
    const rect = target.getBoundingClientRect();
    const port = this.root?.getBoundingClientRect?.() ?? new DOMRect(0, 0, innerWidth, innerHeight);
    const inView = rect.top < port.bottom && rect.bottom >= port.top && target.getClientRects().length > 0;
    if (seen) return rect.top >= port.bottom ? { state: false } : null;
    if (inView === seen) return null;
    const entry = {
      target,
      time: time.elapsed,
      isIntersecting: inView,
      intersectionRatio: Number(inView),
      boundingClientRect: rect,
      intersectionRect: inView ? rect : new DOMRect(),
      rootBounds: port,
    };
    return { state: inView && { offsetTop: target.offsetTop }, entry };
  }
};

window.ResizeObserver = class ResizeObserver extends PolledObserver {
  changeOf(target, last) {
    const style = getComputedStyle(target);
    const [left, top] = [parseFloat(style.paddingLeft) || 0, parseFloat(style.paddingTop) || 0];
    const width = target.clientWidth - left - (parseFloat(style.paddingRight) || 0);
    const height = target.clientHeight - top - (parseFloat(style.paddingBottom) || 0);
    const state = `${width}x${height}`;
    if (state === last) return null;
    const content = [{ inlineSize: width, blockSize: height }];
    const entry = {
      target,
      contentRect: new DOMRect(left, top, width, height),
      contentBoxSize: content,
      devicePixelContentBoxSize: content,
      borderBoxSize: [{ inlineSize: target.offsetWidth, blockSize: target.offsetHeight }],
    };
    return { state, entry };
  }
};

function notifyObservers() {
  for (const deliver of [...observers].map((observer) => observer.poll())) if (deliver) attempt(deliver);
}
