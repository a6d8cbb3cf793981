// Cards are two letters, rank then suit, as on the wire.

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
/** Stands for a card that the server has not shown yet. */
export const UNKNOWN = "??";
/** Stands on the board for a card that lies face down. */
export const FACE_DOWN = "##";

const RANK_NAMES = "ace 2 3 4 5 6 7 8 9 10 jack queen king".split(" ");
const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];

/** @param {string} card */
export const rankOf = (card) => RANKS.indexOf(card[0]);

/** @param {string} card */
export const isRed = (card) => card[1] === "D" || card[1] === "H";

/**
 * Whether `card` is one rank above `other`. Ranks wrap.
 * @param {string} card
 * @param {string} other
 */
export const isOneAbove = (card, other) => rankOf(card) === (rankOf(other) + 1) % RANKS.length;

/** @param {string} card A card, or a rank alone. */
export const rankName = (card) => RANK_NAMES[rankOf(card)];

/** @param {string} suit */
export const suitName = (suit) => SUIT_NAMES[SUITS.indexOf(suit)];

/** @param {string} card */
export const cardName = (card) =>
  card === UNKNOWN ? "a card being turned" : `${rankName(card)} of ${suitName(card[1])}`;

/** @param {string} card As it is written in a sentence: 10♥. */
export const cardSign = ([rank, suit]) => rank.replace("T", "10") + "♣♦♥♠"[SUITS.indexOf(suit)];
