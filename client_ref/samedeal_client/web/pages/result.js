// How our race came out, and what to play next.

/** @import { Standing } from "#protocol" */
/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { analysisOffer } from "../analysis/offer.js";
import { eventOutcome, partOfField } from "../events/racing.js";
import { hasFlag } from "../games/modes.js";
import { rematchControl } from "../rooms/rematch.js";
import { actions, button, copyable, link } from "../ui/controls.js";
import { dailyBoardPath, shareBox } from "../ui/daily.js";
import { h } from "../ui/dom.js";
import { whyEnded, whyResult } from "../ui/explain.js";
import { whyReduced } from "../ui/ratings.js";
import { fullLink, path } from "../ui/routes.js";
import { chartAndVerdict, ratingChange, standings } from "../ui/summary.js";
import {
  FROM_A_POSITION,
  modeName,
  ordinal,
  plural,
  raceTime,
  scoreName,
  scoreText,
} from "../ui/words.js";

/** @type {Record<string, string>} The starts that are worth repeating as they were. */
const AGAIN = { race_house: "Race the house again", race_ghost: "Try again" };

/**
 * Go on with a practice from before its last move.
 * @param {Session} session
 * @param {Race} race
 */
const playOn = (session, { id, me, storedMoves = 1 }) =>
  session.start({ type: "practice_from", race: id, player: me ?? "", seq: storedMoves - 1 });

/**
 * @param {Race["game"]} game
 * @param {Standing} own
 * @param {Standing[]} all
 */
function headline(game, own, all) {
  if (own.outcome === "voided") return "The race was called off";
  if (all.length === 1) {
    return own.outcome === "cleared" ? "Cleared!" : scoreText(game, own.score);
  }
  const field = all.length > 2 ? ` of ${all.length}` : "";
  if (own.place > 1) return `You came ${ordinal(own.place)}${field}`;
  return all.filter(({ place }) => place === 1).length > 1 ? "A dead heat" : "You won!";
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
function whatNext(session, race, until) {
  const { mode, date, players } = race.header;
  const game = race.game.id;
  const offer = hasFlag(mode, "rematch") ? rematchControl(session, race, until) : null;
  const seed = race.end?.seed;
  const request = race.saved?.request;
  const repeat = request && AGAIN[request.type];
  const alone = players.length === 1;
  const stuck = race.progressOf(race.me ?? "").outcome === "stuck";
  /** @type {(label: string, request: Parameters<Session["start"]>[0]) => HTMLElement} */
  const again = (label, request) => button(label, () => session.start(request), "primary");
  const { room } = session;
  return [
    actions(
      offer?.control,
      repeat && again(repeat, request),
      stuck &&
        hasFlag(mode, "undo") &&
        button("Take back the last move", () => playOn(session, race), "primary"),
      hasFlag(mode, "undo") && again("New deal", { type: "practice", game }),
      date && link(dailyBoardPath(race.game, date), "Daily leaderboard", "button primary"),
      offer && room
        ? link(path("room", room.code), "Back to the room", "button")
        : link(
            path("queue", game),
            hasFlag(mode, "rated") ? "New opponent" : "Race someone",
            "button",
          ),
      seed && link(path("replay", race.id), "Replay", "button"),
      seed &&
        (alone || players.some(({ ghost }) => ghost === "run")) &&
        button("Practise this deal", () => session.start({ type: "practice", game, seed })),
    ),
    offer?.status,
  ];
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function result(session, race, until) {
  if (race.unseen) race.save({ unseen: false });
  const { game, header, end, me } = race;
  const all = end?.standings ?? [];
  const own = all.find(({ player }) => player.id === me) ?? all[0];
  const why = [...whyEnded(race), ...whyResult(race), ...whyReduced(own)].join(" ");
  const wonRace = own.place === 1 && all.length > 1;
  const daily = end?.daily;
  const mode = header.head_start ? FROM_A_POSITION : modeName(header.mode);
  const kind = hasFlag(header.mode, "rated") && !end?.rated ? "Unrated race" : mode;
  /** @type {(label: string, value: import("../ui/dom.js").Content) => HTMLElement} */
  const figure = (label, value) => h("div", "", h("dt", "", label), h("dd", "", value));
  return h(
    "div",
    "column wide result",
    h(
      "section",
      "felt outcome",
      h("p", "", `${game.name} · ${kind}`),
      h("h1", { tabindex: -1 }, headline(game, own, partOfField(session, race) ? [own] : all)),
      why && h("p", "why", why),
      !end?.voided &&
        h(
          "dl",
          "figures",
          figure(scoreName(game), `${own.score}/${game.cards}`),
          figure("Time", raceTime(own.time_ms)),
          own.rating_change != null && figure("Rating", ratingChange(own)),
          daily?.rank && figure("Rank", `${ordinal(daily.rank)} of ${daily.total}`),
          daily && figure("Streak", plural(daily.streak, "day")),
        ),
      header.event
        ? eventOutcome(session, race, header.event, until)
        : whatNext(session, race, until),
    ),
    end?.seed &&
      !end.voided &&
      analysisOffer(race.id, own, { moved: race.storedMoves !== 0, wonRace }),
    !end?.voided &&
      h(
        "section",
        "panel",
        h("h2", "", header.event ? "This race" : "Standings"),
        standings(race),
        !!daily?.rank && shareBox(game, { ...own, ...daily }),
        end?.seed &&
          !header.head_start &&
          copyable("A link to race this run", fullLink(path("ghost", race.id, own.player.id))),
      ),
    !end?.voided && h("section", "panel", chartAndVerdict(session, race, until)),
  );
}
