// A leaderboard or an event's standings in another site's frame. It reads the HTTP API, and has no
// socket and no player. Its address is that of the API's resource, with /embed in place of /api.

/** @import { EventInfo, Leaderboard } from "#protocol" */

import { eventPath } from "../events/links.js";
import { standingsTable } from "../events/tables.js";
import { formatName, roundName } from "../events/words.js";
import { gameById } from "../games/registry.js";
import { Emitter } from "../net/emitter.js";
import { link } from "../ui/controls.js";
import { fill, h, live } from "../ui/dom.js";
import { contendersTable, entriesTable } from "../ui/leaderboard.js";
import { path, withQuery } from "../ui/routes.js";
import { capital, plural } from "../ui/words.js";

const EVERY_MS = 10_000;

const query = new URLSearchParams(location.search);
const resource = location.pathname.replace(`${path()}embed/`, "api/") + location.search;
const changed = new Emitter();
/** @type {{answer?: Leaderboard | EventInfo, problem?: string, refused?: boolean}} */
let known = {};

/** @param {Leaderboard} page */
function leaderboard(page) {
  const { game, board, bots, date, total, contenders } = page;
  const when = board === "season" ? date?.slice(0, 7) : date;
  const count = total > 0 && plural(total, bots ? "bot" : "player");
  const whole = withQuery(path("boards"), { game, board, date, bots: bots ? 1 : null });
  return [
    h("h1", "", `${gameById(game).name}: ${capital(board)} leaderboard`),
    h("small", "", [when, count].filter(Boolean).join(" · ")),
    total > 0 && entriesTable(page, board !== "daily"),
    contenders && contendersTable(contenders),
    !total && !contenders && h("p", "empty-note", "Nobody is on this board yet."),
    h("footer", "", link(whole, "Open in Samedeal")),
  ];
}

/** @param {EventInfo} event */
function standings(event) {
  const { state, round, total, cancelled } = event;
  const stages = { open: "Not started", running: roundName(event, round) };
  const stage = cancelled ? "Called off" : (stages[/** @type {"open"} */ (state)] ?? "Finished");
  const shown = event.standings.slice(0, Number(query.get("limit")) || undefined);
  return [
    h("h1", "", h("bdi", "", event.name)),
    h("small", "", [formatName(event), stage, plural(total, "player")].join(" · ")),
    total > 0
      ? standingsTable(shown, { over: state === "finished" })
      : h("p", "empty-note", "Nobody has joined."),
    h("footer", "", link(eventPath(event), "Open in Samedeal")),
  ];
}

/**
 * A fault that may pass leaves the last table up. The browser sends the ETag by itself.
 * @returns {Promise<typeof known>}
 */
async function read() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  try {
    const response = await fetch(resource, {
      headers: key ? { Authorization: `Bearer ${encodeURIComponent(key.trim())}` } : {},
      signal: AbortSignal.timeout(EVERY_MS),
    });
    const body = await response.json();
    if (response.ok) return { answer: body };
    if (body.type === "error") {
      const refused = !["rate_limited", "unavailable"].includes(body.code);
      return { answer: refused ? undefined : known.answer, problem: body.message, refused };
    }
  } catch {
    // The network or a proxy has failed.
  }
  return { answer: known.answer, problem: "The server isn't answering. Trying again…" };
}

async function refresh() {
  // Asking again for an event that is gone would use up the reader's allowance of wrong codes.
  if (known.refused || (document.hidden && known.answer)) return;
  known = await read();
  changed.emit();
}

document.documentElement.dataset.theme = query.get("theme") ?? "light";
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  live(
    changed,
    new AbortController().signal,
    () => known,
    ({ answer, problem }) => [
      problem && h("p", { class: "warning", role: "status" }, problem),
      ...(answer?.type === "leaderboard" ? leaderboard(answer) : []),
      ...(answer?.type === "event" ? standings(answer) : []),
    ],
  ),
);
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, EVERY_MS);
refresh();
