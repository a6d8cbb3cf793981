// What every game shares: positions, the shuffle, and making a move. Positions are never changed.

import { RANKS, SUITS, UNKNOWN } from "./cards.js";
import { sha256 } from "./sha256.js";

/**
 * @typedef {object} Position
 * @property {Record<string, string[]>} piles Each bottom to top.
 * @property {string[]} stock Drawn from its end. In live play it holds `UNKNOWN` cards.
 * @property {number} redeals
 * @property {string | null} base
 * @property {number} score The most cards that the foundations have held.
 */

/**
 * Where a pile lies, in card widths.
 * @typedef {object} Place
 * @property {number} x
 * @property {number} y
 * @property {number} [width]
 * @property {number} [height]
 * @property {"down" | "right" | "trail"} [fan] In a trail the top card keeps the right-hand end.
 * @property {number} [scale] For cards larger than the rest.
 * @property {string} [caption]
 * @property {string} [print] A reminder on the cloth, until cards cover it.
 */

/** @typedef {{width: number, height: number, places: Record<string, Place>}} Layout */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} name
 * @property {string} tagline
 * @property {string} gist Enough to start playing, read in a countdown.
 * @property {string[]} rules
 * @property {string[]} emblem Three cards that suggest how it is played.
 * @property {number} cards
 * @property {Record<string, string>} keys The pile that each key plays.
 * @property {string} keysHelp
 * @property {(deck: string[]) => Position} deal
 * @property {(position: Position, source: string, target: string) => boolean} allows Whether the
 *   top of `source` may go to `target`. Neither top is `UNKNOWN`.
 * @property {(position: Position, source: string) => Position} [refill]
 * @property {(position: Position, pile: string) => string[] | null} tap The obvious moves, or null
 *   if they depend on a card that isn't known yet.
 * @property {(pile: string) => boolean} slides Whether a drag may take a chain of its cards.
 * @property {(aspect: number) => Layout} layout For a space of this width over height.
 */

export const STOCK = "stock";
export const CARD_HEIGHT = 1.4;

/**
 * @param {Position} position
 * @param {string} pile
 */
export const topOf = (position, pile) => position.piles[pile]?.at(-1);

/** @param {string} pile */
export const isFoundation = (pile) => pile[0] === "f";

/** @param {Position} position */
export const cardsHome = (position) =>
  Object.entries(position.piles).reduce(
    (sum, [pile, cards]) => sum + (isFoundation(pile) ? cards.length : 0),
    0,
  );

/** @param {string} pile */
export function pileName(pile) {
  const names = { s: "stock", w: "waste", r: "reserve", t: "pile", f: "foundation" };
  const name = names[/** @type {keyof names} */ (pile[0])];
  return /\d/.test(pile) ? `${name} ${pile.slice(1)}` : name;
}

/**
 * @param {Game} game
 * @param {string} seed
 */
export function shuffle(game, seed) {
  return Array.from({ length: game.cards }, (_, place) => ({
    card: RANKS[place % 13] + SUITS[Math.floor(place / 13) % 4],
    digest: sha256(`deal:${game.id}:${seed}:${place}`),
  }))
    .sort((a, b) => (a.digest < b.digest ? -1 : 1))
    .map(({ card }) => card);
}

/**
 * @param {Game} game
 * @param {string} seed
 */
export const commitment = (game, seed) => sha256(`commit:${game.id}:${seed}`);

/**
 * The position that a frame describes.
 * @param {Omit<Position, "stock"> & {stock: number}} table
 * @returns {Position}
 */
export const fromTable = ({ piles, stock, redeals, base, score }) => ({
  piles,
  stock: Array(stock).fill(UNKNOWN),
  redeals,
  base,
  score,
});

/**
 * Whether a move is legal, or null if that depends on a card that isn't known yet.
 * @param {Game} game
 * @param {Position} position
 * @param {string} move
 */
export function isLegal(game, position, move) {
  const { piles, stock, redeals } = position;
  if (move === "draw") return stock.length > 0;
  if (move === "redeal") return !stock.length && redeals > 0 && piles.w.length > 0;
  const [source, target, extra] = move.split("-");
  if (!Object.hasOwn(piles, source) || !Object.hasOwn(piles, target)) return false;
  if (extra !== undefined || source === target || target === "w") return false;
  if (!piles[source].length || position.score === game.cards) return false;
  if (topOf(position, source) === UNKNOWN || topOf(position, target) === UNKNOWN) return null;
  return game.allows(position, source, target);
}

/**
 * The piles that are known to take the top of `source`.
 * @param {Game} game
 * @param {Position} position
 * @param {string} source
 */
export const targetsOf = (game, position, source) =>
  Object.keys(position.piles).filter((target) => isLegal(game, position, `${source}-${target}`));

/**
 * @param {Game} game
 * @param {Position} position
 */
export const legalMoves = (game, position) => [
  ...["draw", "redeal"].filter((move) => isLegal(game, position, move)),
  ...Object.keys(position.piles).flatMap((source) =>
    targetsOf(game, position, source).map((target) => `${source}-${target}`),
  ),
];

/**
 * Carry one card from a pile, or from `STOCK`, to a pile, whatever the rules say.
 * @param {Position} position
 * @param {string} source
 * @param {string} target
 * @returns {Position}
 */
export function carry(position, source, target) {
  const from = source === STOCK ? position.stock : position.piles[source];
  const piles = { ...position.piles, [target]: [...position.piles[target], ...from.slice(-1)] };
  if (source === STOCK) return { ...position, piles, stock: from.slice(0, -1) };
  return { ...position, piles: { ...piles, [source]: from.slice(0, -1) } };
}

/**
 * The position after a legal move.
 * @param {Game} game
 * @param {Position} position
 * @param {string} move
 * @returns {Position}
 */
export function play(game, position, move) {
  if (move === "draw") return carry(position, STOCK, "w");
  if (move === "redeal") {
    const { piles, redeals } = position;
    const stock = [...piles.w].reverse();
    return { ...position, piles: { ...piles, w: [] }, stock, redeals: redeals - 1 };
  }
  const [source, target] = move.split("-");
  const carried = carry(position, source, target);
  const next = game.refill?.(carried, source) ?? carried;
  return { ...next, score: Math.max(next.score, cardsHome(next)) };
}

const POSITIONS_IN_SIGHT = 400;

/**
 * Whether the stock is used up and no short line frees a card or raises the score.
 * @param {Game} game
 * @param {Position} start
 */
export function isSpent(game, start) {
  if (start.stock.length || isLegal(game, start, "redeal") || start.score === game.cards) {
    return false;
  }
  /** @param {Position} position */
  const buried = ({ piles }) => piles.w.length + (piles.r?.length ?? 0);
  /** @param {Position} position Piles of one kind are interchangeable. */
  const key = ({ piles }) =>
    String(
      Object.entries(piles)
        .map(([pile, cards]) => pile[0] + cards.join(""))
        .sort(),
    );
  const seen = new Set([key(start)]);
  const frontier = [start];
  for (const position of frontier) {
    for (const move of legalMoves(game, position)) {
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
