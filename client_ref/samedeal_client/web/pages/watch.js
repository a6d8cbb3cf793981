// Watching: the list of live races, one race, or a room and each race in it.

/** @import { ListedRace } from "#protocol" */
/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { GAMES } from "../games/registry.js";
import { roomSeats } from "../rooms/seats.js";
import { roomTerms } from "../rooms/terms.js";
import { liveAnswer } from "../ui/answer.js";
import { actions, copyable, link } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { whyResult } from "../ui/explain.js";
import { onceAFrame } from "../ui/frames.js";
import { abreast, pane } from "../ui/pane.js";
import { playerLabel, playerName } from "../ui/players.js";
import { qrCode } from "../ui/qr.js";
import { colourOf, raceClock, racers } from "../ui/racers.js";
import { fullLink, path } from "../ui/routes.js";
import { chartAndVerdict, standings } from "../ui/summary.js";
import { modeName, outcomeName, plural } from "../ui/words.js";
import { codeForm } from "./room.js";

const LIST_EVERY_MS = 3000;

/** @param {ListedRace} listed */
function listedRace({ race, game, mode, players, scores }) {
  const name = GAMES.find(({ id }) => id === game)?.name ?? game;
  const lines = players.map((player) =>
    h("span", "spread", playerName(player), h("b", "", scores[player.id])),
  );
  const content = [h("small", "", `${name} · ${modeName(mode)}`), ...lines];
  return h("li", "", link(path("watch", "race", race), content, "panel"));
}

/** @param {Visit} visit */
async function listPage({ session, until }) {
  const reading = session.read({ type: "list_races", limit: 30 }, until, LIST_EVERY_MS);
  await reading.first();
  return h(
    "div",
    "column",
    h("h1", "", "Watch"),
    liveAnswer(reading, ({ total, races }) =>
      total
        ? [
            h("p", "muted", `${plural(total, "race")} under way`),
            h("ul", "listed halves", races.map(listedRace)),
          ]
        : h("p", "panel empty-note", "No public race is under way. ", link(path(), "Start one")),
    ),
    h(
      "section",
      "panel",
      h("h2", "", "Watch a room"),
      codeForm("Watch", (code) => path("watch", "room", code)),
    ),
  );
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
function watchedRace(session, race, until) {
  const { game, header } = race;
  const panes = abreast(game, []);
  const frames = onceAFrame(session.changed, until);
  for (const player of header.players) {
    const { element, show } = pane(game, {
      title: playerName(player),
      label: `Board of ${playerLabel(player)}`,
      colour: colourOf(header.players, player.id, race.me),
      until,
    });
    const update = (behind = false) => {
      const [position, { outcome }] = [race.boards.get(player.id), race.progressOf(player.id)];
      element.hidden = !position;
      if (position) show(position, outcome ? outcomeName(outcome) : "", behind);
    };
    frames.on(update, until);
    update();
    panes.append(element);
  }
  const hidden = "The boards stay hidden until every run has ended, so nobody can copy a line.";
  const progress = h(
    "section",
    "panel watched",
    raceClock(race, until),
    racers(session, race, until),
    !header.open_table && h("p", "muted", hidden),
  );
  const summary = () =>
    h(
      "div",
      "halves",
      h(
        "section",
        "panel",
        h("h2", "", "Standings"),
        standings(race),
        whyResult({ end: race.end, me: null }).map((sentence) => h("p", "muted", sentence)),
        race.end?.seed &&
          actions(
            link(path("replay", race.id), "Replay", "button primary"),
            link(path("analysis", race.id), "Analysis", "button"),
          ),
      ),
      h("section", "panel", chartAndVerdict(session, race, until)),
    );
  return [
    h(
      "p",
      "muted",
      `${game.name} · ${modeName(header.mode)}${header.open_table ? " · Open table" : ""}`,
    ),
    live(
      session.changed,
      until,
      () => ({ over: !!race.end, gone: race.gone }),
      ({ over, gone }) => {
        if (gone) return h("p", "panel empty-note", "The server no longer has this race.");
        if (race.end?.voided) return h("p", "panel empty-note", race.end.voided);
        return over ? summary() : progress;
      },
    ),
    panes,
  ];
}

/** @param {Visit} visit */
export async function watchPage(visit) {
  const { session, args, until } = visit;
  const [kind, id = ""] = args;
  if (!kind) return listPage(visit);
  const ofRoom = kind === "room";
  await session.watch(
    ofRoom ? { type: "watch_room", code: id, latest: true } : { type: "watch", race: id },
    until,
  );
  let showing = new AbortController();
  until.addEventListener("abort", () => showing.abort());
  const race = live(
    session.changed,
    until,
    () => session.watchedRace?.id,
    () => {
      showing.abort();
      showing = new AbortController();
      return session.watchedRace && watchedRace(session, session.watchedRace, showing.signal);
    },
  );
  if (!ofRoom) return h("div", "column widest", h("h1", "", "Watching a race"), race);

  const code = session.watchedRoom?.code ?? id;
  const between = live(
    session.changed,
    until,
    () => session.watchedRoom,
    (room) => {
      if (!room) return h("p", "panel empty-note", "This room has closed.");
      if (room.race) return null;
      const address = fullLink(path("room", code));
      return h(
        "div",
        "halves",
        h("section", "panel", h("h2", "", "Next race"), roomTerms(room), roomSeats(room)),
        h("section", "panel scan", qrCode(address), copyable("To join it", address)),
      );
    },
  );
  return h("div", "column widest", h("h1", "", "Room ", h("span", "code", code)), race, between);
}
