// The ways in: a password, a recovery code or an operator's link, and a guest's private link.

/** @import { Player } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { askApart } from "../net/connection.js";
import { recall } from "../net/saved.js";
import { actions, button, field, form, link, message, textInput } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { playerName } from "../ui/players.js";
import { go, path } from "../ui/routes.js";
import { deviceName, handleField, passwordField, passwordForm } from "./fields.js";
import { showRecoveryCode } from "./recovery-code.js";
import { keepPlayer, mayReplacePlayer, startAgain } from "./switching.js";

/**
 * @param {string} title
 * @param {Content[]} content
 */
const sheet = (title, ...content) =>
  h("div", "column narrow panel", h("h1", "", title), ...content);

/** @param {Visit} visit */
export async function signInPage({ session }) {
  await session.connection.opened();
  if (session.player?.handle) return go(path("account"), true) ?? null;
  /** @param {(name: string) => string} value */
  async function signIn(value) {
    if (!(await mayReplacePlayer(session))) return;
    const typed = { handle: value("username"), password: value("current-password") };
    keepPlayer(await session.request({ type: "sign_in", ...typed, device: deviceName() }));
    startAgain();
  }
  return sheet(
    "Sign in",
    passwordForm("Sign in", signIn, handleField(), passwordField("Password", "current-password")),
    actions(
      link(path("recover"), "Forgot your password?"),
      link(path("account"), "Make an account"),
    ),
  );
}

/**
 * @param {Session} session
 * @param {string} code
 * @param {Player} player Whose it is.
 */
function recoveryForm(session, code, player) {
  /** @param {string} [password] */
  async function recover(password) {
    if (player.id !== session.player?.id && !(await mayReplacePlayer(session))) return;
    const fields = { code, new_password: password, device: deviceName() };
    const back = await session.request({ type: "recover", ...fields });
    keepPlayer(back);
    await showRecoveryCode(back);
    startAgain();
  }
  return [
    h("p", "", "This lets you back in as ", playerName(player), ", and signs out every device."),
    player.handle
      ? passwordForm(
          "Set the password",
          (value) => recover(value("new-password")),
          handleField({ value: player.handle, readonly: true }),
          passwordField("New password", "new-password"),
        )
      : actions(button("Play as that player", () => recover(), "primary")),
  ];
}

/** @param {Visit} visit */
export async function recoverPage({ session, args: [linked] }) {
  // The code is a secret, and has no business in the address bar or under the Back button.
  history.replaceState(null, "", path("recover"));
  const step = h("div", "stack");
  /** @param {string} code */
  async function check(code) {
    const { player } = await session.request({ type: "check_recovery_code", code });
    fill(step, recoveryForm(session, code, player));
  }
  if (linked) await check(linked);
  else {
    step.append(
      form(
        "inline",
        (value) => check(value("code")),
        field("Recovery code", textInput("code", { required: true })),
        h("button", { type: "submit", class: "button primary" }, "Go on"),
      ),
      h("p", "muted", "If you have lost that too, whoever runs this server can give you a link."),
    );
  }
  return sheet("Get back in", step);
}

/** @param {Visit} visit */
export function keyPage({ session, args: [token = ""] }) {
  history.replaceState(null, "", path("key"));
  if (!token) throw new Error("This link has no key in it. Copy it again from Settings.");
  const replacing = recall("token") && recall("token") !== token;
  async function adopt() {
    // A connection is one player's, so the key is tried on another.
    const { player } = await askApart({ type: "identify", token });
    if (replacing && !(await mayReplacePlayer(session))) return;
    keepPlayer({ token, player });
    startAgain();
  }
  const loss = replacing ? " They take the place of this browser's present player." : "";
  return message(
    "Bring your player here",
    `This link holds a player's key, with their ratings and streaks.${loss}`,
    button("Play as that player", adopt, "primary"),
    link(path(), "Cancel", "button"),
  );
}
