// Passing words: shown for a moment, or only spoken by a screen reader. And one sound.

import { h } from "./dom.js";

const SHOWN_MS = 4500;

/**
 * @param {string} region
 * @param {HTMLElement} line
 * @param {number} most
 */
function post(region, line, most) {
  const lines = document.getElementById(region);
  lines?.append(line);
  if (lines && lines.childElementCount > most) lines.firstElementChild?.remove();
  setTimeout(() => line.remove(), SHOWN_MS);
}

/** @param {string} text */
export const announce = (text) => post("announcements", h("p", "", text), 5);

/** @param {string} text */
export const toast = (text) => post("toasts", h("p", "toast", text), 2);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const complain = (error) => post("toasts", h("p", "toast bad", messageOf(error)), 2);

/** Two notes, for a player who waits in another window. A browser may keep them silent. */
export function chime() {
  const audio = new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio), new GainNode(audio)];
  tone.frequency.setValueAtTime(660, 0).setValueAtTime(880, 0.15);
  volume.gain.setValueAtTime(0.15, 0).exponentialRampToValueAtTime(0.001, 0.7);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  setTimeout(() => audio.close(), 1000);
}
