// The head of the table: what is being played, and the clock.

/** @import { Race } from "../net/race.js" */

import { icon } from "./controls.js";
import { h } from "./dom.js";
import { raceClock } from "./racers.js";
import { modeName } from "./words.js";

/**
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function raceHead(race, until) {
  const { game, header } = race;
  const notes = [header.chosen_seed && "Chosen seed", header.open_table && "Open table"];
  return h(
    "div",
    "race-head",
    h("a", { href: "#/", class: "button quiet square", "aria-label": "Home" }, icon("back")),
    h(
      "div",
      "title",
      h("h1", "", game.name),
      h("p", "", [modeName(header.mode), header.date, ...notes].filter(Boolean).join(" · ")),
    ),
    raceClock(race, until),
  );
}
