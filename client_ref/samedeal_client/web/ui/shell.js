// What surrounds every page: the player's name, the chosen looks and the current section.

/** @import { Session } from "../net/session.js" */

import { loaded } from "../net/loading.js";
import { recall } from "../net/saved.js";
import { field, form, iconButton, link, openDialog, textInput, warning } from "./controls.js";
import { h, live } from "./dom.js";
import { toast } from "./notices.js";
import { currentRoute, go, navigated, path } from "./routes.js";

const FOR_EVER = new AbortController().signal;

/** @type {{key: "theme" | "deck" | "motion" | "sound" | "hand", title: string, values: string[]}[]} */
export const LOOKS = [
  { key: "theme", title: "Theme", values: ["system", "light", "dark"] },
  { key: "deck", title: "Deck", values: ["two colours", "four colours"] },
  { key: "motion", title: "Motion", values: ["system", "full", "reduced"] },
  { key: "sound", title: "Sound", values: ["on", "off"] },
  { key: "hand", title: "Hand", values: ["right", "left"] },
];

const systemStillness = matchMedia("(prefers-reduced-motion: reduce)");
systemStillness.addEventListener("change", applySettings);

export function applySettings() {
  const { dataset } = document.documentElement;
  for (const { key, values } of LOOKS) dataset[key] = recall(key) ?? values[0];
  if (dataset.motion === "system" && systemStillness.matches) dataset.motion = "reduced";
}

/**
 * @param {boolean} wrong Whether a key has been tried.
 * @returns {Promise<string | null>}
 */
const askInvite = (wrong) =>
  new Promise((resolve) => {
    // A member who is getting back in needs no key.
    if (["sign-in", "recover", "key"].includes(currentRoute().name)) return resolve(null);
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
      h("p", "muted", "Have an account here? ", link(path("sign-in"), "Sign in")),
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
export function mountShell(session) {
  const { identity, changed } = session;
  applySettings();
  identity.askInvite = askInvite;
  identity.notices.on(toast);
  identity.signedOut.on(() => {
    go(path("sign-in"));
    toast("This device has been signed out.");
  });
  navigated.on(() => {
    markCurrentSection();
    changed.emit();
  });
  document.getElementById("account")?.append(
    live(
      changed,
      FOR_EVER,
      () => session.player?.name ?? !!recall("token"),
      (name) =>
        typeof name === "string"
          ? link(path("player"), h("bdi", "", name))
          : !name && link(path("sign-in"), "Sign in"),
    ),
    iconButton("sliders", "Settings", async () =>
      (await loaded(import("./settings.js"))).openSettings(session),
    ),
  );
}
