// The player's own choices: name, looks, and taking their identity elsewhere.

/** @import { Session } from "../net/session.js" */

import { recall, remember } from "../net/saved.js";
import {
  actions,
  button,
  choice,
  copyable,
  field,
  form,
  link,
  openDialog,
  textInput,
} from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./notices.js";
import { fullLink, path } from "./routes.js";
import { applySettings, LOOKS } from "./shell.js";
import { capital } from "./words.js";

/** @param {Session} session */
export const nameField = (session) =>
  field(
    "Your name",
    textInput("name", {
      value: recall("name") && (session.player?.name ?? recall("name")),
      autocapitalize: "words",
      placeholder: session.player?.name ?? "Optional",
    }),
  );

/**
 * @param {Session} session
 * @param {string} name Nothing changes if it is blank.
 */
export async function rename(session, name) {
  if (!name.trim() || name === session.player?.name) return;
  await session.identity.takeSeat();
  await session.request({ type: "set_name", name });
}

/** @param {Session} session */
async function showKey(session) {
  const { identity } = session;
  if (!identity.token) await identity.takeSeat();
  openDialog("Play on another device", () => [
    h("p", "", "Open this link there, and you are the same player, with your ratings and streaks."),
    copyable("Your private link", fullLink(path("key", identity.token ?? ""))),
    h("p", "muted", "Whoever has it can play as you. For a guest, it is also the only way back."),
  ]);
}

/** @param {Session} session */
export function openSettings(session) {
  openDialog("Settings", () => [
    form(
      "inline",
      async (value) => {
        await rename(session, value("name"));
        if (session.player) toast(`You play as ${session.player.name}.`);
      },
      nameField(session),
      h("button", { type: "submit", class: "button" }, "Save"),
    ),
    LOOKS.map(({ key, title, values }) =>
      h(
        "div",
        "field",
        h("span", { "aria-hidden": "true" }, title),
        choice(
          title,
          values.map((value) => [value, capital(value)]),
          recall(key) ?? values[0],
          (value) => {
            remember(key, value);
            applySettings();
          },
        ),
      ),
    ),
    session.player?.handle
      ? link(path("account"), "Your account and devices", "button")
      : actions(
          link(path("account"), "Claim your player", "button"),
          link(path("sign-in"), "Sign in", "button"),
          button("Play on another device", () => showKey(session), "linklike"),
        ),
  ]);
}
