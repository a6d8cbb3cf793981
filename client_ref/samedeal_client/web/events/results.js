// What has been played in an event, with its replays: a round at a time, or a player at a time.

/** @import { EventInfo, EventResult } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { liveAnswer } from "../ui/answer.js";
import { field, link, select } from "../ui/controls.js";
import { fill, h, live } from "../ui/dom.js";
import { playerLabel } from "../ui/players.js";
import { path } from "../ui/routes.js";
import { isArena } from "./known.js";
import { longList } from "./long-list.js";
import { resultsTable } from "./tables.js";
import { gameName, gameOfRound, roundsPlayed } from "./words.js";

const ARENA_EVERY_MS = 5000;

/** @param {EventResult} result */
const replayLink = ({ race }) => [" · ", link(path("replay", race), "Replay")];

/**
 * @param {Session} session
 * @param {EventInfo} event
 * @param {{round?: number, player?: string}} which
 * @param {AbortSignal} until
 */
function results(session, event, which, until) {
  const everyMs = isArena(event) && event.state === "running" ? ARENA_EVERY_MS : undefined;
  const request = /** @type {const} */ ({
    type: "get_event_results",
    event: event.event,
    ...which,
  });
  const list = longList(12);
  return liveAnswer(session.read(request, until, everyMs), (answer) =>
    answer.results.length
      ? list(answer.results, (shown) =>
          resultsTable(shown, { me: session.player?.id, more: replayLink }),
        )
      : h("p", "empty-note", "No run has counted."),
  );
}

/**
 * What there is to choose from, the default first: an arena's players, or else the rounds.
 * @param {EventInfo} event
 * @returns {[value: string, label: string][]}
 */
function choices(event) {
  if (!isArena(event)) {
    const rounds = Array.from({ length: roundsPlayed(event) }, (_, index) => index + 1).reverse();
    return rounds.map((n) => [`${n}`, `Round ${n}: ${gameName(gameOfRound(event, n))}`]);
  }
  const played = [...event.standings, event.own].flatMap((line) => (line?.played ? [line] : []));
  const names = new Map(played.map(({ player }) => [player.id, playerLabel(player)]));
  if (!names.size) return [];
  return [["", "Everyone's latest"], ...[...names].sort(([, a], [, b]) => a.localeCompare(b))];
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
export function resultsPanel(session, latest, until) {
  /** @type {string | undefined} Until the player chooses, it follows the latest round. */
  let chosen;
  return live(
    session.changed,
    until,
    () => choices(latest()),
    (options, shown) => {
      if (!options.length) return null;
      const arena = isArena(latest());
      const [picker, part] = [select("results", options, chosen), h("div", "contents")];
      let showing = new AbortController();
      shown.addEventListener("abort", () => showing.abort());
      function show() {
        showing.abort();
        showing = new AbortController();
        const { value } = picker;
        const which = arena ? { player: value || undefined } : { round: Number(value) };
        fill(part, results(session, latest(), which, showing.signal));
      }
      picker.addEventListener("change", () => {
        chosen = picker.value;
        show();
      });
      show();
      return h(
        "section",
        "panel",
        h("h2", "", "Results and replays"),
        field(arena ? "Whose races" : "Round", picker),
        part,
      );
    },
  );
}
