/** @import { Game, Layout } from "./game.js" */
/** @import { CardMove, Position } from "./position.js" */

import { RANKS, rankOf, UNKNOWN } from "./cards.js";
import { CARD_HEIGHT, numberedPiles, row } from "./game.js";
import { goingRight } from "./gestures.js";
import { winByHabit } from "./outlook.js";
import {
  cardsFaceDown,
  cardsHome,
  carry,
  dealFaceDown,
  emptyPiles,
  movesFrom,
  moveText,
  STOCK,
  topOf,
} from "./position.js";

const TABLEAU = numberedPiles("t", 10);
const FOUNDATIONS = numberedPiles("f", 8);

/**
 * Whether a card continues a run of one suit.
 * @param {string} card
 * @param {string | undefined} under
 */
const continues = (card, under) => under?.[1] === card[1] && rankOf(under) === rankOf(card) + 1;

/** @param {string[]} cards How many on top of them are a run of one suit. */
function runLength(cards) {
  let start = Math.max(cards.length - 1, 0);
  while (start > 0 && continues(cards[start], cards[start - 1])) start--;
  return cards.length - start;
}

/** @param {Position} start Send every complete run home. */
const collect = (start) =>
  TABLEAU.reduce((position, pile) => {
    const home = FOUNDATIONS.find((name) => !position.piles[name].length);
    const complete = home && runLength(position.piles[pile]) === RANKS.length;
    return complete ? carry(position, pile, home, RANKS.length) : position;
  }, start);

/** @param {Position} position */
const awaitsCard = (position) => TABLEAU.some((pile) => topOf(position, pile) === UNKNOWN);

/**
 * @param {Position} position
 * @param {CardMove} move
 */
const joinsSuit = (position, { source, target, count }) =>
  continues(position.piles[source].slice(-count)[0], topOf(position, target));

/** @param {Position} position */
function mayDraw(position) {
  // A card that is still being dealt may complete a run, and so empty its pile.
  if (awaitsCard(position)) return null;
  const sizes = TABLEAU.map((pile) => position.piles[pile].length);
  const cards = sizes.reduce((sum, size) => sum + size, cardsFaceDown(position));
  return sizes.every(Boolean) || cards < TABLEAU.length;
}

/**
 * Move cards onto their own suit, or else onto another, or else to a space.
 * @param {Position} position
 * @param {string} pile
 * @param {number} [index]
 */
function tap(position, pile, index) {
  if (awaitsCard(position)) return null;
  const { piles, hidden } = position;
  const named = movesFrom(spider1, position, pile).filter(
    ({ count }) => index === undefined || count === piles[pile].length - index,
  );
  const moves = goingRight(named, TABLEAU).filter(
    ({ target, count }) => piles[target].length || count < piles[pile].length + hidden[pile].length,
  );
  const longest = moves.filter(({ count }) => count === moves[0].count);
  const move =
    longest.find((each) => joinsSuit(position, each)) ??
    longest.find(({ target }) => piles[target].length) ??
    longest[0];
  return move ? [moveText(move)] : [];
}

/** @param {Position} position The first whole run that can go onto its own suit. */
const nextJoin = (position) =>
  TABLEAU.flatMap((pile) => movesFrom(spider1, position, pile))
    .filter(({ source, count }) => count === runLength(position.piles[source]))
    .filter((move) => joinsSuit(position, move))
    .slice(0, 1)
    .map(moveText);

/**
 * The piles need all the height they can get, so the foundations and the stock are small.
 * @param {number} aspect
 * @returns {Layout}
 */
function wideLayout(aspect) {
  const pitch = Math.min(Math.max((8 * aspect - 1) / 9, 1.08), 1.22);
  const [width, scale] = [9 * pitch + 1, 0.7];
  const height = Math.min(Math.max(width / aspect, 8), 12);
  const top = scale * CARD_HEIGHT + 0.58;
  return {
    width,
    height,
    places: {
      ...row(FOUNDATIONS, scale + 0.1, { x: 0, y: 0.1, scale }),
      [STOCK]: { x: width - 0.5 - scale / 2, y: 0.1, scale },
      ...row(TABLEAU, pitch, { x: 0, y: top, height: height - top, fan: "down" }),
    },
  };
}

/**
 * For a phone: the stock is under the thumb, with a gap that keeps it from the piles' taps.
 * @param {number} aspect
 * @returns {Layout}
 */
function tallLayout(aspect) {
  const [pitch, width, scale] = [1.05, 10.45, 1.25];
  const height = Math.min(width / aspect, 21);
  const bottom = height - scale * CARD_HEIGHT - 0.55;
  const homes = bottom + (scale - 0.9) * CARD_HEIGHT;
  return {
    width,
    height,
    places: {
      ...row(TABLEAU, pitch, { x: 0, y: 0.2, height: bottom - 0.75, fan: "down" }),
      ...row(FOUNDATIONS, 1, { x: 0, y: homes, scale: 0.9, caption: "Foundations" }),
      [STOCK]: { x: width - scale - 0.3, y: bottom, scale, caption: "Stock" },
    },
  };
}

const SHARED_RULES = [
  "Tap the stock to deal a card onto every pile. Fill the empty piles first.",
  "You score each card home, and each that lies on the card of its suit one rank higher.",
];

/** @type {Game} */
export const spider1 = {
  id: "spider_1",
  name: "Spider, 1 suit",
  family: "Spider",
  variant: "1 suit",
  tagline: "Ten piles, all spades, fifteen minutes.",
  gist: "Build runs down from king to ace. A complete run goes home.",
  rules: [
    "Build eight runs from king down to ace. A complete run goes home by itself.",
    "A card or a run goes onto a card one rank higher, or onto an empty pile. A face-down card " +
      "turns up once it is uncovered.",
    ...SHARED_RULES,
  ],
  emblem: ["9S", "8S", "7S"],
  cards: 104,
  suits: "S",
  keys: { d: STOCK, ...Object.fromEntries(TABLEAU.map((pile) => [pile.slice(-1), pile])) },
  keysHelp: "D deals, and 1 to 9 and 0 play a pile.",

  deal(deck) {
    const sizes = Object.fromEntries(TABLEAU.map((pile, index) => [pile, index < 4 ? 6 : 5]));
    const dealt = dealFaceDown(deck, sizes);
    const piles = { ...dealt.piles, ...emptyPiles(FOUNDATIONS) };
    return { ...dealt, piles, redeals: 0, base: null, score: 0 };
  },

  movable: ({ piles }, pile) => (TABLEAU.includes(pile) ? runLength(piles[pile]) : 0),

  allows(position, { source, target, count }) {
    const [card, top] = [position.piles[source].slice(-count)[0], topOf(position, target)];
    return TABLEAU.includes(target) && (!top || rankOf(top) === rankOf(card) + 1);
  },

  mayDraw,
  draw: (position) => collect(TABLEAU.reduce((next, pile) => carry(next, STOCK, pile), position)),
  afterMove: collect,

  worth: (position) =>
    cardsHome(position) +
    TABLEAU.flatMap((pile) =>
      position.piles[pile].filter((card, index, cards) => continues(card, cards[index - 1])),
    ).length,

  tap,
  finish: (position) => (position.stock.length ? [] : winByHabit(spider1, position, nextJoin)),

  stockNote(position) {
    const deals = Math.floor(position.stock.length / TABLEAU.length);
    if (deals && mayDraw(position) === false) return "No deal: a pile is empty";
    return deals ? `${deals} ${deals > 1 ? "deals" : "deal"}` : "";
  },
  layout: (aspect) => (aspect < 0.92 ? tallLayout(aspect) : wideLayout(aspect)),
};

/** @type {Game} */
export const spider2 = {
  ...spider1,
  id: "spider_2",
  name: "Spider, 2 suits",
  variant: "2 suits",
  tagline: "Ten piles, hearts and spades. Much harder.",
  gist: "Build runs of one suit down from king to ace. Only cards of one suit move together.",
  rules: [
    "Build eight runs of one suit from king down to ace. A complete run goes home by itself.",
    "A card, or a run of one suit, goes onto a card one rank higher in any suit, or onto an empty " +
      "pile. A face-down card turns up once it is uncovered.",
    ...SHARED_RULES,
  ],
  emblem: ["9S", "8H", "7H"],
  suits: "HS",
};
