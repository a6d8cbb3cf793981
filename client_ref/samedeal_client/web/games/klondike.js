/** @import { Game, Layout } from "./game.js" */
/** @import { CardMove, Position } from "./position.js" */

import { isRed, rankOf, SUITS, UNKNOWN } from "./cards.js";
import { CARD_HEIGHT, numberedPiles, row } from "./game.js";
import { goingRight } from "./gestures.js";
import { draws, winByHabit } from "./outlook.js";
import {
  cardsFaceDown,
  carry,
  dealFaceDown,
  emptyPiles,
  isFoundation,
  movesFrom,
  moveText,
  STOCK,
  topOf,
} from "./position.js";

const TABLEAU = numberedPiles("t", 7);
const FOUNDATIONS = numberedPiles("f", 4);
const HOME_SUITS = Object.fromEntries(FOUNDATIONS.map((pile, index) => [pile, SUITS[index]]));

/**
 * @param {Position} position
 * @param {CardMove} move
 */
function allows(position, { source, target, count }) {
  const [card, top] = [position.piles[source].slice(-count)[0], topOf(position, target)];
  if (isFoundation(target)) {
    const next = rankOf(card) === position.piles[target].length;
    return count === 1 && next && card[1] === HOME_SUITS[target];
  }
  return top ? rankOf(top) === rankOf(card) + 1 && isRed(top) !== isRed(card) : card[0] === "K";
}

/**
 * Send a single card home, or else move cards to the first pile on their right that takes them.
 * @param {Position} position
 * @param {string} pile
 * @param {number} [index]
 */
function tap(position, pile, index) {
  const { piles, hidden } = position;
  const moves = movesFrom(klondike, position, pile).filter(
    ({ count }) => index === undefined || count === piles[pile].length - index,
  );
  const home = moves.find(({ target }) => isFoundation(target));
  if (home) return [moveText(home)];
  if (TABLEAU.some((name) => topOf(position, name) === UNKNOWN)) return null;
  /** @param {CardMove} move A king that already starts a pile gains nothing from a space. */
  const idle = ({ target, count }) =>
    hidden[pile]?.length === 0 && count === piles[pile].length && !piles[target].length;
  const useful = moves.filter((move) => !idle(move));
  return goingRight(useful, TABLEAU).slice(0, 1).map(moveText);
}

/**
 * The lowest card that can go home, after as many draws as it takes to find one.
 * @param {Game} game
 * @param {Position} start
 */
function nextHome(game, start) {
  /** @param {Position} position */
  const lowest = (position) =>
    ["w", ...TABLEAU]
      .flatMap((pile) => movesFrom(game, position, pile))
      .filter(({ target }) => isFoundation(target))
      .sort((a, b) => position.piles[a.target].length - position.piles[b.target].length)
      .slice(0, 1)
      .map(moveText);
  if (lowest(start).length) return lowest(start);
  const line = [];
  for (const { move, position } of draws(game, start)) {
    line.push(move);
    if (lowest(position).length) return [...line, ...lowest(position)];
  }
  return [];
}

/**
 * @param {number} aspect
 * @returns {Layout}
 */
function wideLayout(aspect) {
  const pitch = Math.min(Math.max((7 * aspect - 1) / 6, 1.1), 1.3);
  const width = 6 * pitch + 1;
  const height = Math.min(Math.max(width / aspect, 7), 9);
  return {
    width,
    height,
    places: {
      [STOCK]: { x: 0, y: 0.35, caption: "Stock" },
      w: { x: pitch, y: 0.35, width: 2 * pitch - 0.25, fan: "trail", caption: "Waste" },
      ...row(FOUNDATIONS, pitch, { x: 3 * pitch, y: 0.35, caption: "Foundations" }),
      ...row(TABLEAU, pitch, { x: 0, y: 2.05, height: height - 2.05, fan: "down" }),
    },
  };
}

/**
 * For a phone: the stock and the waste are larger, and under the thumb.
 * @param {number} aspect
 * @returns {Layout}
 */
function tallLayout(aspect) {
  const [pitch, width] = [1.07, 7.42];
  const height = Math.min(width / aspect, 14);
  const scale = Math.min(Math.max(1 + (height - 10.5) / 6, 1), 1.25);
  const bottom = height - scale * CARD_HEIGHT - 0.1;
  return {
    width,
    height,
    places: {
      ...row(FOUNDATIONS, pitch, { x: 3 * pitch, y: 0.1 }),
      ...row(TABLEAU, pitch, { x: 0, y: 1.68, height: bottom - 2.08, fan: "down" }),
      w: { x: 2, y: bottom, width: width - scale - 2.3, scale, fan: "trail", caption: "Waste" },
      [STOCK]: { x: width - scale, y: bottom, scale, caption: "Stock" },
    },
  };
}

const SHARED_RULES = [
  "Get all 52 cards onto the four foundations, each built up in its suit from ace to king.",
  "The seven piles build down in alternating colours. Tap or drag a face-up card, and those on " +
    "it go too. Only a king starts an empty pile.",
  "A face-down card turns up once it is uncovered. A foundation's top card may come back down.",
];

/** @type {Game} */
export const klondike = {
  id: "klondike",
  name: "Klondike",
  family: "Klondike",
  variant: "Draw 1",
  tagline: "The classic. One deck, ten minutes.",
  gist: "Build down in alternating colours, and send each suit home from its ace.",
  rules: [...SHARED_RULES, "Tap the stock to draw one card. Go through it as often as you like."],
  emblem: ["KS", "QH", "JC"],
  cards: 52,
  suits: SUITS,
  homeSuits: HOME_SUITS,
  keys: { d: STOCK, w: "w", ...Object.fromEntries(TABLEAU.map((t) => [t[1], t])) },
  keysHelp: "D draws, W plays the waste, and 1 to 7 a pile.",

  deal(deck) {
    const sizes = Object.fromEntries(TABLEAU.map((pile, index) => [pile, index + 1]));
    const dealt = dealFaceDown(deck, sizes);
    const piles = { w: [], ...dealt.piles, ...emptyPiles(FOUNDATIONS) };
    return { ...dealt, piles, redeals: -1, base: null, score: 0 };
  },

  movable: ({ piles }, pile) => (TABLEAU.includes(pile) ? piles[pile].length : 1),
  allows,
  tap,

  finish(position) {
    // With nothing face down, drawing one at a time always wins: first see the rest of the stock.
    const unseen = !cardsFaceDown(position) && position.stock.includes(UNKNOWN);
    if (unseen) return position.stock.map(() => "draw");
    return winByHabit(klondike, position, (next) => nextHome(klondike, next));
  },

  stockNote: () => "",
  layout: (aspect) => (aspect < 0.85 ? tallLayout(aspect) : wideLayout(aspect)),
};

/** @type {Game} */
export const klondike3 = {
  ...klondike,
  id: "klondike_3",
  name: "Klondike, draw 3",
  variant: "Draw 3",
  tagline: "The classic, three cards at a time. Harder.",
  gist: "Build down in alternating colours, and send each suit home. Each draw turns three cards.",
  rules: [
    ...SHARED_RULES,
    "Tap the stock to draw three cards, of which the top one plays. Go through it as often as " +
      "you like.",
  ],
  draw: (position) => position.stock.slice(-3).reduce((next) => carry(next, STOCK, "w"), position),
  finish: (position) => winByHabit(klondike3, position, (next) => nextHome(klondike3, next)),
};
