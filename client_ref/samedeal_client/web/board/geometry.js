// Turns a game's layout into pixels.

/** @import { Game, Layout } from "../games/game.js" */

import { FACE_DOWN, isOneAbove, isRed } from "../games/cards.js";
import { CARD_HEIGHT } from "../games/game.js";
import { kindOf, STOCK } from "../games/position.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

const LARGEST_CARD = 136;
const SMALL_BELOW = 54;
/** How much of a covered card shows, in card widths: enough to read its index. */
const STEPS = {
  full: { down: 0.33, right: 0.47, trail: 0.24 },
  small: { down: 0.6, right: 0.95, trail: 0.54 },
};

/** @param {number[]} gaps After each card but the top one. */
function offsetsFrom(gaps) {
  const offsets = [0];
  for (const [index, gap] of gaps.entries()) offsets.push(offsets[index] + gap);
  return offsets;
}

/**
 * How far along a trail each card lies. When room runs short, the deepest cards close up first.
 * @param {string[]} cards
 * @param {number} step
 * @param {number} room
 * @param {boolean} isChain In a chain the nearest card of each rank stays open, to be slid to.
 */
function trailOffsets(cards, step, room, isChain) {
  const covered = [...cards.keys()].slice(0, -1);
  const gaps = covered.length;
  if (gaps * step <= room) return offsetsFrom(covered.map(() => step));
  const sliver = Math.min(step / 8, (room * 0.15) / gaps);
  const ranks = cards.map((card) => card[0]);
  /** @param {number} index */
  const nearest = (index) => Number(isChain && ranks.lastIndexOf(ranks[index]) === index);
  const open = [...covered]
    .sort((a, b) => nearest(b) - nearest(a) || b - a)
    .slice(0, Math.floor((room - gaps * sliver) / (step - sliver)));
  const tight = (room - open.length * step) / (gaps - open.length);
  return offsetsFrom(covered.map((index) => (open.includes(index) ? step : tight)));
}

/**
 * Whether a card's neighbours in a run tell what it is, so that it can do with little room.
 * @param {string[]} cards
 * @param {number} index
 */
function isInsideRun(cards, index) {
  const [under, card, over] = [cards[index - 1], cards[index], cards[index + 1]];
  if (!under || under === FACE_DOWN || isRed(under) !== isRed(over)) return false;
  return isOneAbove(under, card) && isOneAbove(card, over);
}

/**
 * How far down a column each card lies. When room runs short the face-down cards close up first,
 * then the insides of runs, and only then the cards that must be read.
 * @param {string[]} cards
 * @param {number} step
 * @param {number} room
 */
function columnOffsets(cards, step, room) {
  const covered = cards.slice(0, -1);
  const gaps = covered.map((card) => (card === FACE_DOWN ? step * 0.36 : step));
  /** @type {[closes: (card: string, index: number) => boolean, least: number][]} */
  const stages = [
    [(card) => card === FACE_DOWN, step * 0.16],
    [(card) => card !== FACE_DOWN, step * 0.86],
    [(_, index) => isInsideRun(cards, index), step * 0.25],
    [() => true, 0],
  ];
  for (const [closes, least] of stages) {
    const excess = gaps.reduce((sum, gap) => sum + gap, 0) - room;
    const slack = covered.map((card, index) => (closes(card, index) ? gaps[index] - least : 0));
    const total = slack.reduce((sum, each) => sum + each, 0);
    if (excess <= 0 || total <= 0) continue;
    for (const index of gaps.keys()) gaps[index] -= slack[index] * Math.min(excess / total, 1);
  }
  return offsetsFrom(gaps);
}

/**
 * Bring a stock on the right over to the left, with the piles beside it.
 * @param {Layout} layout
 */
function forLeftHand({ width, places }) {
  const stock = places[STOCK];
  if (stock.x < width / 2) return places;
  const mirrored = Object.entries(places)
    .filter(([pile, { y }]) => kindOf(pile) !== "tableau" && Math.abs(y - stock.y) < 1)
    .map(([pile, place]) => {
      const x = width - place.x - (place.width ?? place.scale ?? 1);
      return [pile, { ...place, x }];
    });
  return /** @type {Layout["places"]} */ ({ ...places, ...Object.fromEntries(mirrored) });
}

export class Geometry {
  #chains;

  /**
   * @param {Game} game
   * @param {number} width
   * @param {number} height
   */
  constructor(game, width, height, leftHanded = false) {
    const margin = Math.min(Math.max((width - 200) / 40, 6), 18);
    const [across, down] = [width - 2 * margin, height - margin].map((side) => Math.max(side, 1));
    const layout = game.layout(across / down);
    this.#chains = game.chains ?? [];
    this.places = leftHanded ? forLeftHand(layout) : layout.places;
    this.card = Math.min(across / layout.width, down / layout.height, LARGEST_CARD);
    this.small = this.card < SMALL_BELOW;
    this.left = (width - layout.width * this.card) / 2;
    this.top = (height - layout.height * this.card) / 2;
  }

  /** @param {string} pile The width of its cards. */
  cardIn(pile) {
    return this.card * (this.places[pile].scale ?? 1);
  }

  /**
   * @param {string} pile
   * @returns {Box}
   */
  box(pile) {
    const { x, y, scale = 1, width = scale, height = scale * CARD_HEIGHT } = this.places[pile];
    const { card, left, top } = this;
    return { x: left + x * card, y: top + y * card, width: width * card, height: height * card };
  }

  /**
   * Where the cards of a pile lie, bottom to top.
   * @param {string} pile
   * @param {string[]} cards
   * @returns {Point[]}
   */
  spots(pile, cards) {
    const count = cards.length;
    const { x, y, width, height } = this.box(pile);
    const { fan } = this.places[pile];
    const spare = width - this.cardIn(pile);
    if (!fan || !count) return Array(count).fill({ x, y });
    const step = STEPS[this.small ? "small" : "full"][fan] * this.cardIn(pile);
    if (fan === "down") {
      const room = height - CARD_HEIGHT * this.card;
      return columnOffsets(cards, step, room).map((offset) => ({ x, y: y + offset }));
    }
    if (fan === "right") {
      const even = Math.min(step, spare / Math.max(count - 1, 1));
      return Array.from({ length: count }, (_, index) => ({ x: x + index * even, y }));
    }
    // However short a trail is, it shows three cards, as many as a draw can turn.
    const along = trailOffsets(
      cards,
      Math.min(step, spare * 0.42),
      spare,
      this.#chains.includes(pile),
    );
    const start = spare - (along.at(-1) ?? 0);
    return along.map((offset) => ({ x: x + start + offset, y }));
  }

  /**
   * How much of a card would cover a pile, as an area.
   * @param {Point} point
   * @param {number} card Its width.
   * @param {string} pile
   */
  overlap(point, card, pile) {
    const { x, y, width, height } = this.box(pile);
    const across = Math.min(point.x + card, x + width) - Math.max(point.x, x);
    const down = Math.min(point.y + card * CARD_HEIGHT, y + height) - Math.max(point.y, y);
    return Math.max(across, 0) * Math.max(down, 0);
  }
}
