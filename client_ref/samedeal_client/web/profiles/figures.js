// What a player has done in one game, in figures.

/** @import { Profile, WinsAndLosses } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Content } from "../ui/dom.js" */

import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { path, withQuery } from "../ui/routes.js";
import { plural, raceTime, ratingText } from "../ui/words.js";

/** @type {(name: string, value: Content, aside?: Content) => HTMLElement} */
const figure = (name, value, aside) =>
  h("div", "", h("dt", "", name), h("dd", "", value), aside && h("dd", "aside", aside));

/** @param {WinsAndLosses} record */
export const recordWords = ({ wins, losses, draws }) =>
  `${wins} won, ${losses} lost${draws ? `, ${draws} drawn` : ""}`;

/**
 * @param {string} name
 * @param {WinsAndLosses} record
 */
function recordFigure(name, { wins, losses, draws }) {
  const races = wins + losses + draws;
  const aside = `${plural(races, "race")}${draws ? `, ${draws} drawn` : ""}`;
  return races > 0 && figure(name, `${wins} won · ${losses} lost`, aside);
}

/**
 * @param {Profile} profile
 * @param {Game} game
 */
export function figures({ ratings, streaks, totals: all = [], player, needs }, game) {
  const rating = ratings.find((each) => each.game === game.id);
  const streak = streaks.find((each) => each.game === game.id);
  const totals = all.find((each) => each.game === game.id);
  const board = needs?.[game.id] ? "rating" : "established";
  const view = { game: game.id, board, around: player.id, bots: player.bot ? 1 : 0 };
  const races = plural(rating?.races ?? 0, "rated race");
  return h(
    "dl",
    "figures",
    figure(
      rating?.provisional ? "Provisional rating" : "Rating",
      rating ? ratingText(rating) : "None",
      rating?.races ? link(withQuery(path("boards"), view), races) : races,
    ),
    figure("Daily streak", plural(streak?.current ?? 0, "day"), `Best: ${streak?.best ?? 0}`),
    totals && [
      recordFigure("Against players", totals.against_players),
      recordFigure("Against the house", totals.against_house),
    ],
    !!totals?.runs && [
      figure(
        "Clear rate",
        `${Math.round((100 * totals.clears) / totals.runs)}%`,
        `${totals.clears} of ${plural(totals.runs, "run")}`,
      ),
      figure("Mean score", totals.mean_score?.toFixed(1), `Best: ${totals.best_score}`),
      totals.fastest_clear_ms != null && figure("Fastest clear", raceTime(totals.fastest_clear_ms)),
    ],
  );
}
