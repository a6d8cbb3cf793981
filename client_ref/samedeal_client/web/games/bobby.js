/** @import { Game } from "./game.js" */
/** @import { Position } from "./position.js" */

import { isOneAbove, SUITS } from "./cards.js";
import { targetsOf } from "./gestures.js";
import { winByHabit } from "./outlook.js";
import { STOCK, topOf } from "./position.js";

/**
 * @param {string} card
 * @param {string} other
 */
const areNeighbours = (card, other) => isOneAbove(card, other) || isOneAbove(other, card);

/**
 * Slide cards across one by one, until the card at `index` is on top of the other foundation.
 * @param {Position} position
 * @param {string} source
 * @param {number} index
 */
function slideTo(position, source, index) {
  const [target] = targetsOf(bobby, position, source);
  const chain = position.piles[source];
  if (!target || (chain.length === 1 && !position.piles[target].length)) return [];
  return Array(chain.length - index).fill(`${source}-${target}`);
}

/** @param {Position} position */
function playWaste(position) {
  const targets = targetsOf(bobby, position, "w");
  // An empty foundation takes anything, so it is worth keeping.
  const target = targets.find((name) => position.piles[name].length) ?? targets[0];
  return target ? [`w-${target}`] : [];
}

/** @type {Game} */
export const bobby = {
  id: "bobby",
  name: "Bobby",
  family: "Bobby",
  tagline: "One deck, five minutes. Quick to learn.",
  gist: "Draw, and play cards one rank up or down. Get the most home.",
  rules: [
    "Get all 52 cards onto the two foundations.",
    "A foundation takes a card one rank above or below its top, in any suit. King and ace are " +
      "neighbours, and an empty foundation takes anything.",
    "Tap the stock to draw, and the waste to play its top card. You have three passes.",
    "When the two tops are neighbours, cards can slide between the foundations. Tap any card " +
      "in one: it and the cards on it cross over, and it ends on top.",
  ],
  emblem: ["7S", "8H", "9C"],
  cards: 52,
  suits: SUITS,
  chains: ["f1", "f2"],
  keys: { d: STOCK, w: "w", 1: "f1", 2: "f2" },
  keysHelp: "D draws, W plays the waste, and 1 or 2 and then a rank slides to that card.",

  deal: ([first, ...rest]) => ({
    piles: { w: [], f1: [first], f2: [] },
    hidden: {},
    stock: rest.reverse(),
    redeals: 2,
    base: null,
    score: 1,
  }),

  allows(position, { source, target }) {
    const [card, top] = [topOf(position, source), topOf(position, target)];
    return !!card && (!top || areNeighbours(card, top));
  },

  tap(position, pile, index) {
    if (pile === "w") return playWaste(position);
    return index === undefined ? [] : slideTo(position, pile, index);
  },

  finish: (position) => (position.stock.length ? [] : winByHabit(bobby, position, playWaste)),

  layout(aspect) {
    const height = 5.5;
    const width = Math.min(Math.max(height * aspect, 4.2), 6.6);
    return {
      width,
      height,
      places: {
        f1: {
          x: 0,
          y: 0.3,
          width,
          fan: "trail",
          caption: "Foundations",
          print: "One rank up or down, in any suit",
        },
        f2: {
          x: 0,
          y: 1.92,
          width,
          fan: "trail",
          print: "Cards slide between the foundations",
        },
        w: {
          x: 0,
          y: 3.82,
          width: width - 1.25,
          fan: "trail",
          caption: "Waste",
          print: "Drawn cards land here",
        },
        [STOCK]: { x: width - 1, y: 3.82, caption: "Stock" },
      },
    };
  },
};
