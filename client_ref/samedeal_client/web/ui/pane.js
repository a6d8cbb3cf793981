// Someone's board with their name over it, for watching and for replays.

/** @import { Game } from "../games/game.js" */
/** @import { Position } from "../games/position.js" */
/** @import { Content } from "./dom.js" */

import { Board } from "../board/board.js";
import { h, setText } from "./dom.js";

const SMALLEST_CARD = 36;
/** A board that changes more often than this skips its animations. */
const HURRIED_MS = 150;

/**
 * Room for boards: as many abreast as leave the game's cards legible.
 * @param {Game} game
 * @param {HTMLElement[]} elements
 */
export function abreast(game, elements) {
  const row = h("div", "panes", elements);
  row.style.setProperty("--least", `${game.layout(0).width * SMALLEST_CARD}px`);
  return row;
}

/**
 * @param {Game} game
 * @param {{title: Content, label: string, colour: string, until: AbortSignal, still?: boolean}} options
 */
export function pane(game, { title, label, colour, until, still }) {
  const board = new Board(game, { label, until });
  const [note, score] = [h("span", "muted"), h("b", "score")];
  const element = h(
    "div",
    "pane",
    h("div", "pane-head", h("span", `swatch ${colour}`, title), note, score),
    h("div", "felt", board.element),
  );
  let shownAt = -Infinity;
  /**
   * @param {Position} position
   * @param {string} text
   * @param {boolean} [behind] Whether the page has no time for animations.
   */
  function show(position, text, behind = false) {
    if (position !== board.position) {
      board.show(position, still || behind || performance.now() - shownAt < HURRIED_MS);
      shownAt = performance.now();
    }
    setText(score, String(position.score));
    setText(note, text);
  }
  return { element, show };
}
