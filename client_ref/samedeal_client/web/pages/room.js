// Rooms: making one, being invited to one, and waiting in one.

/** @import { Room, WatchingRoom } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { pastedEventPath } from "../events/links.js";
import { gameById } from "../games/registry.js";
import {
  actions,
  button,
  copyable,
  field,
  form,
  link,
  openDialog,
  playerName,
  select,
  textInput,
  warning,
} from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { fullLink, go, path } from "../ui/routes.js";
import { nameField, rename } from "../ui/settings.js";
import { CHOSEN_SEED, clock, OPEN_TABLE, plural } from "../ui/words.js";

const MINUTES = [1, 2, 3, 5, 10, 15, 20, 30, 60];
const SEATS = Array.from({ length: 15 }, (_, index) => index + 2);

/**
 * @param {string} action
 * @param {(code: string) => string} address
 */
export const codeForm = (action, address) =>
  form(
    "inline",
    (value) => go(pastedEventPath(value("code")) ?? address(value("code").trim())),
    field("Room code or event code", textInput("code", { required: true })),
    h("button", { type: "submit", class: "button" }, action),
  );

/**
 * @param {Session} session
 * @param {Game} game
 */
export function openNewRoom(session, game) {
  /** @param {(name: string) => string} value */
  async function create(value) {
    await rename(session, value("name"));
    const { code } = await session.start({
      type: "create_room",
      game: game.id,
      seats: Number(value("seats")),
      time_limit_s: Number(value("clock")) || undefined,
      seed: value("seed") || undefined,
      open_table: !!value("open"),
    });
    go(path("room", code));
  }
  /** @type {[number, string][]} */
  const clocks = MINUTES.map((minutes) => [minutes * 60, plural(minutes, "minute")]);
  /** @type {[number, string][]} */
  const seats = SEATS.map((count) => [count, String(count)]);
  openDialog(`Race a friend at ${game.name}`, () => [
    form(
      "stack",
      create,
      nameField(session),
      h(
        "details",
        "",
        h("summary", "", "Room options"),
        h(
          "div",
          "stack",
          h(
            "div",
            "inline",
            field("Seats", select("seats", seats)),
            field("Clock", select("clock", [["", "The usual"], ...clocks])),
          ),
          field("Seed", textInput("seed", { maxlength: 64, placeholder: "A new, winnable deal" })),
          h("label", "tick", h("input", { type: "checkbox", name: "open" }), OPEN_TABLE),
        ),
      ),
      h("button", { type: "submit", class: "button primary", autofocus: true }, "Create the room"),
    ),
    h("hr"),
    codeForm("Join", (code) => path("room", code)),
  ]);
}

/** @param {Room | WatchingRoom} room */
export function roomTerms({ game, time_limit_s, chosen_seed, open_table }) {
  const terms = [gameById(game).name, time_limit_s && clock(time_limit_s * 1000), "unrated"];
  return [
    h("p", "muted", terms.filter(Boolean).join(" · ")),
    chosen_seed && warning(CHOSEN_SEED),
    open_table && warning(OPEN_TABLE),
  ];
}

/**
 * They can fill a phone's screen, so they go below a page's controls.
 * @param {Room | WatchingRoom} room
 * @param {string} [me]
 */
export function roomSeats({ players, seats }, me) {
  const free = seats - players.length;
  return h(
    "ul",
    { class: "seats", "aria-label": "Seats" },
    players.map((player, index) =>
      h("li", "", playerName(player, { me }), !index && h("span", "muted", "Host")),
    ),
    free > 0 && h("li", "free", `${plural(free, "seat")} free`),
  );
}

/**
 * @param {Session} session
 * @param {Room} room
 */
function lobby(session, room) {
  const { code, players, race } = room;
  const me = session.player?.id;
  const hosting = players[0]?.id === me;
  const canStart = hosting && players.length > 1 && !race;
  async function leave() {
    await session.request({ type: "leave_room" });
    go("#/");
  }
  const next = race
    ? "A race is under way in this room."
    : players.length < room.seats
      ? "The race starts when the seats are full, or when the host starts it."
      : "The next race starts when the host starts it.";
  return [
    h("h1", "", "Room ", h("span", "code", code)),
    roomTerms(room),
    copyable("Send this link to a friend", fullLink(path("room", code))),
    h("p", { class: "muted", role: "status" }, next),
    actions(
      canStart &&
        button("Start the race", () => session.request({ type: "start_room" }), "primary"),
      button("Leave the room", leave),
      h("a", { href: path("watch", "room", code), target: "_blank" }, "Watchers' screen"),
    ),
    roomSeats(room, me),
  ];
}

/**
 * Filling the last seat starts the race, so a guest sees the terms before taking it.
 * @param {Session} session
 * @param {string} code
 * @param {AbortSignal} until
 */
function invitation(session, code, until) {
  /** @param {(name: string) => string} value */
  async function join(value) {
    await rename(session, value("name"));
    await session.start({ type: "join_room", code });
  }
  /** @param {(room: WatchingRoom | null) => Content} draw */
  const part = (draw) => live(session.changed, until, () => session.watchedRoom, draw);
  return [
    h("h1", "", "You're invited to a race"),
    part((room) => (room ? roomTerms(room) : warning("This room has closed."))),
    form(
      "stack",
      join,
      nameField(session),
      h("button", { type: "submit", class: "button primary big" }, "Join the race"),
    ),
    part((room) => room && roomSeats(room)),
    actions(link(path("watch", "room", code), "Just watch"), link(path("rules"), "How to play")),
  ];
}

/** @param {Visit} visit */
export async function roomPage({ session, args: [typed = ""], until }) {
  const { identity } = session;
  await identity.sitIfFree();
  if (until.aborted) return null;
  if (session.room?.code !== typed) await session.watch({ type: "watch_room", code: typed }, until);
  const code = session.room?.code === typed ? typed : (session.watchedRoom?.code ?? typed);
  if (code !== typed && !until.aborted) history.replaceState(null, "", path("room", code));
  let wasIn = false;
  return h(
    "div",
    "column narrow panel",
    live(
      session.changed,
      until,
      () => ({
        room: session.room?.code === code ? session.room : null,
        elsewhere: identity.elsewhere?.room === code,
      }),
      ({ room, elsewhere }) => {
        wasIn ||= !!room;
        if (room) return lobby(session, room);
        if (elsewhere) {
          return [
            h("h1", "", "Room ", h("span", "code", code)),
            h("p", "", "You are in this room in another tab or on another device."),
            actions(button("Play here", () => identity.playHere(), "primary")),
          ];
        }
        if (!wasIn) return invitation(session, code, until);
        const rejoin = button("Rejoin", () => session.start({ type: "join_room", code }));
        return [h("h1", "", "You have left the room"), actions(rejoin, link("#/", "Home"))];
      },
    ),
  );
}
