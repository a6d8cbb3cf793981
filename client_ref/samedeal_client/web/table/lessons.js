// What each game's guided minute shows: a made-up position, a few moves, and the idea behind them.

/** @import { Game } from "../games/game.js" */
/** @import { Position } from "../games/position.js" */

import { cardSign, RANKS, rankOf } from "../games/cards.js";
import { bareTable } from "../games/position.js";

/**
 * @typedef {object} Lesson
 * @property {Record<string, string>} piles Bottom to top. Cards before a `|` lie face down.
 * @property {string} stock In the order of drawing.
 * @property {string} [base]
 * @property {[words: string, moves: string][]} steps Each step's moves are those of one tap.
 * @property {string} idea What makes a better player.
 */

/** @type {Lesson} */
const BOBBY = {
  piles: { f1: "3C 4D 5S 6H" },
  stock: "7C 2H JD 9S",
  steps: [
    ["The aim is to get cards onto the two foundations. Tap the stock to draw one.", "draw"],
    ["A foundation takes a card one rank up or down, in any suit. Tap the 7♣.", "w-f1"],
    ["Draw again.", "draw"],
    [
      "The 2♥ needs the 3♣, which is buried. Tap the 3♣: the cards slide across one by one, " +
        "and it ends on top.",
      "f1-f2 f1-f2 f1-f2 f1-f2 f1-f2",
    ],
    ["Now the 2♥ fits. Tap it.", "w-f2"],
  ],
  idea:
    "Keep a foundation empty, or the two top cards one rank apart. Then you can slide to any " +
    "card, and almost anything that you draw will play.",
};

/**
 * @param {string} base
 * @returns {Lesson}
 */
function blondes(base) {
  /** @param {string} cards Written for a base of ace. */
  const shifted = (cards) =>
    cards.replace(/\b\w/g, (rank) => RANKS[(rankOf(rank) + rankOf(base)) % RANKS.length]);
  /** @param {string} card */
  const sign = (card) => cardSign(shifted(card));
  const tableau = "JC 5D 8H 6S JS KC 8D KS 3H".split(" ");
  return {
    piles: {
      r: shifted("9S 4H QD 5C 2H"),
      f1: shifted("AS"),
      ...Object.fromEntries(tableau.map((card, index) => [`t${index + 1}`, shifted(card)])),
    },
    stock: shifted("3C 9D AD 7S TH"),
    base,
    steps: [
      [`Foundations build up in alternating colours. Tap the reserve's ${sign("2H")}.`, "r-f1"],
      [`Piles build down in alternating colours. Tap the ${sign("5D")}.`, "t2-t4"],
      [
        `The empty pile refilled from the stock, and its ${sign("3C")} can go home. Tap it.`,
        "t2-f1",
      ],
      ["Nothing else moves, so tap the stock. You go through it only once.", "draw"],
      [`The ${sign("AD")} has the base rank, so it starts a foundation. Tap it.`, "w-f2"],
    ],
    idea:
      "Empty a pile whenever you can before you draw. It refills from the stock, and that is one " +
      "card fewer to bury in the waste.",
  };
}

/** @type {Lesson} */
const KLONDIKE = {
  piles: {
    t1: "AH",
    t2: "3D | 9H",
    t3: "5S 6C | TS",
    t4: "8C QC 2S | KC",
    t5: "JD 3S 8H 5H | 4C",
    t6: "2D 7D QH 6H JH | 9D",
    t7: "AD 4D 8S KH 3C TD | 7S",
  },
  stock: "2H 5C QS 9C",
  steps: [
    ["Each suit goes home from its ace up to its king. Tap the A♥.", "t1-f3"],
    [
      "Piles build down in alternating colours, so both nines fit the 10♠. Tap the 9♦: it hides " +
        "more cards.",
      "t6-t3",
    ],
    ["Cards in a run move together. Tap the 10♠ to move both onto the J♥.", "t3-t6:2"],
    ["Only a king starts an empty pile. Tap the K♣.", "t4-t1"],
    ["When no more cards will turn up, tap the stock.", "draw"],
  ],
  idea:
    "Turn up face-down cards before anything else, starting with the pile that hides the most. " +
    "The stock will come round again.",
};

/** @type {Lesson} */
const KLONDIKE_3 = {
  piles: { ...KLONDIKE.piles, t1: "KD", t2: "3D | 9S", t6: "2D 7D QH 6H JH | 4S" },
  stock: "5C JS 8D AS 2H 9C",
  steps: [
    ["Tap the stock. It turns three cards, and only the top one plays.", "draw"],
    ["Piles build down in alternating colours. Tap the 8♦ to put it on the 9♠.", "w-t2"],
    ["Draw again.", "draw"],
    ["The A♠ could go home, but two cards cover it. Tap the stock to start again.", "redeal"],
    ["With the 8♦ gone, the threes fall differently. Draw.", "draw"],
    ["Now the A♠ is on top. Tap it to send it home.", "w-f4"],
  ],
  idea:
    "Playing one card of the stock shifts all that follow it, so the next pass offers new cards. " +
    "On the piles, turn up face-down cards first.",
};

/** @type {Lesson} */
const SPIDER_1 = {
  piles: {
    t1: "7S",
    t2: "5S QS | 9S 8S",
    t3: "9S | KS QS JS TS 3S",
    t4: "8S 5S | 6S 5S 4S 3S 2S AS",
    t5: "4S 7S TS | KS",
    t6: "4S 6S | 2S",
    t7: "AS 8S 3S | 5S",
    t8: "JS 6S | KS",
    t9: "7S 9S TS | 2S",
    t10: "QS 4S | AS",
  },
  stock: "JS 4S 8S TS QS 6S 3S 9S AS 7S",
  steps: [
    ["Build runs down from king to ace. Tap the 7♠ to put it on the 8♠.", "t1-t2"],
    ["That emptied a pile, which takes any card. Tap the 3♠ that blocks the 10♠.", "t3-t1"],
    ["A run moves together. Tap the 9♠ to put its run on the 10♠.", "t2-t3:3"],
    ["Tap the 6♠ to complete the run. It goes home by itself.", "t4-t3:6"],
    ["When you run out of good moves, tap the stock. It deals onto every pile.", "draw"],
  ],
  idea:
    "Work to empty a pile before you deal again. An empty pile takes any card, so it lets you " +
    "sort the others.",
};

/** @type {Lesson} */
const SPIDER_2 = {
  piles: {
    t1: "4H JS | 8S",
    t2: "5S KH | 8H",
    t3: "9S AH | 7H",
    t4: "3S 5H | 9H",
    t5: "6S",
    t6: "4S 6H | QS JS 2H",
    t7: "AS 8H 3S | 5S",
    t8: "JH 6S | KS",
    t9: "7S 9H TS | 2S",
    t10: "QH 4S | AS",
  },
  stock: "JH 4S 8S TH QS 6H 3S 9S AH 7S",
  steps: [
    [
      "Build down from king to ace. The 7♥ fits both eights: tap it, and it joins its suit.",
      "t3-t2",
    ],
    ["A run of one suit moves together. Tap the 8♥.", "t2-t4:2"],
    ["Mixed suits can't move together, but an empty pile is worth it. Tap the 6♠.", "t5-t4"],
    ["An empty pile takes any card. Tap the 2♥ to free the run under it.", "t6-t5"],
    ["When you run out of good moves, tap the stock. It deals onto every pile.", "draw"],
  ],
  idea:
    "Build on a card's own suit whenever you can. Mix suits only to turn up a card or to empty a " +
    "pile, which lets you sort the others.",
};

/** @type {Record<string, Lesson>} By game. */
export const LESSONS = {
  bobby: BOBBY,
  blondes_and_brunettes: blondes("5"),
  signora: blondes("A"),
  klondike: KLONDIKE,
  klondike_3: KLONDIKE_3,
  spider_1: SPIDER_1,
  spider_2: SPIDER_2,
};

/** @param {string} text */
const cardsIn = (text) => text.split(" ").filter(Boolean);

/**
 * @param {Game} game
 * @returns {Position}
 */
export function openingOf(game) {
  const { piles, stock, base = null } = LESSONS[game.id];
  const position = { ...bareTable(game), stock: cardsIn(stock).reverse(), base };
  for (const [pile, cards] of Object.entries(piles)) {
    const [faceUp, faceDown = ""] = cards.split("|").reverse();
    position.piles[pile] = cardsIn(faceUp);
    position.hidden[pile] = cardsIn(faceDown);
  }
  return position;
}
