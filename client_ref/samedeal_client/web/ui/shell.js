// What surrounds every page: the player's name, a banner for whatever needs their attention, and
// the sound of a deadline's last seconds.

/** @import { Session } from "../net/session.js" */

import { Emitter } from "../net/emitter.js";
import { sound } from "../table/sounds.js";
import { liveNotice, nextDeadline, noticeLine, showTimesLeft } from "./attention.js";
import {
  dialogNotice,
  field,
  form,
  iconButton,
  link,
  openDialog,
  textInput,
  warning,
} from "./controls.js";
import { every, h, live } from "./dom.js";
import { ignoreDoubleTaps } from "./double-tap.js";
import { toast } from "./notices.js";
import { currentRoute, navigated, path } from "./routes.js";
import { openSettings } from "./settings.js";

const FOR_EVER = new AbortController().signal;
const TICKING_S = 5;

/**
 * @param {boolean} wrong Whether a key has been tried.
 * @returns {Promise<string | null>}
 */
const askInvite = (wrong) =>
  new Promise((resolve) => {
    const dialog = openDialog("This server is private", (close) => [
      wrong
        ? warning("That invite key is wrong.")
        : h("p", "", "Whoever runs it can give you the invite key, or a link."),
      form(
        "inline",
        (value) => {
          resolve(value("key"));
          close();
        },
        field("Invite key", textInput("key", { required: true, autofocus: true })),
        h("button", { type: "submit", class: "button primary" }, "Enter"),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(null));
  });

function markCurrentSection() {
  for (const item of document.querySelectorAll("#masthead nav a")) {
    const { pathname } = /** @type {HTMLAnchorElement} */ (item);
    item.ariaCurrent = pathname === path(currentRoute().name) ? "page" : null;
  }
}

/** @param {Session} session */
function countDown(session) {
  const ticks = new Emitter();
  dialogNotice.append(
    live(
      ticks,
      FOR_EVER,
      () => nextDeadline(session),
      (notice) => notice && noticeLine(session, notice),
    ),
  );
  let before = Infinity;
  every(200, FOR_EVER, () => {
    ticks.emit();
    showTimesLeft(session);
    const { due = Infinity } = nextDeadline(session) || {};
    const left = Math.ceil((due - session.connection.now()) / 1000);
    if (left < before && left > 0 && left <= TICKING_S) sound("tick");
    before = left;
  });
}

/** @param {Session} session */
export function mountShell(session) {
  const { identity, changed } = session;
  identity.askInvite = askInvite;
  identity.notices.on(toast);
  ignoreDoubleTaps();
  navigated.on(() => {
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
  document.getElementById("banner")?.append(liveNotice(session, FOR_EVER));
  countDown(session);
}
