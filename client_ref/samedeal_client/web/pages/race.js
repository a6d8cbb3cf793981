// Our own race: the table while it lasts, and then the result.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { backToEvent, roundTitle } from "../events/racing.js";
import { codeOf, isPassing, pause } from "../net/connection.js";
import { table } from "../table/table.js";
import { actions, button, link, message, openDialog, warning } from "../ui/controls.js";
import { every, h, live, prefersStillness, setText } from "../ui/dom.js";
import { firstMoveRule, whyEnded } from "../ui/explain.js";
import { raceHead } from "../ui/race-head.js";
import { go, path } from "../ui/routes.js";
import { CHOSEN_SEED, OPEN_TABLE, outcomeName, scoreText } from "../ui/words.js";
import { result } from "./result.js";

/** The last move is seen to land, and a clear to be cheered, before the result covers them. */
const LINGER_MS = { cleared: 1700, other: 500 };

/**
 * Stop once every move is stored and the server is answering, unless the player thinks better of
 * it meanwhile: a `stop` that is on its way can't be taken back.
 * @param {Session} session
 * @param {Race} race
 * @param {() => boolean} wanted
 */
async function stop(session, race, wanted) {
  const { connection } = session;
  const due = () => wanted() && race.playing && race.seated;
  while (due()) {
    await session.changed.until(
      () => !due() || (connection.status === "open" && !!race.run?.settled),
    );
    try {
      await connection.send({ type: "ping" });
      if (due()) await connection.send({ type: "stop", race: race.id });
      return;
    } catch (error) {
      if (codeOf(error) === "not_found") session.lose(race);
      else if (isPassing(error)) await pause();
      else if (codeOf(error) !== "run_over") throw error;
      else return;
    }
  }
}

/**
 * @param {Session} session
 * @param {Race} race
 */
function confirmStop(session, race) {
  const score = scoreText(race.game, race.progressOf(race.me ?? "").score);
  const dialog = openDialog("Stop here?", (close) => {
    const confirm = () => stop(session, race, () => dialog.open).then(close);
    const yes = button("Stop and keep my score", confirm, "primary");
    yes.autofocus = true;
    return [h("p", "", `Your run ends with ${score}.`), actions(yes, button("Play on", close))];
  });
}

/**
 * @param {string} title
 * @param {string[]} sentences
 * @param {HTMLElement} action
 */
const lateCurtain = (title, sentences, action) =>
  h(
    "div",
    "curtain late",
    h("div", "panel centred", h("h2", "", title), h("p", "", sentences.join(" ")), action),
  );

/**
 * What lies over the table whenever we can't play on it.
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
function curtain(session, race, until) {
  const { identity, connection } = session;
  const count = h("div", "countdown");
  every(100, until, () => {
    const left = Math.ceil((race.header.starts_at - connection.now()) / 1000);
    setText(count, left > 0 ? String(left) : "Go");
  });
  const { chosen_seed, open_table, event } = race.header;
  const home = () =>
    session.room
      ? link(path("room", session.room.code), "Back to the room", "button")
      : link(path(), "Home", "button");
  return live(
    session.changed,
    until,
    () => ({
      over: !!race.end || race.gone,
      banned: identity.banned,
      outcome: race.progressOf(race.me ?? "").outcome,
      why: whyEnded(race),
      elsewhere: !identity.seated,
      dealt: !!race.run,
    }),
    ({ over, banned, outcome, why, elsewhere, dealt }) => {
      if (over) return null;
      if (banned) return lateCurtain("Stopped", ["Your run ended with the ban."], home());
      if (outcome) {
        const wait = "The result comes when every run has ended. You needn't wait here.";
        return lateCurtain(
          outcomeName(outcome),
          [...why, wait],
          event ? backToEvent(event) : home(),
        );
      }
      if (elsewhere) {
        const text = "You are playing in another tab or on another device.";
        return lateCurtain(
          "Play has moved",
          [text],
          button("Play here", () => identity.playHere(), "primary"),
        );
      }
      if (dealt) return null;
      const rule = firstMoveRule(race);
      return h(
        "div",
        "curtain",
        event && h("h2", "", roundTitle(session, race, until)),
        count,
        h("p", "", race.game.gist),
        rule && warning(rule),
        chosen_seed && warning(CHOSEN_SEED),
        open_table && warning(OPEN_TABLE),
      );
    },
  );
}

/** @param {Visit} visit */
export async function racePage({ session, args: [id = ""], until }) {
  const race = await session.ownRace(id, until);
  if (until.aborted) return null;
  if (!race) {
    go(path("watch", "race", id), true);
    return null;
  }
  const ending = () =>
    race.end
      ? // A daily's rank changes as others play, and its seed comes once the day is over.
        live(
          session.changed,
          until,
          () => [race.end?.seed, race.end?.daily],
          (_, shown) => result(session, race, shown),
        )
      : message(
          "This race is gone",
          "The server no longer has it, so it doesn't count.",
          link(path(), "Home", "button primary"),
        );
  if (race.end || race.gone) return ending();

  const playing = new AbortController();
  until.addEventListener("abort", () => playing.abort());
  const parts = {
    head: raceHead(session, race, playing.signal),
    curtain: curtain(session, race, playing.signal),
    // Without a dialog to close, playing on is what takes a stop back.
    stop() {
      const made = race.run?.made;
      return stop(session, race, () => !until.aborted && race.run?.made === made);
    },
    confirmStop: () => confirmStop(session, race),
  };
  const { element, board } = table(session, race, parts, playing.signal);
  const page = h("div", "contents", element);
  const cleared = () => race.progressOf(race.me ?? "").outcome === "cleared";
  session.changed
    .until(() => !race.playing || until.aborted)
    .then(() => cleared() && board.celebrate());
  session.changed
    .until(() => !!race.end || race.gone || until.aborted)
    .then(async () => {
      const linger = cleared() && !prefersStillness() ? LINGER_MS.cleared : LINGER_MS.other;
      await new Promise((resolve) => setTimeout(resolve, linger));
      if (until.aborted) return;
      playing.abort();
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      page.replaceChildren(ending());
      page.querySelector("h1")?.focus();
    });
  return page;
}
