// A reader with time to spare. It stands in for the fast settling script, after the same fixed date and seed.

const time = {
  get elapsed() {
    return new Event("now").timeStamp;
  },
};
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const frame = () => new Promise(requestAnimationFrame);

async function scrollThrough(scroller) {
  for (let top = 0; top < scroller.scrollHeight - scroller.clientHeight; ) {
    scroller.scrollTo({ top: (top += scroller.clientHeight / 2), behavior: "instant" });
    await frame();
    await sleep(150);
  }
  await sleep(300);
  scroller.scrollTo({ top: 0, behavior: "instant" });
}

window.__dcbSettle = async () => {
  await sleep(5000);
  const inner = [...document.querySelectorAll("body *")].filter(
    (element) => element.scrollHeight > element.clientHeight + 8 && element.clientHeight > 40 && /auto|scroll/.test(getComputedStyle(element).overflowY),
  );
  for (const scroller of [...inner, document.scrollingElement]) await scrollThrough(scroller);
  await sleep(5000);
  await frame();
  // What never ends has no right moment, so both captures drop it.
  for (const animation of document.getAnimations()) if (animation.effect.getComputedTiming().endTime === Infinity) animation.cancel();
};
