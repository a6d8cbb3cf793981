// Looking ahead from what the player has seen: is the win certain, or does nothing help any more?

/** @import { Game } from "./game.js" */
/** @import { Position } from "./position.js" */

import { UNKNOWN } from "./cards.js";
import {
  cardMoves,
  cardsFaceDown,
  isLegal,
  kindOf,
  movesFrom,
  moveText,
  play,
} from "./position.js";

const POSITIONS_IN_SIGHT = 400;

/** @param {Position} position */
const allKnown = ({ piles, stock }) =>
  ![...stock, ...Object.values(piles).flat()].includes(UNKNOWN);

/**
 * The positions that drawing alone leads to, each with the move that gets there. Where redeals are
 * unlimited, that is the rest of this pass and all of the next.
 * @param {Game} game
 * @param {Position} start
 */
export function* draws(game, start) {
  let [position, redealt] = [start, false];
  while (position.stock.length || (!redealt && isLegal(game, position, "redeal"))) {
    const move = position.stock.length ? "draw" : "redeal";
    redealt ||= move === "redeal";
    position = play(game, position, move);
    yield { move, position };
  }
}

/**
 * The line that a simple habit gives, if every card is known and it wins. Otherwise none.
 * @param {Game} game
 * @param {Position} start
 * @param {(position: Position) => string[]} habit The next moves, which must gain something.
 */
export function winByHabit(game, start, habit) {
  if (cardsFaceDown(start) || !allKnown(start)) return [];
  const line = [];
  let position = start;
  for (let moves = habit(position); moves.length; moves = habit(position)) {
    line.push(...moves);
    for (const move of moves) position = play(game, position, move);
  }
  return position.score === game.cards ? line : [];
}

/**
 * Whether the stock has nothing more to give, and no short line frees a card or raises the score.
 * `way_on` in the Python package is the same search.
 * @param {Game} game
 * @param {Position} start
 */
export function isSpent(game, start) {
  if (start.stock.length && start.redeals >= 0) return false;
  if (start.score === game.cards || !allKnown(start)) return false;
  /** @param {Position} position */
  const buried = (position) =>
    Object.entries(position.piles)
      .filter(([pile]) => ["waste", "reserve"].includes(kindOf(pile)))
      .reduce((sum, [, cards]) => sum + cards.length, cardsFaceDown(position));
  /** @param {Position} position Piles of one kind are interchangeable. */
  const key = ({ piles, hidden }) =>
    String(
      Object.entries(piles)
        .map(([pile, cards]) => `${kindOf(pile)}${hidden[pile]?.length}${cards}`)
        .sort(),
    );
  const wastes = [...draws(game, start)].map(({ position }) => position.piles.w.slice(-1));
  const seen = new Set([key(start)]);
  const frontier = [start];
  for (const position of frontier) {
    for (const w of wastes) {
      const drawn = { ...position, piles: { ...position.piles, w } };
      if (movesFrom(game, drawn, "w").length) return false;
    }
    for (const move of cardMoves(game, position).map(moveText).sort()) {
      const next = play(game, position, move);
      if (next.score > start.score || buried(next) < buried(start)) return false;
      if (seen.size < POSITIONS_IN_SIGHT && !seen.has(key(next))) {
        seen.add(key(next));
        frontier.push(next);
      }
    }
  }
  return true;
}
