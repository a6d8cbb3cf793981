// Turns a game's layout into pixels.

/** @import { Game } from "../games/position.js" */

import { CARD_HEIGHT } from "../games/position.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

const LARGEST_CARD = 136;
const SMALL_BELOW = 62;
const MARGIN = 6;
/** How much of a covered card shows, in card widths: enough to read its index. */
const STEPS = {
  full: { down: 0.34, right: 0.38, trail: 0.25 },
  small: { down: 0.6, right: 0.95, trail: 0.54 },
};

/**
 * How far along a fan each card lies. When room runs short, the deepest cards close up first.
 * @param {number} count
 * @param {number} step
 * @param {number} room
 */
function offsets(count, step, room) {
  const gaps = Math.max(count - 1, 0);
  const sliver = Math.min(step / 8, (room * 0.25) / Math.max(gaps, 1));
  const open = Math.min(gaps, Math.floor((room - gaps * sliver) / (step - sliver)));
  const closed = gaps - open;
  const tight = closed ? (room - open * step) / closed : 0;
  return Array.from(
    { length: count },
    (_, index) => Math.min(index, closed) * tight + Math.max(index - closed, 0) * step,
  );
}

export class Geometry {
  /**
   * @param {Game} game
   * @param {number} width
   * @param {number} height
   */
  constructor(game, width, height) {
    const [across, down] = [width, height].map((side) => Math.max(side - 2 * MARGIN, 1));
    const layout = game.layout(across / down);
    this.places = layout.places;
    this.card = Math.min(across / layout.width, down / layout.height, LARGEST_CARD);
    this.small = this.card < SMALL_BELOW;
    this.left = (width - layout.width * this.card) / 2;
    this.top = (height - layout.height * this.card) / 2;
  }

  /**
   * @param {string} pile
   * @returns {Box}
   */
  box(pile) {
    const { x, y, width = 1, height = CARD_HEIGHT } = this.places[pile];
    const { card, left, top } = this;
    return { x: left + x * card, y: top + y * card, width: width * card, height: height * card };
  }

  /**
   * Where the cards of a pile lie, bottom to top.
   * @param {string} pile
   * @param {number} count
   * @returns {Point[]}
   */
  spots(pile, count) {
    const { x, y, width, height } = this.box(pile);
    const { fan } = this.places[pile];
    const spare = width - this.card;
    if (!fan) return Array(count).fill({ x: x + spare / 2, y });
    const step = STEPS[this.small ? "small" : "full"][fan] * this.card;
    if (fan === "down") {
      const room = height - CARD_HEIGHT * this.card;
      return offsets(count, step, room).map((offset) => ({ x, y: y + offset }));
    }
    const along = offsets(count, fan === "right" ? Math.min(step, spare / 9) : step, spare);
    const start = fan === "trail" ? spare - (along.at(-1) ?? 0) : 0;
    return along.map((offset) => ({ x: x + start + offset, y }));
  }

  /**
   * How much of a card at `point` would cover a pile, as an area.
   * @param {Point} point
   * @param {string} pile
   */
  overlap(point, pile) {
    const { x, y, width, height } = this.box(pile);
    const across = Math.min(point.x + this.card, x + width) - Math.max(point.x, x);
    const down = Math.min(point.y + this.card * CARD_HEIGHT, y + height) - Math.max(point.y, y);
    return Math.max(across, 0) * Math.max(down, 0);
  }
}
