// What every game shares: positions, and making a move. Positions are never changed.

/** @typedef {import("./game.js").Game} Game */

import { UNKNOWN } from "./cards.js";

/**
 * In live play, the stock and the face-down cards are `UNKNOWN` until they have been seen.
 * @typedef {object} Position
 * @property {Record<string, string[]>} piles The face-up cards of each, bottom to top.
 * @property {Record<string, string[]>} hidden The face-down cards under those, where any were dealt.
 * @property {string[]} stock Drawn from its end.
 * @property {number} redeals Negative if there is no limit.
 * @property {string | null} base
 * @property {number} score The best so far.
 */

/** @typedef {{source: string, target: string, count: number}} CardMove */

export const STOCK = "stock";

/** The kinds of pile, by the letter that starts a pile's id. */
const KINDS = /** @type {const} */ ({
  s: "stock",
  w: "waste",
  r: "reserve",
  t: "tableau",
  f: "foundation",
});

const CARD_MOVE = /^([a-z]\d*)-([a-z]\d*)(?::([2-9]|[1-9]\d+))?$/;

/** @param {string} pile */
export const kindOf = (pile) => KINDS[/** @type {keyof KINDS} */ (pile[0])];

/** @param {string} pile */
export const isFoundation = (pile) => kindOf(pile) === "foundation";

/** @param {string} pile */
export function pileName(pile) {
  const name = kindOf(pile) === "tableau" ? "pile" : kindOf(pile);
  return /\d/.test(pile) ? `${name} ${pile.slice(1)}` : name;
}

/**
 * @param {string} move
 * @returns {CardMove | null} Null for a draw, a redeal, or text that is no move.
 */
export function parseMove(move) {
  const [, source, target, count = 1] = CARD_MOVE.exec(move) ?? [];
  return source ? { source, target, count: Number(count) } : null;
}

/** @param {CardMove} move */
export const moveText = ({ source, target, count }) =>
  `${source}-${target}${count > 1 ? `:${count}` : ""}`;

/**
 * @param {Position} position
 * @param {string} pile
 */
export const topOf = (position, pile) => position.piles[pile]?.at(-1);

/** @param {Position} position */
export const cardsHome = (position) =>
  Object.entries(position.piles).reduce(
    (sum, [pile, cards]) => sum + (isFoundation(pile) ? cards.length : 0),
    0,
  );

/** @param {Position} position */
export const cardsFaceDown = (position) => Object.values(position.hidden).flat().length;

/**
 * What a position would score if it were the best so far.
 * @param {Game} game
 * @param {Position} position
 */
export const worth = (game, position) => (game.worth ?? cardsHome)(position);

/**
 * Deal pile by pile, each with only its top card face up. The rest is the stock.
 * @param {string[]} deck
 * @param {Record<string, number>} sizes
 * @returns {Pick<Position, "piles" | "hidden" | "stock">}
 */
export function dealFaceDown(deck, sizes) {
  const rest = [...deck];
  const dealt = Object.entries(sizes).map(([pile, size]) => ({
    pile,
    cards: rest.splice(0, size),
  }));
  return {
    piles: Object.fromEntries(dealt.map(({ pile, cards }) => [pile, cards.slice(-1)])),
    hidden: Object.fromEntries(dealt.map(({ pile, cards }) => [pile, cards.slice(0, -1)])),
    stock: rest.reverse(),
  };
}

/** @param {string[]} piles */
export const emptyPiles = (piles) =>
  Object.fromEntries(piles.map((pile) => [pile, /** @type {string[]} */ ([])]));

/** @param {Record<string, number> | null} [counts] The face-down cards, as a frame gives them. */
export const unknownCards = (counts) =>
  Object.fromEntries(
    Object.entries(counts ?? {}).map(([pile, count]) => [pile, Array(count).fill(UNKNOWN)]),
  );

/**
 * The position that a frame describes.
 * @param {Omit<Position, "stock" | "hidden"> & {stock: number, hidden?: Record<string, number> | null}} table
 * @returns {Position}
 */
export const fromTable = ({ piles, hidden, stock, redeals, base, score }) => ({
  piles,
  hidden: unknownCards(hidden),
  stock: Array(stock).fill(UNKNOWN),
  redeals,
  base,
  score,
});

/**
 * The table before the deal, with the whole deck on the stock.
 * @param {Game} game
 * @returns {Position}
 */
export function bareTable(game) {
  const stock = Array(game.cards).fill(UNKNOWN);
  const { piles, redeals } = game.deal(stock);
  return {
    piles: emptyPiles(Object.keys(piles)),
    hidden: {},
    stock,
    redeals,
    base: null,
    score: 0,
  };
}

/**
 * How many of a pile's top cards one move may take.
 * @param {Game} game
 * @param {Position} position
 * @param {string} pile
 */
export const movable = (game, position, pile) =>
  Math.min(game.movable?.(position, pile) ?? 1, position.piles[pile].length);

/**
 * Whether cards may move so, or null if that depends on a card that isn't known yet.
 * @param {Game} game
 * @param {Position} position
 * @param {CardMove} move
 */
export function mayMove(game, position, move) {
  const [{ piles }, { source, target, count }] = [position, move];
  if (!Object.hasOwn(piles, source) || !Object.hasOwn(piles, target)) return false;
  if (source === target || kindOf(target) === "waste" || position.score === game.cards)
    return false;
  if (count > movable(game, position, source)) return false;
  if (topOf(position, source) === UNKNOWN || topOf(position, target) === UNKNOWN) return null;
  return game.allows(position, move);
}

/**
 * Whether a move is legal, or null if that depends on a card that isn't known yet.
 * @param {Game} game
 * @param {Position} position
 * @param {string} move
 */
export function isLegal(game, position, move) {
  const { piles, stock, redeals } = position;
  if (move === "draw") return stock.length > 0 && (game.mayDraw ? game.mayDraw(position) : true);
  if (move === "redeal") return !stock.length && redeals !== 0 && piles.w.length > 0;
  const parsed = parseMove(move);
  return !!parsed && mayMove(game, position, parsed);
}

/**
 * The moves from a pile that are known to be legal, those of the most cards first.
 * @param {Game} game
 * @param {Position} position
 * @param {string} source
 */
export function movesFrom(game, position, source) {
  /** @type {CardMove[]} */
  const moves = [];
  for (let count = movable(game, position, source); count > 0; count--) {
    moves.push(...Object.keys(position.piles).map((target) => ({ source, target, count })));
  }
  return moves.filter((move) => mayMove(game, position, move));
}

/**
 * @param {Game} game
 * @param {Position} position
 */
export const cardMoves = (game, position) =>
  Object.keys(position.piles).flatMap((source) => movesFrom(game, position, source));

/**
 * @param {Game} game
 * @param {Position} position
 */
export const legalMoves = (game, position) => [
  ...["draw", "redeal"].filter((move) => isLegal(game, position, move)),
  ...cardMoves(game, position).map(moveText),
];

/**
 * Carry cards from a pile, or from `STOCK`, to a pile, whatever the rules say. A face-down card
 * that is uncovered turns up.
 * @param {Position} position
 * @param {string} source
 * @param {string} target
 * @returns {Position}
 */
export function carry(position, source, target, count = 1) {
  const from = source === STOCK ? position.stock : position.piles[source];
  const piles = { ...position.piles, [target]: [...position.piles[target], ...from.slice(-count)] };
  const [left, under] = [from.slice(0, -count), position.hidden[source]];
  if (source === STOCK) return { ...position, piles, stock: left };
  if (left.length || !under) return { ...position, piles: { ...piles, [source]: left } };
  const hidden = { ...position.hidden, [source]: under.slice(0, -1) };
  return { ...position, piles: { ...piles, [source]: under.slice(-1) }, hidden };
}

/**
 * @param {Position} position
 * @returns {Position}
 */
function redeal(position) {
  const { piles, redeals } = position;
  const stock = [...piles.w].reverse();
  return { ...position, piles: { ...piles, w: [] }, stock, redeals: Math.max(redeals - 1, -1) };
}

/**
 * The position after a legal move.
 * @param {Game} game
 * @param {Position} position
 * @param {string} move
 * @returns {Position}
 */
export function play(game, position, move) {
  if (move === "redeal") return redeal(position);
  const parsed = parseMove(move);
  let next;
  if (parsed) {
    const carried = carry(position, parsed.source, parsed.target, parsed.count);
    next = game.afterMove?.(carried, parsed.source) ?? carried;
  } else next = game.draw?.(position) ?? carry(position, STOCK, "w");
  return { ...next, score: Math.max(next.score, worth(game, next)) };
}

/**
 * @param {Game} game
 * @param {Position} position
 * @param {string[]} moves
 */
export const playAll = (game, position, moves) =>
  moves.reduce((before, move) => play(game, before, move), position);
