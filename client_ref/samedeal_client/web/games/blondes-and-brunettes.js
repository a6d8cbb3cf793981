/** @import { Game, Layout, Place } from "./game.js" */
/** @import { Position } from "./position.js" */

import { isOneAbove, isRed, SUITS, UNKNOWN } from "./cards.js";
import { CARD_HEIGHT, numberedPiles, row } from "./game.js";
import { targetsOf } from "./gestures.js";
import { winByHabit } from "./outlook.js";
import { carry, emptyPiles, isFoundation, STOCK, topOf } from "./position.js";

export const TABLEAU = numberedPiles("t", 9);
const FOUNDATIONS = numberedPiles("f", 8);
const FULL = 13;

/**
 * @param {string} card
 * @param {string} other
 */
const follows = (card, other) => isOneAbove(card, other) && isRed(card) !== isRed(other);

/**
 * The foundations, with the tableau under them down to `bottom`.
 * @param {number} pitch From one column to the next.
 * @param {number} y
 * @param {number} bottom
 * @returns {Record<string, Place>}
 */
function columns(pitch, y, bottom) {
  const below = y + CARD_HEIGHT + 0.25;
  return {
    ...row(FOUNDATIONS, pitch, { x: pitch / 2, y, caption: "Foundations" }),
    ...row(TABLEAU, pitch, { x: 0, y: below, height: bottom - below, fan: "down" }),
  };
}

/**
 * @param {number} aspect
 * @returns {Layout}
 */
function wideLayout(aspect) {
  const width = 10.12;
  const height = Math.min(Math.max(width / aspect, 7.1), 9);
  return {
    width,
    height,
    places: {
      r: { x: 0, y: 0.35, width: 5.2, fan: "right", caption: "Reserve" },
      w: { x: 5.4, y: 0.35, width: 3.55, fan: "trail", caption: "Waste" },
      [STOCK]: { x: width - 1, y: 0.35, caption: "Stock" },
      ...columns(1.14, 2.25, height),
    },
  };
}

/**
 * For a phone: the piles that are tapped most are larger, and under the thumb.
 * @param {number} aspect
 * @returns {Layout}
 */
function tallLayout(aspect) {
  const width = 9.48;
  const height = Math.min(width / aspect, 16);
  const scale = Math.min(Math.max(1 + (height - 10.4) / 6, 1), 1.6);
  const line = scale * CARD_HEIGHT + 0.6;
  const [upper, lower] = [height - 2 * line, height - line];
  return {
    width,
    height,
    places: {
      ...columns(1.06, 0.55, upper - 0.65),
      r: { x: 0, y: upper, width, scale, fan: "right", caption: "Reserve" },
      w: { x: 0, y: lower, width: width - scale - 0.4, scale, fan: "trail", caption: "Waste" },
      [STOCK]: { x: width - scale, y: lower, scale, caption: "Stock" },
    },
  };
}

/**
 * Deal the reserve, and then one card to each of `piles`. The rest is the stock.
 * @param {string[]} deck
 * @param {number} reserve Its size.
 * @param {string[]} piles
 * @returns {Position}
 */
export const dealOut = (deck, reserve, piles) => ({
  piles: {
    w: [],
    r: deck.slice(0, reserve),
    ...emptyPiles([...TABLEAU, ...FOUNDATIONS]),
    ...Object.fromEntries(piles.map((pile, index) => [pile, [deck[reserve + index]]])),
  },
  hidden: {},
  stock: deck.slice(reserve + piles.length).reverse(),
  redeals: 0,
  base: null,
  score: 0,
});

/** @param {Position} position The first card that can go home. */
const nextHome = (position) =>
  ["r", "w", ...TABLEAU]
    .flatMap((pile) =>
      targetsOf(blondesAndBrunettes, position, pile)
        .filter(isFoundation)
        .sort()
        .map((target) => `${pile}-${target}`),
    )
    .slice(0, 1);

/** @type {Game} */
export const blondesAndBrunettes = {
  id: "blondes_and_brunettes",
  name: "Blondes and Brunettes",
  family: "Blondes and Brunettes",
  variant: "Classic",
  tagline: "Two decks, ten minutes. Room to plan.",
  gist: "In alternating colours, build up on the foundations and down on the piles.",
  rules: [
    "Get all 104 cards onto the eight foundations, 13 on each.",
    "A foundation starts with the base rank and builds up in alternating colours. King and ace " +
      "are neighbours.",
    "The nine piles build down in alternating colours, one card at a time. An emptied pile " +
      "refills at once from the stock, or else from the waste.",
    "The reserve plays only to a foundation. A foundation's top card may come back down.",
    "Tap the stock to draw. There is only one pass.",
  ],
  emblem: ["JD", "QS", "KH"],
  cards: 104,
  suits: SUITS,
  keys: { d: STOCK, w: "w", r: "r", ...Object.fromEntries(TABLEAU.map((t) => [t[1], t])) },
  keysHelp: "D draws, W plays the waste, R the reserve, and 1 to 9 a pile.",

  deal(deck) {
    const position = dealOut(deck, 10, [...TABLEAU, "f1"]);
    return { ...position, base: position.piles.f1[0][0], score: 1 };
  },

  allows(position, { source, target }) {
    const [card, top] = [topOf(position, source), topOf(position, target)];
    if (!card) return false;
    if (isFoundation(target)) {
      if (!top) return card[0] === position.base;
      return position.piles[target].length < FULL && follows(card, top);
    }
    if (target === "r" || source === "r") return false;
    return top ? follows(top, card) : TABLEAU.includes(source);
  },

  afterMove(position, source) {
    if (!TABLEAU.includes(source) || position.piles[source].length) return position;
    if (position.stock.length) return carry(position, STOCK, source);
    return position.piles.w.length ? carry(position, "w", source) : position;
  },

  tap(position, pile) {
    const [{ piles }, height] = [position, position.piles[pile].length];
    if (isFoundation(pile) && height === FULL) return [];
    const targets = targetsOf(blondesAndBrunettes, position, pile).sort();
    // Two such piles would only trade places, as would a lone card and a space.
    const trades = (/** @type {string} */ name) =>
      TABLEAU.includes(pile) && piles[name].length === height - 1;
    const down = targets.filter((name) => !isFoundation(name) && !trades(name));
    const target =
      (isFoundation(pile) ? undefined : targets.find(isFoundation)) ??
      down.find((name) => piles[name].length) ??
      down[0];
    if (target) return [`${pile}-${target}`];
    return TABLEAU.some((name) => topOf(position, name) === UNKNOWN) ? null : [];
  },

  finish: (position) =>
    position.stock.length ? [] : winByHabit(blondesAndBrunettes, position, nextHome),

  layout: (aspect) => (aspect < 0.92 ? tallLayout(aspect) : wideLayout(aspect)),
};
