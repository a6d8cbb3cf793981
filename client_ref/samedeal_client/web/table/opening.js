// The made-up position that a guided minute starts from.

/** @import { Game } from "../games/game.js" */
/** @import { Position } from "../games/position.js" */

import { bareTable } from "../games/position.js";
import { LESSONS } from "./lessons.js";

/** @param {string} text */
const cardsIn = (text) => text.split(" ").filter(Boolean);

/**
 * @param {Game} game
 * @returns {Position}
 */
export function openingOf(game) {
  const { piles, stock, base } = LESSONS[game.id];
  const position = { ...bareTable(game), stock: cardsIn(stock).reverse(), base };
  for (const [pile, cards] of Object.entries(piles)) {
    const [faceUp, faceDown = ""] = cards.split("|").reverse();
    position.piles[pile] = cardsIn(faceUp);
    position.hidden[pile] = cardsIn(faceDown);
  }
  return position;
}
