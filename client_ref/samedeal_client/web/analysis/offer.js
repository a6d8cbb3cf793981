// The way from a result to its analysis. Nothing is analysed until the player asks.

/** @import { Standing } from "#protocol" */

import { actions, button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { go, path, withQuery } from "../ui/routes.js";

/**
 * @param {boolean} cleared
 * @param {boolean} moved
 * @param {boolean} wonRace
 */
function wording(cleared, moved, wonRace) {
  if (cleared) return ["How did it go?", "See where your time went."];
  if (!moved) return ["Can it be won?", "Look for a winning line, and play on from any step."];
  return [
    wonRace ? "Could you have cleared it?" : "Where did the win go?",
    "Find the move that let it go, and play on from just before it.",
  ];
}

/**
 * @param {string} race
 * @param {Standing} own
 * @param {{moved: boolean, wonRace: boolean}} run Whether it has a move, and others came behind.
 */
export function analysisOffer(race, own, { moved, wonRace }) {
  const address = path("analysis", race, own.player.id);
  const cleared = own.outcome === "cleared";
  const [question, about] = wording(cleared, moved, wonRace);
  const retry = () => go(withQuery(address, { retry: 1 }));
  return h(
    "section",
    "panel suggestion",
    h("div", "", h("h2", "", question), h("p", "muted", about)),
    actions(
      moved && !cleared && button("Try that move again", retry),
      link(address, "Analysis", "button"),
    ),
  );
}
