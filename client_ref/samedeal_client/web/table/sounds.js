// The table's quiet sounds. They are made on the spot, so there is nothing to download.

import { recall } from "../net/saved.js";

/** @typedef {[hertz: number, startS: number, lengthS: number, volume: number]} Note */

/** @satisfies {Record<string, Note[]>} */
const SOUNDS = {
  draw: [[240, 0, 0.04, 0.05]],
  move: [[180, 0, 0.06, 0.08]],
  score: [[784, 0, 0.14, 0.04]],
  refuse: [[110, 0, 0.12, 0.08]],
  tick: [[988, 0, 0.07, 0.06]],
  start: [
    [660, 0, 0.3, 0.12],
    [880, 0.15, 0.55, 0.12],
  ],
  win: [
    [523, 0, 0.3, 0.07],
    [659, 0.11, 0.3, 0.07],
    [784, 0.22, 0.3, 0.07],
    [1047, 0.33, 0.7, 0.07],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

/**
 * Play a sound, unless they are switched off. A browser allows none before the first tap or key.
 * @param {keyof typeof SOUNDS} name
 */
export function sound(name) {
  if (recall("sound") === "off" || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [frequency, startS, lengthS, volume] of SOUNDS[name]) {
    const [start, end] = [audio.currentTime + startS, audio.currentTime + startS + lengthS];
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const loudness = new GainNode(audio, { gain: volume });
    loudness.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(loudness).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}

/**
 * The sound of a gesture's moves.
 * @param {string[]} moves
 * @param {boolean} scored
 */
export function soundMoves([move], scored) {
  if (!move) sound("refuse");
  else if (scored) sound("score");
  else sound(move.includes("-") ? "move" : "draw");
}
