/** @import { Game } from "./game.js" */

import { blondesAndBrunettes, dealOut, TABLEAU } from "./blondes-and-brunettes.js";

/** @type {Game} */
export const signora = {
  ...blondesAndBrunettes,
  id: "signora",
  name: "Signora",
  variant: "Signora",
  tagline: "Two decks, ten minutes. Always from the aces.",
  gist: "In alternating colours, build up from the aces and down on the piles.",
  rules: blondesAndBrunettes.rules.map((rule) => rule.replace("the base rank", "an ace")),
  emblem: ["AS", "2H", "3C"],
  deal: (deck) => ({ ...dealOut(deck, 11, TABLEAU), base: "A" }),
};
