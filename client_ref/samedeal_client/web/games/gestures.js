// What the player's taps, drags and keys mean as moves. A gesture carries out a choice, and never
// searches for a better one.

/** @import { Game } from "./game.js" */
/** @import { CardMove, Position } from "./position.js" */

import { UNKNOWN } from "./cards.js";
import { isLegal, mayMove, movable, movesFrom, moveText, STOCK, topOf } from "./position.js";

/**
 * The card that the player pointed at, and its place in its pile from the bottom.
 * @typedef {{card: string, index: number}} Named
 */

/**
 * A tap or a carry takes the named card with those on it. Without one, it is for the whole pile.
 * @typedef {{kind: "tap", pile: string, named?: Named}
 *   | {kind: "carry", pile: string, target: string, named?: Named}
 *   | {kind: "finish"}
 *   | {kind: "undo"}} Gesture
 */

/**
 * The index of the deepest card of a pile that can be taken hold of.
 * @param {Game} game
 * @param {Position} position
 * @param {string} pile
 */
export const deepestGrip = (game, position, pile) =>
  game.chains?.includes(pile) ? 0 : position.piles[pile].length - movable(game, position, pile);

/**
 * The piles that are known to take the card at `index` with those on it, or any card of the pile.
 * @param {Game} game
 * @param {Position} position
 * @param {string} pile
 * @param {number} [index]
 */
export function targetsOf(game, position, pile, index) {
  const anyCount = index === undefined || game.chains?.includes(pile);
  const targets = movesFrom(game, position, pile)
    .filter(({ count }) => anyCount || count === position.piles[pile].length - index)
    .map(({ target }) => target);
  return [...new Set(targets)];
}

/**
 * Order moves by their targets: from the pile after the source, going right and then round.
 * @param {CardMove[]} moves
 * @param {string[]} tableau
 */
export function goingRight(moves, tableau) {
  /** @param {CardMove} move */
  const distance = ({ source, target }) =>
    (tableau.indexOf(target) - tableau.indexOf(source) - 1 + tableau.length) % tableau.length;
  return [...moves].sort((a, b) => b.count - a.count || distance(a) - distance(b));
}

/**
 * The player chose the two piles, so a grip one card off still moves the run that fits.
 * @param {Game} game
 * @param {Position} position
 * @param {string} source
 * @param {string} chosen
 * @param {number} [index]
 */
function carried(game, position, source, chosen, index) {
  const [top, homes] = [topOf(position, source), game.homeSuits ?? {}];
  if (!top) return [];
  // Foundations that each have a suit count as one target.
  const home = chosen in homes && Object.keys(homes).find((pile) => homes[pile] === top[1]);
  const target = home || chosen;
  const fits = mayMove(game, position, { source, target, count: 1 });
  if (fits === null) return null;
  const count = index === undefined ? undefined : position.piles[source].length - index;
  if (game.chains?.includes(source)) {
    return fits && count ? Array(count).fill(`${source}-${target}`) : [];
  }
  if (home && count && count > 1) return [];
  const moves = movesFrom(game, position, source).filter((move) => move.target === target);
  const move = moves.find((each) => each.count === count) ?? moves[0];
  return move ? [moveText(move)] : [];
}

/**
 * The moves that a gesture means: none if the rules refuse it, null if it is too soon to say.
 * @param {Game} game
 * @param {Position} position
 * @param {Exclude<Gesture, {kind: "undo"}>} gesture
 * @returns {string[] | null}
 */
export function movesFor(game, position, gesture) {
  if (gesture.kind === "finish") return game.finish(position);
  const { pile, named } = gesture;
  if (pile === STOCK) {
    if (isLegal(game, position, "draw") === null) return null;
    return ["draw", "redeal"].filter((move) => isLegal(game, position, move));
  }
  if (topOf(position, pile) === UNKNOWN) return null;
  if (named) {
    const there = position.piles[pile][named.index];
    if (!there || ![UNKNOWN, there].includes(named.card)) return [];
    if (named.index < deepestGrip(game, position, pile)) return [];
  }
  if (gesture.kind === "tap") return game.tap(position, pile, named?.index);
  return carried(game, position, pile, gesture.target, named?.index);
}
