// Rooms: making one, being invited to one, and waiting in one.

/** @import { WatchingRoom } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { pastedEventPath } from "../events/links.js";
import { gameById } from "../games/registry.js";
import { lobby } from "../rooms/lobby.js";
import { roomSeats } from "../rooms/seats.js";
import { chosenTerms, optionFields, roomTerms, termFields } from "../rooms/terms.js";
import {
  actions,
  button,
  field,
  form,
  link,
  message,
  openDialog,
  textInput,
  warning,
} from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { offerLesson } from "../ui/games.js";
import { go, path } from "../ui/routes.js";
import { nameField, rename } from "../ui/settings.js";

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
    const terms = chosenTerms(value);
    await rename(session, value("name"));
    if (terms.host_plays && !(await offerLesson(gameById(terms.game)))) return;
    const seed = value("seed") || undefined;
    const { code } = await session.start({ type: "create_room", ...terms, seed, yields: true });
    go(path("room", code));
  }
  const terms = { game: game.id, seats: 2, open_table: false, host_plays: true };
  openDialog("Race friends", () => [
    form(
      "stack",
      create,
      nameField(session),
      termFields(session, terms),
      h(
        "details",
        "",
        h("summary", "", "Room options"),
        h(
          "div",
          "stack",
          field("Seed", textInput("seed", { maxlength: 64, placeholder: "A new, winnable deal" })),
          optionFields(terms),
        ),
      ),
      h("button", { type: "submit", class: "button primary", autofocus: true }, "Create the room"),
    ),
    h("hr"),
    codeForm("Join", (code) => path("room", code)),
  ]);
}

/** @param {WatchingRoom} room */
function whyWait({ full, race }) {
  if (full) return "This room is full. You can join when a seat comes free, or the host adds one.";
  return race && "A race is under way. Join now to be in the next one.";
}

/**
 * Filling the last seat starts the race, so a guest sees the terms before taking it.
 * @param {Session} session
 * @param {string} code
 * @param {string} title
 * @param {AbortSignal} until
 */
function invitation(session, code, title, until) {
  /** @param {(name: string) => string} value */
  async function join(value) {
    const { game } = session.watchedRoom ?? {};
    await rename(session, value("name"));
    if (game && !(await offerLesson(gameById(game)))) return;
    await session.start({ type: "join_room", code, yields: true });
  }
  const joining = form(
    "stack",
    join,
    nameField(session),
    h("button", { type: "submit", class: "button primary big" }, "Join the race"),
  );
  /** @param {(room: WatchingRoom | null) => Content} draw */
  const part = (draw) => live(session.changed, until, () => session.watchedRoom, draw);
  return h(
    "div",
    "column narrow panel",
    h("h1", "", title),
    part((room) => {
      if (!room) return warning("This room has closed.");
      const why = whyWait(room);
      return [...roomTerms(room), why && warning(why)];
    }),
    live(
      session.changed,
      until,
      () => !!session.watchedRoom && !session.watchedRoom.full,
      (open) => open && joining,
    ),
    part((room) =>
      room
        ? [
            roomSeats(room),
            actions(
              link(path("watch", "room", code), "Just watch"),
              link(path("rules", room.game), "How to play"),
            ),
          ]
        : actions(link(path(), "Home", "button")),
    ),
  );
}

/** @param {Visit} visit */
export async function roomPage({ session, args: [typed = ""], until }) {
  const { identity } = session;
  await identity.sitIfFree();
  if (until.aborted) return null;
  // A member watches too, for the progress of a race that they aren't in.
  const watching = session.watch({ type: "watch_room", code: typed }, until);
  if (session.room?.code === typed) watching.catch(() => {});
  else await watching;
  const code = session.watchedRoom?.code ?? typed;
  if (code !== typed && !until.aborted) history.replaceState(null, "", path("room", code));
  let wasIn = false;
  return live(
    session.changed,
    until,
    () => ({ member: session.room?.code === code, elsewhere: identity.elsewhere?.room === code }),
    ({ member, elsewhere }, shown) => {
      wasIn ||= member;
      if (member) return lobby(session, code, shown);
      if (elsewhere) {
        const text = "You are in this room in another tab or on another device.";
        return message(
          `Room ${code}`,
          text,
          button("Play here", () => identity.playHere(), "primary"),
        );
      }
      const title = wasIn ? "You are no longer in this room" : "You're invited to a race";
      return invitation(session, code, title, shown);
    },
  );
}
