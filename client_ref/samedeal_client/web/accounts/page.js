// The account's page. For a guest, it is where they claim their player.

/** @import { Device, Player } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { remember } from "../net/saved.js";
import { liveAnswer } from "../ui/answer.js";
import { actions, button, link, openDialog } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { playerName } from "../ui/players.js";
import { path } from "../ui/routes.js";
import { localDate, localDateAndTime } from "../ui/words.js";
import { deviceName, handleField, knownHandle, passwordField, passwordForm } from "./fields.js";
import { dataPanel } from "./own-data.js";
import { showRecoveryCode } from "./recovery-code.js";
import { leave } from "./switching.js";

/** @param {Session} session */
function claimPanel(session) {
  /** @param {(name: string) => string} value */
  async function claim(value) {
    const typed = { handle: value("username"), password: value("new-password") };
    const account = await session.request({ type: "register", ...typed, device: deviceName() });
    remember("name", account.player.name);
    remember("hasAccount", true);
    showRecoveryCode(account);
  }
  return h(
    "section",
    "panel",
    h("h1", "", "Claim your player"),
    h(
      "p",
      "",
      "A guest lives in one browser, which may forget them. With a handle and a password you keep all that you have earned, on any device. No email is needed.",
    ),
    passwordForm(
      "Claim my player",
      claim,
      handleField({ placeholder: "2 to 24 letters and digits" }),
      passwordField("Password", "new-password"),
    ),
    h("p", "muted", "Have an account already? ", link(path("sign-in"), "Sign in")),
  );
}

/**
 * @param {Session} session
 * @param {string} handle
 */
function openPasswordChange(session, handle) {
  openDialog("Change your password", (close) => [
    h("p", "", "This signs out your other devices, and gives you a new recovery code."),
    passwordForm(
      "Change it",
      async (value) => {
        const typed = { password: value("current-password"), new_password: value("new-password") };
        const account = await session.request({ type: "change_password", ...typed });
        close();
        showRecoveryCode(account);
      },
      knownHandle(handle),
      passwordField("Present password", "current-password"),
      passwordField("New password", "new-password"),
    ),
    link(path("recover"), "Forgot your password?"),
  ]);
}

/**
 * @param {Session} session
 * @param {string} handle
 */
function openCodeRenewal(session, handle) {
  openDialog("A new recovery code", (close) => [
    h("p", "", "The code that you have now stops working."),
    passwordForm(
      "Replace the code",
      async (value) => {
        const password = value("current-password");
        const account = await session.request({ type: "new_recovery_code", password });
        close();
        showRecoveryCode(account);
      },
      knownHandle(handle),
      passwordField("Password", "current-password"),
    ),
  ]);
}

/**
 * @param {Session} session
 * @param {AbortSignal} until
 */
function devicesPanel(session, until) {
  const reading = session.read({ type: "list_devices" }, until);
  /** @param {Device} device */
  async function signOut({ id, current }) {
    if (current) return leave(session, { type: "sign_out" });
    await session.request({ type: "sign_out", device: id });
    await reading.refresh();
  }
  /** @param {Device} device */
  function line(device) {
    const name = device.name ?? "Unnamed device";
    // Two browsers of one kind have the same name.
    const since = `Signed in ${localDateAndTime(device.signed_in_at)}`;
    const seen = device.current ? "this device" : `last seen ${localDate(device.seen_at)}`;
    const ariaLabel = `Sign out ${device.current ? "this device" : name}`;
    return h(
      "div",
      "spread",
      h("div", "", h("bdi", "", name), h("br"), h("small", "muted", `${since} · ${seen}`)),
      Object.assign(
        button("Sign out", () => signOut(device)),
        { ariaLabel },
      ),
    );
  }
  return h(
    "section",
    "panel",
    h("h2", "", "Devices"),
    liveAnswer(reading, ({ devices }) => devices.map(line)),
  );
}

/**
 * @param {Session} session
 * @param {Player} player
 * @param {string} handle
 */
const accountPanel = (session, player, handle) =>
  h(
    "section",
    "panel",
    h("h1", "", "Your account"),
    h("p", "", "You are signed in as ", playerName(player, { linked: true }), "."),
    actions(
      button("Change password", () => openPasswordChange(session, handle)),
      button("New recovery code", () => openCodeRenewal(session, handle)),
    ),
  );

/** @param {Visit} visit */
export async function accountPage({ session, until }) {
  await session.connection.opened();
  // Made once, so that what is typed in it outlasts a visitor's becoming a guest.
  const claim = claimPanel(session);
  return h(
    "div",
    "column narrow",
    live(
      session.changed,
      until,
      () => session.player,
      (player, shown) => [
        player?.handle
          ? [accountPanel(session, player, player.handle), devicesPanel(session, shown)]
          : claim,
        player && dataPanel(session, player),
      ],
    ),
  );
}
