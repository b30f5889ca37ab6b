// A reader with time to spare. It stands in for the fast settling script, after the same fixed date and seed.

const time = { read: () => new Event("now").timeStamp };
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

// Waits for the words to hold still and the animations to end, though not for ever.
async function lull() {
  const moving = () => document.getAnimations().some((animation) => animation.playState === "running" && animation.effect.getComputedTiming().endTime < Infinity);
  for (let tries = 0, still = 0, erased = false; tries < 150 && (still < 5 || erased || moving()); tries++) {
    const before = document.documentElement.textContent.length;
    await sleep(100);
    const growth = document.documentElement.textContent.length - before;
    [still, erased] = growth ? [0, growth < 0] : [still + 1, erased];
  }
}

window.__dcbSettle = async () => {
  await sleep(5000);
  const inner = [...document.querySelectorAll("body *")].filter(
    (element) => element.scrollHeight > element.clientHeight + 8 && element.clientHeight > 40 && /auto|scroll/.test(getComputedStyle(element).overflowY),
  );
  for (const scroller of [...inner, document.scrollingElement]) await scrollThrough(scroller);
  await sleep(5000 + EXTRA_MS);
  await lull();
  await frame();
  // What never ends has no right moment, so both captures drop it.
  for (const animation of document.getAnimations()) if (animation.effect.getComputedTiming().endTime === Infinity) animation.cancel();
  publishLettering();
};
