// Fixes the zoom at which a phone shows the page, and returns how many of the page's pixels then span the screen.
// Left free, the browser's window grows to hold whatever spills sideways, which would hide the spill.

function fixZoom(screenWidth) {
  const MAX_SCREENS_WIDE = 4;
  const root = document.documentElement;
  const page = document.scrollingElement ?? root;
  const layoutWidth = page?.clientWidth;
  if (!layoutWidth) return screenWidth;
  // A page that is laid out for a wider screen is zoomed out until all of it fits.
  const shownWidth = layoutWidth > screenWidth ? Math.min(page.scrollWidth, MAX_SCREENS_WIDE * screenWidth) : layoutWidth;
  const zoom = screenWidth / shownWidth;
  // The event comes with a frame, at no repeatable moment.
  addEventListener("resize", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
  const meta = document.createElement("meta");
  meta.name = "viewport";
  meta.content = `width=${layoutWidth}, initial-scale=${zoom}, minimum-scale=${zoom}, maximum-scale=${zoom}`;
  (document.head ?? root).append(meta);
  // The browser applies it at the next layout.
  const probe = root.appendChild(document.createElement("div"));
  probe.getBoundingClientRect();
  probe.remove();
  return shownWidth;
}
