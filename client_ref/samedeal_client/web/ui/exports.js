// The quiet line under a table: save it as CSV, or put it on another site.

/** @import { ClientMessage } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "./dom.js" */

import { button, copyable, openDialog } from "./controls.js";
import { h } from "./dom.js";
import { download } from "./download.js";
import { toast } from "./notices.js";
import { fullLink } from "./routes.js";

/** @param {Content[]} buttons */
export const exportsLine = (...buttons) => h("small", "exports", ...buttons);

/**
 * The file comes over the socket, since a private server's members have no key to its HTTP API.
 * @param {Session} session
 * @param {Extract<ClientMessage, {type: `${string}_csv`}>} request
 * @param {unknown[]} naming The parts of the file's name. Empty ones are left out.
 */
export function csvButton(session, request, naming, label = "Download as CSV") {
  async function save() {
    const answer = await session.request(request);
    download(`${["samedeal", ...naming].filter(Boolean).join("-")}.csv`, answer.text, "text/csv");
    if ("next_offset" in answer) {
      toast(`The file has the first ${answer.next_offset?.toLocaleString("en")} rows.`);
    }
  }
  return button(label, save, "linklike");
}

/**
 * @param {string} address The embed's, from `path`.
 * @param {string} title What a screen reader calls the frame.
 * @param {HTMLElement | false} [caution]
 */
export function embedButton(address, title, caution) {
  const frame = h("iframe", { src: fullLink(address), title, width: 400, height: 520 });
  frame.style.maxWidth = "100%";
  const explain = () => [
    copyable("Paste this into your site's HTML", frame.outerHTML),
    caution,
    h(
      "small",
      "",
      "It keeps itself up to date. If this server is private, ask its operator for a read-only " +
        "key, and add #key=KEY to the address.",
    ),
  ];
  return button("Embed", () => void openDialog("Embed this table", explain), "linklike");
}
