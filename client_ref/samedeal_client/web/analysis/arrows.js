// Arrows over a board, from the card that a step moves to where it goes.

/** @import { Step } from "#protocol" */
/** @import { Board } from "../board/board.js" */
/** @import { Point } from "../board/geometry.js" */
/** @import { Arrow } from "./scenes.js" */

import { CARD_HEIGHT } from "../games/game.js";
import { fill, svg } from "../ui/dom.js";

/**
 * A point on a card that is this many from its pile's top, or on the pile's place. It is clear of
 * the card's index if the card is the top one, and otherwise on the strip of it that shows.
 * @param {Board} board
 * @param {string} pile
 * @param {number} depth
 * @param {number} aside How far right of the card's middle, as a share of its width.
 * @returns {Point}
 */
function pointOn(board, pile, depth, aside) {
  const { geometry } = board;
  const width = geometry.cardIn(pile);
  const spots = board.spots(pile);
  const card = spots.at(-depth) ?? geometry.spots(pile, [""])[0];
  const over = depth > 1 ? spots.at(1 - depth) : undefined;
  const [across, down] = over ? [over.x - card.x, over.y - card.y] : [0, 0];
  // The stock's count is in its middle.
  const height = pile === "stock" ? 0.84 : 0.68 - aside / 2;
  return {
    x: card.x + (across ? across / 2 : width * (down ? 0.5 : 0.5 + aside)),
    y: card.y + (down ? down / 2 : width * CARD_HEIGHT * height),
  };
}

/**
 * @param {Board} board
 * @param {Step} step
 * @param {number} aside
 * @returns {[Point, Point]}
 */
function endsOf(board, { source, target, cards }, aside) {
  const from = pointOn(board, source, Math.max(cards, 1), aside);
  if (target) {
    const to = pointOn(board, target, 1, aside);
    // From the middle of a covered card in a column, the arrow would cross its index.
    const covered = cards > 1 && board.spots(source).at(-1)?.y !== board.spots(source)[0].y;
    if (covered) from.x += (Math.sign(to.x - from.x) * board.geometry.cardIn(source)) / 2;
    return [from, to];
  }
  // A row is dealt to every pile, so its arrow only points their way.
  const [toward, length] = [pointOn(board, "t5", 1, 0), board.geometry.card * 1.6];
  const share = length / Math.hypot(toward.x - from.x, toward.y - from.y);
  return [
    from,
    { x: from.x + (toward.x - from.x) * share, y: from.y + (toward.y - from.y) * share },
  ];
}

/**
 * What was played keeps to the left and below, and the other step to the right and above, so that
 * both show even between the same piles.
 * @param {Board} board
 * @param {Arrow} arrow
 */
function draw(board, { step, kind }) {
  const [from, to] = endsOf(board, step, kind === "played" ? -0.18 : 0.18);
  const width = Math.min(Math.max(board.geometry.card * 0.09, 4), 7);
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const side = (kind === "played" ? 1 : -1) * (dx + dy < 0 ? -1 : 1);
  const bow = (side * Math.min(length * 0.22, board.geometry.card * 0.7)) / length;
  const via = { x: from.x + dx / 2 - dy * bow, y: from.y + dy / 2 + dx * bow };
  const angle = Math.atan2(to.y - via.y, to.x - via.x);
  /** @type {(back: number, aside?: number) => string} A point by its distances from the tip. */
  const at = (back, aside = 0) =>
    `${to.x - width * (back * Math.cos(angle) + aside * Math.sin(angle))} ` +
    `${to.y - width * (back * Math.sin(angle) - aside * Math.cos(angle))}`;
  return svg(
    "g",
    { class: `arrow ${kind}`, "stroke-width": width },
    svg("path", { class: "shaft", d: `M${from.x} ${from.y}Q${via.x} ${via.y} ${at(2.8)}` }),
    svg("circle", { cx: from.x, cy: from.y, r: width * 1.1 }),
    svg("path", { d: `M${at(0)}L${at(3.2, 1.8)}L${at(3.2, -1.8)}Z` }),
  );
}

/**
 * @param {Board} board
 * @param {AbortSignal} until
 */
export function arrowsOver(board, until) {
  const layer = svg("svg", { class: "arrows", "aria-hidden": "true" });
  /** @type {Arrow[]} */
  let shown = [];
  /** @param {Arrow[]} arrows Of the position that the board now shows. */
  function show(arrows) {
    shown = arrows;
    fill(
      layer,
      arrows.map((arrow) => draw(board, arrow)),
    );
  }
  board.element.append(layer);
  // The board's own observer is the older, so the cards have their new places by now.
  const sizes = new ResizeObserver(() => show(shown));
  sizes.observe(board.element);
  until.addEventListener("abort", () => sizes.disconnect());
  return show;
}
