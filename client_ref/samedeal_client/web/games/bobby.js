/** @import { Game, Position } from "./position.js" */

import { isOneAbove, UNKNOWN } from "./cards.js";
import { isFoundation, STOCK, targetsOf, topOf } from "./position.js";

/**
 * @param {string} card
 * @param {string} other
 */
const areNeighbours = (card, other) => isOneAbove(card, other) || isOneAbove(other, card);

/**
 * Shift cards to the other foundation until the waste's top can play, or shift them all.
 * @param {Position} position
 * @param {string} source
 */
function slide(position, source) {
  const [target] = targetsOf(bobby, position, source);
  const chain = position.piles[source];
  if (!target || (chain.length === 1 && !position.piles[target].length)) return [];
  const card = topOf(position, "w");
  if (card === UNKNOWN) return null;
  /** @param {number} count The two tops once this many have gone. */
  const topsAfter = (count) => chain.slice(-count - 1).slice(0, 2);
  let count = 1;
  while (
    count < chain.length &&
    !topsAfter(count).some((top) => card && areNeighbours(card, top))
  ) {
    count++;
  }
  return Array(count).fill(`${source}-${target}`);
}

/** @type {Game} */
export const bobby = {
  id: "bobby",
  name: "Bobby",
  tagline: "One deck, five minutes. Quick to learn.",
  gist: "Draw, and play cards one rank up or down. Get the most home.",
  rules: [
    "Get all 52 cards onto the two foundations.",
    "A foundation takes a card one rank above or below its top, in any suit. King and ace are " +
      "neighbours, and an empty foundation takes anything.",
    "Tap the stock to draw, and the waste to play its top card. You have three passes.",
    "When the two tops are neighbours, cards can cross between the foundations. Tap one to slide " +
      "its chain until the waste's card fits, or drag from any card in it.",
  ],
  emblem: ["7S", "8H", "9C"],
  cards: 52,
  keys: { d: STOCK, w: "w", 1: "f1", 2: "f2" },
  keysHelp: "D draws, W plays the waste, 1 and 2 slide a foundation.",

  deal: ([first, ...rest]) => ({
    piles: { w: [], f1: [first], f2: [] },
    stock: rest.reverse(),
    redeals: 2,
    base: null,
    score: 1,
  }),

  allows(position, source, target) {
    const [card, top] = [topOf(position, source), topOf(position, target)];
    return !!card && (!top || areNeighbours(card, top));
  },

  tap(position, pile) {
    if (pile !== "w") return slide(position, pile);
    if (topOf(position, "w") === UNKNOWN) return null;
    const targets = targetsOf(bobby, position, "w");
    // An empty foundation takes anything, so it is worth keeping.
    const target = targets.find((name) => position.piles[name].length) ?? targets[0];
    return target ? [`w-${target}`] : [];
  },

  slides: isFoundation,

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
          print: "Tap a foundation to slide its cards across",
        },
        w: {
          x: 0,
          y: 3.82,
          width: width - 1.25,
          fan: "trail",
          caption: "Waste",
          print: "Tap to draw, and tap to play",
        },
        [STOCK]: { x: width - 1, y: 3.82, caption: "Stock" },
      },
    };
  },
};
