// What follows from a seed: the order of the cards, and the commitment to it.

/** @import { Game } from "./game.js" */

import { RANKS } from "./cards.js";
import { sha256 } from "./sha256.js";

/**
 * @param {Game} game
 * @param {string} seed
 */
export function shuffle({ id, cards, suits }, seed) {
  return Array.from({ length: cards }, (_, place) => ({
    card: RANKS[place % 13] + suits[Math.floor(place / 13) % suits.length],
    digest: sha256(`deal:${id}:${seed}:${place}`),
  }))
    .sort((a, b) => (a.digest < b.digest ? -1 : 1))
    .map(({ card }) => card);
}

/**
 * @param {Game} game
 * @param {string} seed
 */
export const commitment = (game, seed) => sha256(`commit:${game.id}:${seed}`);
