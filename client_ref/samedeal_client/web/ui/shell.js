// What surrounds every page: the player's name, and a banner for whatever needs their attention.

/** @import { Session } from "../net/session.js" */

import { SHUT_OUT } from "../net/connection.js";
import {
  button,
  field,
  form,
  iconButton,
  link,
  openDialog,
  textInput,
  warning,
} from "./controls.js";
import { h, live } from "./dom.js";
import { toast } from "./notices.js";
import { currentRoute, path } from "./routes.js";
import { openSettings } from "./settings.js";

const FOR_EVER = new AbortController().signal;

/**
 * @param {string | null} refusal
 * @returns {Promise<string | null>}
 */
const askInvite = (refusal) =>
  new Promise((resolve) => {
    const dialog = openDialog("This server is private", (close) => [
      refusal ? warning(refusal) : h("p", "", "Whoever runs it can give you the invite key."),
      form(
        "inline",
        (value) => {
          resolve(value("key").trim());
          close();
        },
        field("Invite key", textInput("key", { required: true, autofocus: true, maxlength: 256 })),
        h("button", { type: "submit", class: "button primary" }, "Enter"),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(null));
  });

/**
 * @param {Session} session
 * @returns {{text: string, urgent?: boolean, href?: string, takeOver?: boolean} | null}
 */
function attention({ connection: { status, stalled }, current, room, races }) {
  const { name, args } = currentRoute();
  // An urgent notice floats over the masthead, which won't do for one that stays.
  if (status === "banned") return { text: SHUT_OUT.banned };
  if (status === "replaced") return { text: SHUT_OUT.replaced, urgent: true, takeOver: true };
  if (status === "lost") return { text: "Connection lost. Reconnecting…", urgent: true };
  if (stalled) return { text: "The server can't store moves just now. Retrying…", urgent: true };
  if (name === "race" && (!current || args[0] === current.id)) return null;
  if (current) return { text: "You have a run in progress.", href: path("race", current.id) };
  const finished = [...races.values()].reverse().find((race) => race.seated);
  if (finished?.end && !finished.resultSeen && finished.header.players.length > 1) {
    return { text: "Your race has finished.", href: path("race", finished.id) };
  }
  if (room && name !== "room") {
    return { text: `You are in room ${room.code}.`, href: path("room", room.code) };
  }
  return null;
}

function markCurrentSection() {
  for (const item of document.querySelectorAll("#masthead nav a")) {
    item.ariaCurrent = item.getAttribute("href") === path(currentRoute().name) ? "page" : null;
  }
}

/** @param {Session} session */
export function mountShell(session) {
  const { connection, changed } = session;
  connection.askInvite = askInvite;
  connection.notices.on(toast);
  markCurrentSection();
  addEventListener("hashchange", () => {
    markCurrentSection();
    changed.emit();
  });
  document.getElementById("account")?.append(
    live(
      changed,
      FOR_EVER,
      () => session.player?.name,
      (name) => name && link(path("player"), h("bdi", "", name)),
    ),
    iconButton("sliders", "Settings", () => openSettings(session)),
  );
  document.getElementById("banner")?.append(
    live(
      changed,
      FOR_EVER,
      () => attention(session),
      (notice) =>
        notice &&
        h(
          "p",
          notice.urgent ? "urgent" : "",
          notice.text,
          notice.href && link(notice.href, "Go back to it"),
          notice.takeOver && button("Play here", () => connection.reconnect(), "primary"),
        ),
    ),
  );
}
