// An event on a screen that a whole room reads. It only watches, and draws the latest state.

/** @import { EventInfo, EventLive } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */

import { fromTable } from "../games/position.js";
import { gameById } from "../games/registry.js";
import { Emitter } from "../net/emitter.js";
import { liveAnswer } from "../ui/answer.js";
import { link } from "../ui/controls.js";
import { every, h, live } from "../ui/dom.js";
import { pane } from "../ui/pane.js";
import { playerLabel, playerName } from "../ui/players.js";
import { qrCode } from "../ui/qr.js";
import { fullLink } from "../ui/routes.js";
import { plural } from "../ui/words.js";
import { isArena } from "./known.js";
import { eventPath } from "./links.js";
import { podium, pointsChart } from "./podium.js";
import { situationLine } from "./situation.js";
import { liveTable, resultsTable, standingsTable } from "./tables.js";
import { formatName, gameName, gameOfRound, localMoment, roundName } from "./words.js";

/** As many rows as fit the screen at a size that carries across a room. */
const ROWS = 10;

/**
 * @typedef {object} View What each of the projector's screens draws from.
 * @property {Session} session
 * @property {() => EventInfo} latest
 * @property {() => EventLive | null} races
 * @property {AbortSignal} until
 */

/** @type {(title: Content, ...content: Content[]) => HTMLElement} */
const section = (title, ...content) => h("section", "", h("h2", "", title), ...content);

/** @param {View} view */
const standings = ({ session, latest, until }) =>
  section(
    latest().state === "finished" ? "Final standings" : "Standings",
    live(
      session.changed,
      until,
      () => latest().standings.slice(0, ROWS),
      (lines) => standingsTable(lines, { over: latest().state === "finished" }),
    ),
  );

/** @param {View} view */
function ranking({ session, latest, races, until }) {
  const title = isArena(latest()) ? "Racing now" : gameName(gameOfRound(latest(), latest().round));
  return live(
    session.changed,
    until,
    () => ({ running: races()?.running ?? 0, runs: races()?.ranking.slice(0, ROWS) ?? [] }),
    ({ running, runs }) =>
      section([title, h("span", "muted", `${plural(running, "run")} under way`)], liveTable(runs)),
  );
}

/** @param {View} view */
function leadersBoards({ session, races, until }) {
  const leaders = () =>
    (races()?.boards ?? []).flatMap(({ player, game }) => {
      const run = races()?.ranking.find((run) => run.player.id === player);
      return run ? [{ player: run.player, game }] : [];
    });
  return live(session.changed, until, leaders, (shown, drawing) =>
    h(
      "div",
      "leaders",
      shown.map(({ player, game }, index) => {
        const { element, show } = pane(gameById(game), {
          title: playerName(player),
          label: `Board of ${playerLabel(player)}`,
          colour: `colour-${index}`,
          until: drawing,
          still: true,
        });
        /** @type {object | undefined} */
        let drawn;
        function update() {
          const board = races()?.boards.find((b) => b.player === player.id && b.game === game);
          if (board && board !== drawn) show(fromTable(board), "");
          drawn = board;
        }
        session.changed.on(update, drawing);
        update();
        return element;
      }),
    ),
  );
}

/** @param {View} view */
function gathering({ session, latest, until }) {
  const event = latest();
  const games = [...new Set(event.games)].map(gameName).join(", ");
  const address = fullLink(eventPath(event));
  return [
    h("section", "join", qrCode(address), h("p", "", address.replace(/^https?:\/\//, ""))),
    h(
      "section",
      "",
      h("p", "muted", `${formatName(event)} · ${games}`),
      event.starts_at && h("p", "muted", localMoment(event.starts_at)),
      live(
        session.changed,
        until,
        () => ({ total: latest().total, players: latest().standings.map(({ player }) => player) }),
        ({ total, players }) => [
          h("h2", "", total ? plural(total, "player") : "Scan to join"),
          h(
            "ul",
            { class: "entrants", "aria-label": "Players" },
            players.map((player) => h("li", "", playerName(player))),
          ),
        ],
      ),
    ),
  ];
}

/** @param {View} view */
function countdown({ session, latest, races, until }) {
  const ticks = new Emitter();
  every(100, until, () => ticks.emit());
  const left = () => Math.ceil(((races()?.starts_at ?? 0) - session.connection.now()) / 1000);
  const { round } = latest();
  return h(
    "section",
    "counting",
    h("h2", "", `${roundName(latest(), round)}: ${gameName(gameOfRound(latest(), round))}`),
    live(ticks, until, left, (seconds) => h("div", "countdown", Math.max(seconds, 1))),
  );
}

/** @param {View} view */
function roundResult({ session, latest, until }) {
  const { event, round } = latest();
  const reading = session.read({ type: "get_event_results", event, round }, until);
  return section(
    `Result of round ${round}`,
    liveAnswer(reading, ({ results }) => resultsTable(results.slice(0, ROWS))),
  );
}

/** @param {View} view */
function outcome({ session, latest, until }) {
  const event = latest();
  const chart = isArena(event)
    ? liveAnswer(
        session.read({ type: "get_event_results", event: event.event }, until),
        ({ results }) => pointsChart(event, results),
      )
    : pointsChart(event, null);
  return h("section", "outcome-of-event", podium(event.standings), chart);
}

/** @satisfies {Record<string, (view: View) => Content>} */
const SCREENS = {
  gathering,
  countdown,
  racing: (view) => [ranking(view), standings(view)],
  firstRound: ranking,
  openTable: (view) => [
    isArena(view.latest()) ? standings(view) : ranking(view),
    leadersBoards(view),
  ],
  between: (view) => [roundResult(view), standings(view)],
  standings,
  podium: (view) => [outcome(view), standings(view)],
};

/**
 * @param {EventInfo} event
 * @param {EventLive | null} races
 * @param {number} now
 * @returns {keyof SCREENS}
 */
function screenFor(event, races, now) {
  const arena = isArena(event);
  if (event.state === "open") return "gathering";
  if (event.state === "finished") return event.cancelled ? "standings" : "podium";
  if (!races) return arena || event.racing || !event.round ? "standings" : "between";
  if (!arena && races.starts_at > now) return "countdown";
  if (races.boards.length) return "openTable";
  return !arena && event.round === 1 ? "firstRound" : "racing";
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
export function projector(session, latest, until) {
  const races = () => session.events.liveIn(latest());
  const ticks = new Emitter();
  session.changed.on(() => ticks.emit(), until);
  every(100, until, () => ticks.emit());
  const event = latest();
  return h(
    "div",
    "projector felt",
    h(
      "header",
      "",
      h("h1", "", link(eventPath(event), h("bdi", "", event.name))),
      h("p", "", h("small", "", "Code"), h("b", "code", event.code)),
      situationLine(session, latest, until),
    ),
    live(
      ticks,
      until,
      () => ({
        screen: screenFor(latest(), races(), session.connection.now()),
        round: isArena(latest()) || latest().round,
      }),
      ({ screen }, shown) =>
        h(
          "div",
          { class: "screen", "data-screen": screen },
          SCREENS[screen]({ session, latest, races, until: shown }),
        ),
    ),
  );
}
