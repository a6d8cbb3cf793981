// Ratings in words: why one moved less than usual, and what an established player must have.

/** @import { Needs, Standing } from "#protocol" */

import { plural } from "./words.js";

/** @type {Map<unknown, string>} */
const REDUCED = new Map([
  ["walkover", "Your opponent is new and hardly played, so your rating gains next to nothing."],
  ["repeat", "You two have raced several times in the last day, so this counts less for ratings."],
]);

/** @param {Standing} own */
export const whyReduced = ({ rating_reduced }) =>
  rating_reduced ? [REDUCED.get(rating_reduced) ?? "This race counts less for your rating."] : [];

/** @param {Needs} needs As "3 more races and 1 more opponent". */
export const lacking = ({ races, opponents }) =>
  [races && plural(races, "more race"), opponents && plural(opponents, "more opponent")]
    .filter(Boolean)
    .join(" and ") || "a recent rated race";
