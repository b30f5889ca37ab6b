// Finishes or removes the page's animations, so that it is measured in its final state.

const opacityOf = (element, pseudo) => Number(getComputedStyle(element, pseudo).opacity);
const allAnimations = () => roots.flatMap((root) => root.getAnimations());
const isEndless = (animation) => animation.effect.getComputedTiming().endTime === Infinity;
const followsScroll = (animation) => !(animation.timeline instanceof DocumentTimeline);

// End events wait for a frame, so they are sent here, and the browser's late copies are dropped.
const announced = new WeakMap();
const endOf = (source) => `${source.animationName ?? source.transitionProperty ?? source.propertyName}`;
for (const type of ["animationend", "transitionend"]) {
  addEventListener(type, (event) => event.isTrusted && announced.get(event.target)?.has(endOf(event)) && event.stopImmediatePropagation(), true);
}

function announceEnd(animation) {
  const { target, pseudoElement } = animation.effect;
  const name = endOf(animation);
  const options = { bubbles: true, animationName: name, propertyName: name, pseudoElement: pseudoElement ?? "" };
  announced.set(target, (announced.get(target) ?? new Set()).add(name));
  if (animation instanceof CSSAnimation) target.dispatchEvent(new AnimationEvent("animationend", options));
  else if (animation instanceof CSSTransition) target.dispatchEvent(new TransitionEvent("transitionend", options));
  else animation.onfinish?.(new AnimationPlaybackEvent("finish"));
  animation.onfinish = null;
}

function finishAnimations() {
  const ending = allAnimations().filter(
    (animation) => animation.playState === "running" && animation.playbackRate && !followsScroll(animation) && !isEndless(animation),
  );
  for (const animation of ending) animation.finish();
  for (const animation of ending) attempt(() => announceEnd(animation));
  return ending.length;
}

// An animation that never ends, or follows the scroll, is dropped, unless it is all that shows its element.
function stopEndlessAnimations() {
  const stopped = allAnimations()
    .filter((animation) => followsScroll(animation) || isEndless(animation))
    .map((animation) => ({ animation, effect: animation.effect, frames: animation.effect.getKeyframes(), scrolls: followsScroll(animation) }));
  for (const { animation } of stopped) animation.cancel();
  const unseen = stopped.filter(({ effect }) => opacityOf(effect.target, effect.pseudoElement) === 0);
  for (const { animation, effect, frames, scrolls } of unseen) {
    if (scrolls) {
      effect.target.animate(frames, { fill: "forwards", pseudoElement: effect.pseudoElement });
    } else {
      animation.pause();
      animation.currentTime = 0.15 * effect.getComputedTiming().duration;
    }
  }
  for (const svg of document.querySelectorAll("svg:has(animate, animateTransform, animateMotion, set)")) {
    svg.pauseAnimations();
    svg.setCurrentTime(60);
  }
}
