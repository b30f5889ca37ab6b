// Runs first in the page of a running app, so that its dev server's tools are no part of the design.
(() => {
  document.currentScript.remove();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`nextjs-portal, [data-nextjs-dev-overlay], #__next-build-watcher, #__next-build-indicator,
    astro-dev-toolbar, #nuxt-devtools-container, #__vue-devtools-container__, .tsqd-parent-container,
    .TanStackRouterDevtools { display: none !important }`);
  document.adoptedStyleSheets = [sheet];
  // A hot-reload socket that fails makes its client throw, poll and reload. This one is for ever connecting.
  window.WebSocket = class WebSocket extends EventTarget {
    static CONNECTING = 0;
    static OPEN = 1;
    static CLOSING = 2;
    static CLOSED = 3;
    CONNECTING = 0;
    OPEN = 1;
    readyState = 0;
    send() {}
    close() {}
  };
})();
