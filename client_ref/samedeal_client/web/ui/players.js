// How a player is shown. Anyone can take any name, so a badge after it says who has it.

/** @import { Player } from "#protocol" */

import { h } from "./dom.js";
import { path } from "./routes.js";

const MEANINGS = {
  account: "An account: nobody else has this handle",
  guest: "A guest: anyone can take this name, but not the code after it",
  bot: "A program",
  house: "The server's own opponent",
  deleted: "A player who has deleted their data",
};

/** @param {Player} player */
function kindOf({ id, ghost, bot, handle }) {
  if (ghost === "house") return "house";
  if (/^(ghost-)?(anonymous|deleted)(-|$)/.test(id)) return "deleted";
  return bot ? "bot" : handle ? "account" : "guest";
}

/** @param {Player} player A ghost has the id of the player whose run it is, after a prefix. */
const ownerOf = ({ id }) => id.replace(/^ghost-/, "");

/** @param {Player} player */
function badge(player) {
  const { name, handle, ghost, bot } = player;
  const kind = kindOf(player);
  if (kind === "house") return kind;
  if (kind === "deleted") return ghost ? "ghost" : kind;
  const code = ownerOf(player).slice(0, 4).toUpperCase();
  const who = handle ? `@${handle}` : name !== `Guest ${code}` && code;
  return [ghost && "ghost", (bot || !(handle || ghost)) && kind, who].filter(Boolean).join(" ");
}

/** @param {Player} player One whose name is their handle needs it only once. */
const goesByHandle = ({ name, handle, ghost, bot }) => name === handle && !ghost && !bot;

/** @param {string} text In a right-to-left script, it could reorder what is around it. */
const isolated = (text) => (/^[ -~]*$/.test(text) ? text : `\u2068${text}\u2069`);

/** @param {Player} player For where there can only be text. */
export const playerLabel = (player) =>
  goesByHandle(player)
    ? `@${isolated(player.name)}`
    : `${isolated(player.name)} [${isolated(badge(player))}]`;

/**
 * Where room is short, the name gives way and the badge stays.
 * @param {Player} player
 * @param {{linked?: boolean, me?: string | null}} [options]
 */
export function playerName(player, { linked = false, me } = {}) {
  const kind = kindOf(player);
  const name = h("bdi", "", player.name);
  const said = player.id === me ? "you" : goesByHandle(player) ? "" : badge(player);
  const about = { class: `tag ${kind}`, title: MEANINGS[kind], dir: "ltr" };
  return h(
    "span",
    "player",
    linked && !player.ghost && kind !== "deleted"
      ? h("a", { href: path("player", player.id) }, name)
      : name,
    " ",
    h("span", said ? about : { ...about, role: "img", "aria-label": "account" }, said),
  );
}
