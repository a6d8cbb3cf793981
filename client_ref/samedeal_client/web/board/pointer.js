// Mouse, pen and touch: a tap plays the obvious move, and a drag chooses one.

/** @import { Gesture, Named } from "../games/gestures.js" */
/** @import { Board } from "./board.js" */
/** @import { Point } from "./geometry.js" */

import { CARD_HEIGHT } from "../games/game.js";
import { deepestGrip, movesFor, targetsOf } from "../games/gestures.js";
import { STOCK } from "../games/position.js";

/** A hurried tap slips a little, and is still a tap. */
const SLIP_PX = 7;
const HURRIED_MS = 250;

/**
 * @typedef {object} Press
 * @property {string} pile
 * @property {Named | undefined} grip The deepest card that a drag takes.
 * @property {Gesture} tap What it means if it is no drag.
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

  /**
   * What pressing a pile takes hold of: the card under the pointer, or the nearest that can move.
   * @param {string} pile
   * @param {Point} point
   * @returns {Pick<Press, "grip" | "tap">}
   */
  function grasp(pile, { x, y }) {
    const [{ position, geometry }, spots] = [board, board.spots(pile)];
    if (!position || pile === STOCK || !spots.length) {
      return { grip: undefined, tap: { kind: "tap", pile } };
    }
    const [top, column] = [spots.length - 1, geometry.places[pile].fan === "down"];
    const above = spots.filter((spot) => (column ? spot.y > y : spot.x > x)).length;
    const deepest = deepestGrip(game, position, pile);
    const index = Math.min(Math.max(top - above, deepest), top);
    const grip = { index, card: position.piles[pile][index] };
    // A pile that gives only its top card names none, so that hurried taps each play the next.
    const names = game.chains?.includes(pile) || deepest < top;
    const belowCards = column && y > spots[top].y + geometry.card * CARD_HEIGHT;
    return { grip, tap: { kind: "tap", pile, named: names && !belowCards ? grip : undefined } };
  }

  /**
   * The pile that dragged cards are over, preferring one that may take them.
   * @param {Press} press
   * @param {Point} by
   */
  function landing({ pile, grip }, by) {
    const { position, geometry } = board;
    const spot = grip && board.spots(pile)[grip.index];
    if (!position || !spot) return undefined;
    const point = { x: spot.x + by.x, y: spot.y + by.y };
    /** @param {string} name */
    const overlap = (name) => geometry.overlap(point, geometry.cardIn(pile), name);
    const covered = [...board.piles.keys()]
      .filter((name) => overlap(name) > geometry.card ** 2 / 5)
      .sort((a, b) => overlap(b) - overlap(a));
    if (covered[0] === pile) return pile;
    /** @param {string} target */
    const takes = (target) =>
      movesFor(game, position, { kind: "carry", pile, target, named: grip })?.length;
    return covered.find(takes) ?? covered[0];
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
    presses.set(event.pointerId, { pile, ...grasp(pile, from), from, at: event.timeStamp });
    board.piles.get(pile)?.element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press?.grip || !board.position) return;
    const by = travel(press, event);
    if (!dragged && Math.hypot(by.x, by.y) > SLIP_PX) dragged = press;
    if (dragged !== press) return;
    board.mark("target", targetsOf(game, board.position, press.pile, press.grip.index));
    board.hold(press.pile, press.grip.index, by);
  });

  element.addEventListener("pointerup", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return;
    presses.delete(event.pointerId);
    const { pile, grip, tap } = press;
    if (dragged !== press) {
      play(tap);
      return;
    }
    const target = landing(press, travel(press, event));
    if (target && target !== pile) play({ kind: "carry", pile, target, named: grip });
    else if (target && event.timeStamp - press.at < HURRIED_MS) play(tap);
    letGo();
  });

  element.addEventListener("pointercancel", ({ pointerId }) => {
    if (dragged === presses.get(pointerId)) letGo();
    presses.delete(pointerId);
  });
}
