// Mouse, pen and touch: a tap plays the obvious move, and a drag chooses one.

/** @import { Gesture } from "../net/run.js" */
/** @import { Board } from "./board.js" */
/** @import { Point } from "./geometry.js" */

import { isLegal, STOCK, targetsOf, topOf } from "../games/position.js";

/** A hurried tap slips a little, and is still a tap. */
const SLIP_PX = 7;
const HURRIED_MS = 250;

/**
 * @typedef {object} Press
 * @property {string} pile
 * @property {string | undefined} card The pile's top when it was pressed.
 * @property {number} count The cards that a drag takes.
 * @property {Point} from
 * @property {number} at
 */

/** @param {Event} event */
export const pileOf = ({ target }) =>
  target instanceof Element ? target.closest(".pile")?.getAttribute("data-pile") : null;

/**
 * @param {Board} board
 * @param {(gesture: Gesture) => void} play
 */
export function playByPointer(board, play) {
  const { element, game } = board;
  /** @type {Map<number, Press>} Two thumbs may be down at once. */
  const presses = new Map();
  /** @type {Press | null} */
  let dragged = null;

  /** @param {PointerEvent} event */
  function pointOf({ clientX, clientY }) {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {string} pile */
  const spotsOf = (pile) => board.geometry.spots(pile, board.position?.piles[pile]?.length ?? 0);

  /**
   * The pile that dragged cards are over, preferring one that may take them.
   * @param {Press} press
   * @param {Point} by
   */
  function landing({ pile, count }, by) {
    const { position, geometry } = board;
    const spot = spotsOf(pile).at(-count);
    if (!position || !spot) return undefined;
    const point = { x: spot.x + by.x, y: spot.y + by.y };
    /** @param {string} name */
    const overlap = (name) => geometry.overlap(point, geometry.cardIn(pile), name);
    const covered = [...board.piles.keys()]
      .filter((name) => overlap(name) > geometry.card ** 2 / 5)
      .sort((a, b) => overlap(b) - overlap(a));
    if (covered[0] === pile) return pile;
    return covered.find((name) => isLegal(game, position, `${pile}-${name}`)) ?? covered[0];
  }

  /**
   * @param {Press} press
   * @param {PointerEvent} event
   */
  function travel({ from }, event) {
    const { x, y } = pointOf(event);
    return { x: x - from.x, y: y - from.y };
  }

  function letGo() {
    dragged = null;
    board.mark("target", []);
    board.release();
  }

  element.addEventListener("pointerdown", (event) => {
    const pile = pileOf(event);
    if (!pile || event.button !== 0 || !board.position) return;
    const from = pointOf(event);
    const above = game.slides(pile) ? spotsOf(pile).filter(({ x }) => x > from.x).length : 0;
    const count = Math.min(above + 1, spotsOf(pile).length);
    const card = topOf(board.position, pile);
    presses.set(event.pointerId, { pile, card, count, from, at: event.timeStamp });
    board.piles.get(pile)?.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press?.card || press.pile === STOCK || !board.position) return;
    const by = travel(press, event);
    if (!dragged && Math.hypot(by.x, by.y) > SLIP_PX) dragged = press;
    if (dragged !== press) return;
    board.mark("target", targetsOf(game, board.position, press.pile));
    board.hold(press.pile, press.count, by);
  });

  element.addEventListener("pointerup", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return;
    presses.delete(event.pointerId);
    const { pile, card, count } = press;
    if (dragged !== press || !card) {
      play({ kind: "tap", pile });
      return;
    }
    const target = landing(press, travel(press, event));
    if (target && target !== pile) play({ kind: "carry", pile, target, card, count });
    else if (target && event.timeStamp - press.at < HURRIED_MS) play({ kind: "tap", pile });
    letGo();
  });

  element.addEventListener("pointercancel", ({ pointerId }) => {
    if (dragged === presses.get(pointerId)) letGo();
    presses.delete(pointerId);
  });
}
