// What a game must say of itself. Its rules never change a position: they return the next one.

/** @import { CardMove, Position } from "./position.js" */

/**
 * Where a pile lies, in card widths.
 * @typedef {object} Place
 * @property {number} x
 * @property {number} y
 * @property {number} [width]
 * @property {number} [height]
 * @property {"down" | "right" | "trail"} [fan] In a trail the top card keeps the right-hand end.
 * @property {number} [scale] For cards larger or smaller than the rest.
 * @property {string} [caption]
 * @property {string} [print] A reminder on the cloth, until cards cover it.
 */

/** @typedef {{width: number, height: number, places: Record<string, Place>}} Layout */

/**
 * @typedef {object} Description
 * @property {string} id
 * @property {string} name
 * @property {string} family The name that it shares with its variants.
 * @property {string} [variant] What tells it from the rest of its family.
 * @property {string} tagline
 * @property {string} gist Enough to start playing, read in a countdown.
 * @property {string[]} rules
 * @property {string[]} emblem Three cards that suggest how it is played.
 */

/**
 * @typedef {object} Rules
 * @property {number} cards
 * @property {string} suits A run from ace to king of each, repeated, is the deck before the shuffle.
 * @property {(deck: string[]) => Position} deal
 * @property {(position: Position, move: CardMove) => boolean} allows Whether the cards fit there.
 *   They may be taken together, and neither they nor the target's top are `UNKNOWN`.
 * @property {(position: Position, pile: string) => number} [movable] How many of a pile's top
 *   cards one move may take, if that can be more than one.
 * @property {(position: Position) => boolean | null} [mayDraw] A condition besides a stock.
 * @property {(position: Position) => Position} [draw] If it isn't one card to the waste.
 * @property {(position: Position, source: string) => Position} [afterMove] What follows by itself.
 * @property {(position: Position) => number} [worth] The score, if it isn't the cards home.
 */

/**
 * @typedef {object} Handling
 * @property {(position: Position, pile: string, index?: number) => string[] | null} tap The obvious
 *   moves for the card at `index`, or for the pile. Null if they depend on a card not known yet.
 * @property {(position: Position) => string[]} finish The next moves of a win that is certain and
 *   needs no more thought, or none.
 * @property {string[]} [chains] Piles whose cards cross one by one, any number in one gesture.
 * @property {Record<string, string>} [homeSuits] The suit of each foundation that has one.
 * @property {(position: Position) => string} [stockNote] In place of the passes left.
 * @property {Record<string, string>} keys The pile that each key plays.
 * @property {string} keysHelp
 * @property {(aspect: number) => Layout} layout For a space of this width over height.
 */

/** @typedef {Description & Rules & Handling} Game */

/** In card widths. */
export const CARD_HEIGHT = 1.4;

/**
 * @param {string} letter
 * @param {number} count
 */
export const numberedPiles = (letter, count) =>
  Array.from({ length: count }, (_, index) => `${letter}${index + 1}`);

/**
 * Piles side by side.
 * @param {string[]} piles
 * @param {number} pitch From one to the next.
 * @param {Place} first Only the first has the caption.
 * @returns {Record<string, Place>}
 */
export const row = (piles, pitch, { caption, ...first }) =>
  Object.fromEntries(
    piles.map((pile, index) => [
      pile,
      { ...first, x: first.x + index * pitch, caption: index ? undefined : caption },
    ]),
  );
