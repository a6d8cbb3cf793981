/** @import { Player } from "#protocol" */

import { actions, button, copyable, openDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { fullLink, path } from "../ui/routes.js";

/**
 * Show a new recovery code, if there is one, until the player closes it.
 * @param {{player: Player, recovery_code?: string | null}} account
 */
export async function showRecoveryCode({ player, recovery_code: code }) {
  if (!code) return;
  const text = `Recovery code of @${player.handle}: ${code}\nUse it at ${fullLink(path("recover"))}\n`;
  const dialog = openDialog("Your recovery code", (close) => [
    h("p", "", "If you lose your password, this code sets a new one. It won't be shown again."),
    // The whole code must show on a phone, for those who write it down.
    Object.assign(copyable("Recovery code", code), { className: "stack recovery-code" }),
    h("p", "muted", "It works once, and any earlier code has stopped working."),
    actions(
      button("I have kept it", close, "primary"),
      button("Save as a file", () => download("samedeal-recovery-code.txt", text, "text/plain")),
    ),
  ]);
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
}
