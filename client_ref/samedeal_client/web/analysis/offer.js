// The way from a result to its analysis. Nothing is analysed until the player asks.

/** @import { Standing } from "#protocol" */

import { actions, button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { go, path, withQuery } from "../ui/routes.js";

/**
 * @param {string} race
 * @param {Standing} own
 * @param {boolean} wonRace Whether others came behind.
 */
export function analysisOffer(race, own, wonRace) {
  const address = path("analysis", race, own.player.id);
  const cleared = own.outcome === "cleared";
  const [question, about] = cleared
    ? ["How did it go?", "See where your time went."]
    : [
        wonRace ? "Could you have cleared it?" : "Where did the win go?",
        "Find the move that let it go, and play on from just before it.",
      ];
  return h(
    "section",
    "panel analysis-offer",
    h("div", "", h("h2", "", question), h("p", "muted", about)),
    actions(
      !cleared && button("Try that move again", () => go(withQuery(address, { retry: 1 }))),
      link(address, "Analysis", "button"),
    ),
  );
}
