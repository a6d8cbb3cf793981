// A room as its members see it.

/** @import { Player, Room } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */

import { actions, button, copyable, form, openDialog } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { qrCode } from "../ui/qr.js";
import { raceClock, racers } from "../ui/racers.js";
import { fullLink, go, path } from "../ui/routes.js";
import { lastRace, namesOf, roomSeats, seated } from "./seats.js";
import { openTerms, roomTerms, tick } from "./terms.js";

/**
 * @param {Room} room
 * @param {Player[]} players
 */
const awayOf = ({ status }, players) => players.filter(({ id }) => status[id] === "away");

/**
 * @param {Room} room
 * @param {boolean} hosting
 */
function whatNext(room, hosting) {
  if (room.race) {
    return hosting
      ? "A race is under way. You can end it once nobody has moved for 30 seconds."
      : "A race is under way in this room.";
  }
  const away = awayOf(room, room.players);
  if (away.length) {
    const missing = `${namesOf(away)} ${away.length > 1 ? "are" : "is"} away.`;
    return `${missing} A race won't start with anyone who isn't here.`;
  }
  const when = seated(room).length < room.seats ? "the seats are full" : "everyone is ready";
  return `The race starts when ${when}, or when ${hosting ? "you start" : "the host starts"} it.`;
}

/**
 * @param {Session} session
 * @param {Room} room
 */
function mainButton(session, room) {
  const me = session.player?.id ?? "";
  if (room.players[0].id !== me) {
    if (room.race) return null;
    const ready = room.status[me] !== "ready";
    const say = () => session.request({ type: "set_ready", ready });
    return ready ? button("I'm ready", say, "primary") : button("I'm not ready", say);
  }
  if (room.race) return button("End the race", () => session.request({ type: "end_room_race" }));
  const away = awayOf(room, seated(room));
  const label = away.length ? "Start without them" : "Start the race";
  const start = () => session.request({ type: "start_room" });
  return seated(room).length - away.length > 1 && button(label, start, "primary");
}

/**
 * @param {Session} session
 * @param {Player} player
 */
function confirmRemoval(session, player) {
  openDialog(`Remove ${namesOf([player])}?`, (close) =>
    form(
      "stack",
      (value) =>
        session
          .request({ type: "remove_member", player: player.id, bar: !!value("bar") })
          .then(close),
      h("p", "", "They lose their seat. If they are racing, their run ends with its score."),
      tick("bar", "Don't let them back in"),
      actions(
        h("button", { type: "submit", class: "button primary" }, "Remove"),
        button("Cancel", close),
      ),
    ),
  );
}

/**
 * The race under way in a room that the page watches.
 * @param {Session} session
 * @param {AbortSignal} until
 */
const raceUnderWay = (session, until) =>
  live(
    session.changed,
    until,
    () =>
      !!session.room?.race && session.room.race === session.watchedRace?.id && session.room.race,
    (id, shown) => {
      const race = id && session.watchedRace;
      if (!race) return null;
      return h("section", "watched", raceClock(race, shown), racers(session, race, shown));
    },
  );

/**
 * @param {Session} session
 * @param {string} code
 * @param {AbortSignal} until
 */
export function lobby(session, code, until) {
  const me = session.player?.id;
  const address = fullLink(path("room", code));
  /** @param {(room: Room, hosting: boolean) => Content} draw */
  const part = (draw) =>
    live(
      session.changed,
      until,
      () => session.room,
      (room) => room && draw(room, room.players[0].id === me),
    );
  async function leave() {
    await session.request({ type: "leave_room" });
    go(path());
  }
  const next = h("div", { class: "muted", role: "status" });
  next.append(part(whatNext));
  const main = h(
    "section",
    "panel",
    h("h1", "", "Room ", h("span", "code", code)),
    part(roomTerms),
    copyable("Send this link to a friend", address),
    next,
    raceUnderWay(session, until),
    part((room, hosting) => [
      actions(
        mainButton(session, room),
        hosting && button("Change", () => openTerms(session, room)),
        button("Leave the room", leave, "quiet"),
      ),
      roomSeats(room, me, hosting ? (player) => confirmRemoval(session, player) : undefined),
    ]),
  );
  const scan = h(
    "section",
    "panel scan",
    qrCode(address),
    h(
      "div",
      "stack",
      h("p", "", "Friends nearby can scan this to join."),
      h("a", { href: path("watch", "room", code), target: "_blank" }, "Watchers' screen"),
    ),
  );
  const last = part((room) => room.last && lastRace(room.last, me));
  return h("div", "column wide lobby", main, h("div", "stack", last, scan));
}
