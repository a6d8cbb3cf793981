// The cards, drawn as paths on a 100 × 140 face, so they are crisp at any size and need no font.

import { FACE_DOWN, RANKS, UNKNOWN } from "../games/cards.js";
import { h, svg } from "../ui/dom.js";

/** @type {Record<string, string>} Strokes in a 10 × 14 box. */
const RANK_PATHS = {
  A: "M0 14 5 0l5 14M1.8 9.8h6.4",
  2: "M.7 3.8C.7-1.2 9.3-1.2 9.3 3.8 9.3 7.5 .6 9.5 .6 14h9",
  3: "M1 0h8L4.2 5.4C11.2 4.6 11.2 14 4.8 14 2.8 14 1.3 13.2 .5 11.8",
  4: "M7.4 14V0L0 10h10",
  5: "M8.8 0h-7L1 6.2C4 3.8 9.5 5 9.5 9.4c0 5.2-6.9 5.8-9 2.4",
  6: "M7.8 .2C3.2-.8 .5 3 .5 9.5a4.5 4.5 0 0 0 9 0 4.5 4.3 0 0 0-9 0",
  7: "M.5 0h9C6 4.5 4.2 9 3.8 14",
  8: "M5 6.3A3.8 3.15 0 0 1 5 0a3.8 3.15 0 0 1 0 6.3A4.5 3.85 0 0 0 5 14a4.5 3.85 0 0 0 0-7.7",
  9: "M2.2 13.8c4.6 1 7.3-2.8 7.3-9.3a4.5 4.5 0 0 0-9 0 4.5 4.3 0 0 0 9 0",
  T: "M-1 1.2 .6 0v14M4.8 3.2a3.1 3.2 0 0 1 6.2 0v7.6a3.1 3.2 0 0 1-6.2 0Z",
  J: "M4 0h4.5v9.8c0 5.6-7.7 5.6-7.7 .4",
  Q: "M.3 4.7a4.7 4.7 0 0 1 9.4 0v4.6a4.7 4.7 0 0 1-9.4 0ZM5.5 10l4.8 4.8",
  K: "M1 0v14M9.2 0 1 8.6M4.2 5.6 9.6 14",
};

/** @type {Record<string, string>} Shapes in a 20 × 20 box. */
const SUIT_PATHS = {
  C:
    "M7.4 8.3a4.5 4.5 0 1 1 5.2 0 4.5 4.5 0 1 1-1.8 5.3c.1 2.7 1 4.8 2.7 6.4h-7" +
    "c1.7-1.6 2.6-3.7 2.7-6.4a4.5 4.5 0 1 1-1.8-5.3Z",
  D: "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10Z",
  H:
    "M10 19.5C7 14.5 .5 11 .5 5.8 .5 2.7 2.8 1 5.3 1 7.5 1 9.2 2.4 10 4.6" +
    " 10.8 2.4 12.5 1 14.7 1c2.5 0 4.8 1.7 4.8 4.8 0 5.2-6.5 8.7-9.5 13.7Z",
  S:
    "M10 0C7 4.5 1 7.5 1 12c0 4.6 5.8 5.4 8.2 2-.2 2.5-1 4.4-2.7 6h7" +
    "c-1.7-1.6-2.5-3.5-2.7-6 2.4 3.4 8.2 2.6 8.2-2 0-4.5-6-7.5-9-12Z",
};

/** @param {number[]} rows */
const pairs = (...rows) => rows.flatMap((y) => [35, 65].map((x) => [x, y]));
/** @param {number[]} rows */
const singles = (...rows) => rows.map((y) => [50, y]);

/** @type {Record<string, number[][]>} */
const PIPS = {
  2: singles(34, 106),
  3: singles(34, 70, 106),
  4: pairs(34, 106),
  5: [...pairs(34, 106), ...singles(70)],
  6: pairs(34, 70, 106),
  7: [...pairs(34, 70, 106), ...singles(52)],
  8: [...pairs(34, 70, 106), ...singles(52, 88)],
  9: [...pairs(28, 56, 84, 112), ...singles(70)],
  T: [...pairs(28, 56, 84, 112), ...singles(42, 98)],
};

/** @type {Record<string, [paint: string, path: string][]>} Each court's hair, then headwear. */
const COURTS = {
  J: [
    ["gold", "M39 35h22l2 15q-4 3-8 0H45q-4 3-8 0Z"],
    ["suit", "M37 37q-2-12 13-12 12 0 15 8-6 4-28 4Z"],
    ["gold", "M55 29q1-10 13-11 0 9-13 11Z"],
  ],
  Q: [
    ["suit", "M39 34h22q2 12 6 20-8 5-17 1-9 4-17-1 4-8 6-20Z"],
    ["gold", "M40 35l-3-11 8 5 5-9 5 9 8-5-3 11q-10-3-20 0Z"],
  ],
  K: [
    ["suit", "M39 34h22l3 16H36Z"],
    ["gold", "M39 36l-2-16 7 7 6-9 6 9 7-7-2 16Z"],
    ["gold", "M41 46q4 4 9 1 5 3 9-1 0 11-9 15-9-4-9-15Z"],
  ],
};

/** @type {(rank: string, x: number, y: number, scale: number) => SVGElement} */
const rankAt = (rank, x, y, scale) =>
  svg("path", {
    class: "rank",
    d: RANK_PATHS[rank],
    transform: `translate(${x} ${y}) scale(${scale})`,
  });

/** @type {(suit: string, x: number, y: number, size: number, upturned?: boolean) => SVGElement} */
const suitAt = (suit, x, y, size, upturned = false) =>
  svg("path", {
    class: "suit",
    d: SUIT_PATHS[suit],
    transform: `translate(${x} ${y}) scale(${((upturned ? -1 : 1) * size) / 20}) translate(-10 -10)`,
  });

/** @param {() => SVGElement[]} half */
const bothWaysUp = (half) => [...half(), svg("g", { transform: "rotate(180 50 70)" }, half())];

/** @param {string} card */
function court([rank, suit]) {
  const [hair, ...headwear] = COURTS[rank];
  const shapes = [
    ["suit", "M26 70q1-13 17-16h14q16 3 17 16Z"],
    ["gold", "M38 55l5-2 7 9 7-9 5 2-12 15Z"],
    hair,
    ["skin", "M41.5 34h17v10a8.5 9.5 0 0 1-17 0Z"],
    ...headwear,
    ["features", "M46.5 41v.6M53.5 41v.6M48 48.5q2 1.3 4 0"],
  ];
  return [
    svg("rect", { class: "frame", x: 25.5, y: 13, width: 49, height: 114, rx: 4 }),
    ...bothWaysUp(() => [
      ...shapes.map(([paint, d]) => svg("path", { class: paint, d })),
      suitAt(suit, 31.5, 20, 7),
    ]),
  ];
}

/** @param {string} card */
function fullFace(card) {
  const [rank, suit] = card;
  // The suit is in both top corners, so that it shows in a fan of either direction.
  const corners = bothWaysUp(() => [
    rankAt(rank, 6.5, 7, 1.3),
    suitAt(suit, 13, 38, 14),
    suitAt(suit, 87, 15, 15),
  ]);
  if (rank in COURTS) return [...corners, ...court(card)];
  if (rank === RANKS[0]) return [...corners, suitAt(suit, 50, 70, 48)];
  const size = PIPS[rank].length > 8 ? 16.5 : 19;
  return [...corners, ...PIPS[rank].map(([x, y]) => suitAt(suit, x, y, size, y > 70))];
}

/** @param {string} card A small card is all index: pips would be a blur. */
const smallFace = ([rank, suit]) => [
  rankAt(rank, 12, 11, 2.9),
  suitAt(suit, 76, 28, 30),
  suitAt(suit, 50, 99, 62),
];

/** @type {Map<string, SVGElement>} */
const faces = new Map();

/**
 * Give an element a card's face, or the back for `UNKNOWN` and `FACE_DOWN`.
 * @param {HTMLElement} element
 * @param {string} card
 * @param {boolean} small
 */
export function paintCard(element, card, small) {
  element.dataset.card = card;
  if (card === UNKNOWN || card === FACE_DOWN) {
    element.replaceChildren();
    return;
  }
  const key = `${card}${small}`;
  const face =
    faces.get(key) ?? svg("svg", { viewBox: "0 0 100 140" }, (small ? smallFace : fullFace)(card));
  faces.set(key, face);
  element.replaceChildren(face.cloneNode(true));
}

/**
 * @param {string} card
 * @param {boolean} [small]
 */
export function drawCard(card, small = false) {
  const element = h("span", { class: "card", "aria-hidden": "true" });
  paintCard(element, card, small);
  return element;
}

/** @param {string} rank The ghost of a rank, for a place that waits for it. */
export const drawRank = (rank) =>
  svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, rankAt(rank, 32, 45, 3.6));

/** @param {string} suit The ghost of a suit, for its foundation. */
export const drawSuit = (suit) =>
  svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, suitAt(suit, 50, 70, 52));
