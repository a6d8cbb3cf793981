// Our own race: the table while it lasts, and then the result.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { codeOf } from "../net/connection.js";
import { table } from "../table/table.js";
import { actions, button, link, message, openDialog, warning } from "../ui/controls.js";
import { every, h, live, prefersStillness, setText } from "../ui/dom.js";
import { raceHead } from "../ui/race-head.js";
import { go, path } from "../ui/routes.js";
import { CHOSEN_SEED, OPEN_TABLE, outcomeName, plural } from "../ui/words.js";
import { result } from "./result.js";

/** The last move is seen to land, and a clear to be cheered, before the result covers them. */
const LINGER_MS = { cleared: 1700, other: 500 };

/**
 * @param {Session} session
 * @param {Race} race
 */
async function stop(session, race) {
  const { run } = race;
  await run?.changed.until(() => run.settled);
  if (!race.playing) return;
  await session.request({ type: "stop", race: race.id }).catch((error) => {
    if (codeOf(error) === "not_found") session.lose(race);
    else if (codeOf(error) !== "run_over") throw error;
  });
}

/**
 * @param {Session} session
 * @param {Race} race
 */
function confirmStop(session, race) {
  const score = plural(race.progressOf(race.me ?? "").score, "card");
  openDialog("Stop here?", (close) => {
    const yes = button("Stop and keep my score", () => stop(session, race).then(close), "primary");
    yes.autofocus = true;
    return [
      h("p", "", `Your run ends with ${score} home.`),
      actions(yes, button("Play on", close)),
    ];
  });
}

/**
 * What lies over the table before and after our run.
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
function curtain(session, race, until) {
  const count = h("div", "countdown");
  every(100, until, () => {
    const left = Math.ceil((race.header.starts_at - session.connection.now()) / 1000);
    setText(count, left > 0 ? String(left) : "Go");
  });
  const { chosen_seed, open_table } = race.header;
  return live(
    session.changed,
    until,
    () => {
      const { outcome } = race.progressOf(race.me ?? "");
      const banned = session.connection.status === "banned";
      const ended = outcome ?? (banned ? "stopped" : null);
      return { started: !!race.run, ended: race.end ? null : ended, banned };
    },
    ({ started, ended, banned }) => {
      if (ended) {
        const text = banned
          ? "Your run ended with the ban."
          : "The result comes when every run has ended. You needn't wait here.";
        const words = [h("h2", "", outcomeName(ended)), h("p", "", text)];
        return h(
          "div",
          "curtain late",
          h("div", "panel centred", words, link("#/", "Home", "button")),
        );
      }
      return (
        !started &&
        h(
          "div",
          "curtain",
          count,
          h("p", "", race.game.gist),
          chosen_seed && warning(CHOSEN_SEED),
          open_table && warning(OPEN_TABLE),
        )
      );
    },
  );
}

/** @param {Visit} visit */
export async function racePage({ session, args: [id = ""], until }) {
  const race = await session.ownRace(id);
  if (until.aborted) return null;
  if (!race) {
    go(path("watch", "race", id), true);
    return null;
  }
  const ending = () =>
    race.end
      ? result(session, race, until)
      : message(
          "This race is gone",
          "The server no longer has it, so it doesn't count.",
          link("#/", "Home", "button primary"),
        );
  if (race.end || race.gone) return ending();

  const playing = new AbortController();
  until.addEventListener("abort", () => playing.abort());
  const parts = {
    head: raceHead(race, playing.signal),
    curtain: curtain(session, race, playing.signal),
    stop: () => stop(session, race),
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
