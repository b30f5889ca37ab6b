// Tracks the page's network requests, so that measuring waits for them.
// `import()` cannot be wrapped, but the page is served with a report-only content
// security policy that every request breaks, and the browser reports each one as it starts.

const MAX_EARLY_IMAGE_EVENTS = 50;

const reported = [];
const requestedUrls = new Set();
const scriptUrls = new Set();
const blobs = new Map();
const givenAddress = new Set();
const followed = new WeakSet();
const loadingImages = new WeakSet();
let earlyImageEvents = 0;

const reports = new ReportingObserver((records) => noteRequests(records), { types: ["csp-violation"] });
if (isTop) reports.observe();
realListen.call(window, "securitypolicyviolation", (event) => event.disposition === "report" && event.stopImmediatePropagation(), true);

function noteRequests(records = reports.takeRecords()) {
  for (const { body } of records) {
    if (body.disposition !== "report" || body.blockedURL === PROBE_URL) continue;
    reported.push({ url: body.blockedURL, directive: body.effectiveDirective });
    requestedUrls.add(body.blockedURL);
    work.seen ||= /^(script|connect)/.test(body.effectiveDirective);
  }
}

// Makes a request that is waited for in another way.
function unreported(request) {
  noteRequests();
  const result = request();
  reports.takeRecords();
  return result;
}

// A report gives only the scheme of a data or blob address, and no fragment.
const addressOf = (element) => `${element.src || element.href}`.replace(/^(data|blob):.*|#.*/s, "$1");

function noteEnd({ target }) {
  followed.add(target);
  if (target.localName === "script") scriptUrls.add(addressOf(target));
}
for (const type of ["load", "error"]) realListen.call(document, type, noteEnd, true);

function followElement(element) {
  if (followed.has(element)) return;
  noteEnd({ target: element });
  work.seen = true;
  waitFor(eventOf(element, "load", "error"));
}

// Preloading a module that is already on its way joins that request, and runs nothing.
function followModule(url) {
  if (scriptUrls.has(url)) return;
  scriptUrls.add(url);
  const link = document.createElement("link");
  link.setAttribute("rel", "modulepreload");
  link.setAttribute("href", url);
  followed.add(link);
  waitFor(eventOf(link, "load", "error").then(() => link.remove()));
  (document.head ?? document.documentElement).append(link);
}

function followImage(image) {
  // An image in a template does not load.
  if (image.complete || image.ownerDocument !== document || loadingImages.has(image)) return;
  if (image.loading === "lazy") image.loading = "eager";
  // The window's load event waits for an image, and a page may rely on the image's event coming first.
  if (document.readyState !== "complete" && earlyImageEvents++ < MAX_EARLY_IMAGE_EVENTS) return;
  loadingImages.add(image);
  let outcome;
  const ended = new Promise((resolve) => {
    const intercept = (event) => {
      event.stopImmediatePropagation();
      resolve((outcome = event.type));
    };
    for (const type of ["load", "error"]) realListen.call(image, type, (event) => outcome || intercept(event), true);
  });
  const deliver = () => {
    loadingImages.delete(image);
    if (outcome) image.dispatchEvent(new Event(outcome));
  };
  hold(deliver, ended, PRICE.request);
}

const allMatching = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

function followRequests() {
  // A request that repeats an earlier one is not reported again.
  for (const element of givenAddress) {
    if (!element.isConnected) continue;
    givenAddress.delete(element);
    if (requestedUrls.has(addressOf(element)) && (element.src || /stylesheet|preload/.test(element.rel))) followElement(element);
  }
  if (requestedUrls.has("blob")) for (const [url, blob] of blobs) if (/script/.test(blob.type)) followModule(url);
  const requests = reported.splice(0);
  if (!requests.length) return;
  const elements = allMatching("script[src], link[rel~=stylesheet], link[rel~=preload], link[rel~=modulepreload]");
  let needsProbe = false;
  for (const { url, directive } of requests) {
    const owners = elements.filter((element) => addressOf(element) === url);
    owners.forEach(followElement);
    if (directive.startsWith("script") && url.startsWith("http")) followModule(url);
    // Such as a JSON module or an @import.
    else if (!owners.length && /^(script|style|connect)/.test(directive)) needsProbe = true;
  }
  if (requests.some(({ directive }) => directive === "img-src")) allMatching("img").forEach(followImage);
  // The second probe gives the body of that answer time to follow its headers.
  if (needsProbe) waitFor(probe().then(probe));
}

function afterSetting({ prototype }, name, notice) {
  const { set } = Object.getOwnPropertyDescriptor(prototype, name);
  if (!isTop) return;
  Object.defineProperty(prototype, name, {
    set(value) {
      set.call(this, value);
      notice(this);
    },
  });
  wrap(prototype, "setAttribute", function (setAttribute, attribute, value) {
    setAttribute(attribute, value);
    if (attribute === name) notice(this);
  });
}
for (const name of ["src", "srcset"]) {
  afterSetting(HTMLImageElement, name, (image) => {
    // One that the browser already has is complete at once, and its load event is a task away.
    work.seen = true;
    followImage(image);
  });
}
afterSetting(HTMLScriptElement, "src", (script) => givenAddress.add(script));
afterSetting(HTMLLinkElement, "href", (link) => givenAddress.add(link));

wrap(URL, "createObjectURL", (create, blob) => {
  const url = create(blob);
  blobs.set(url, blob);
  return url;
});

// A response is delivered with its whole body at hand, so reading it as a stream waits for nothing.
const realArrayBuffer = Response.prototype.arrayBuffer;
const withBody = (response) => realArrayBuffer.call(response.clone()).then(() => response, () => response);
wrap(window, "fetch", (_, ...args) => inTurn(unreported(() => realFetch(...args)).then(withBody), PRICE.request));
for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
  wrap(Response.prototype, name, function (read) {
    // One that the page made may be fed by timers, which cannot run while it is waited for.
    return this.url ? inTurn(read()) : read();
  });
}

const XHR_EVENTS = ["readystatechange", "progress", "load", "error", "loadend"];
const synchronous = new WeakSet();
wrap(XMLHttpRequest.prototype, "open", function (open, ...args) {
  if (args.length > 2 && !args[2]) synchronous.add(this);
  return open(...args);
});
wrap(XMLHttpRequest.prototype, "send", function (send, body) {
  unreported(() => send(body));
  if (synchronous.has(this)) return;
  const events = [];
  const ended = eventOf(this, "loadend");
  let isHeld = true;
  const intercept = (event) => {
    if (!isHeld || !event.isTrusted) return;
    event.stopImmediatePropagation();
    if (this.readyState === XMLHttpRequest.DONE) events.push(event);
  };
  for (const type of XHR_EVENTS) realListen.call(this, type, intercept, true);
  const deliver = () => {
    isHeld = false;
    for (const event of events) this.dispatchEvent(new ProgressEvent(event.type, event));
  };
  hold(deliver, ended, PRICE.request);
});

// Decoding and storage, which other threads and processes do.
for (const [owner, names] of [
  [window, "createImageBitmap"],
  [HTMLImageElement.prototype, "decode"],
  [Blob.prototype, "text arrayBuffer bytes"],
  [FontFace.prototype, "load"],
  [document.fonts, "load"],
  [WebAssembly, "compile instantiate compileStreaming instantiateStreaming"],
  [window.SubtleCrypto?.prototype, "digest generateKey importKey exportKey wrapKey unwrapKey deriveKey deriveBits encrypt decrypt sign verify"],
  [OffscreenCanvas.prototype, "convertToBlob"],
  [BaseAudioContext.prototype, "decodeAudioData"],
  [window.CacheStorage?.prototype, "open has keys match delete"],
  [window.Cache?.prototype, "put keys match matchAll delete"],
  [window.StorageManager?.prototype, "estimate persist persisted"],
  [Permissions.prototype, "query"],
]) {
  for (const name of names.split(" ")) wrap(owner, name, (call, ...args) => inTurn(call(...args)));
}
for (const [owner, names, ends] of [
  [IDBFactory, "open deleteDatabase", ["success", "error", "blocked"]],
  [IDBDatabase, "transaction", ["complete", "abort"]],
  [FileReader, "readAsText readAsDataURL readAsArrayBuffer readAsBinaryString", ["loadend"]],
]) {
  for (const name of names.split(" ")) {
    wrap(owner.prototype, name, function (call, ...args) {
      const result = call(...args);
      work.seen = true;
      waitFor(eventOf(result ?? this, ...ends));
      return result;
    });
  }
}
