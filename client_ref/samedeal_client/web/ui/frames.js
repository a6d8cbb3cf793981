// Drawing what changes faster than a page can draw it, such as sixteen boards on a projector.

import { Emitter } from "../net/emitter.js";

/** A frame that takes longer than this to come means that the page is behind. */
const LATE_MS = 50;
const CATCHING_UP_MS = 5000;

/**
 * Emits at most once a frame after `changes` has, with whether the page is behind.
 * @param {Emitter} changes
 * @param {AbortSignal} until
 */
export function onceAFrame(changes, until) {
  /** @type {Emitter<boolean>} */
  const frames = new Emitter();
  let [asked, lateAt] = [false, -Infinity];
  /** @param {() => void} then */
  function nextFrame(then) {
    const askedAt = performance.now();
    requestAnimationFrame(() => {
      if (performance.now() - askedAt > LATE_MS) lateAt = performance.now();
      then();
    });
  }
  changes.on(() => {
    if (asked) return;
    asked = true;
    nextFrame(() => {
      asked = false;
      // Asked for first, so that this frame's own drawing is timed too.
      nextFrame(() => {});
      frames.emit(performance.now() - lateAt < CATCHING_UP_MS);
    });
  }, until);
  return frames;
}
