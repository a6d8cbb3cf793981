// Starts the client: one session, the shell around every page, and the page that the address names.

/** @import { Page } from "./ui/routes.js" */

import { eventPage } from "./events/page.js";
import { hasFlag } from "./games/modes.js";
import { codeOf } from "./net/connection.js";
import { Session } from "./net/session.js";
import { boardsPage } from "./pages/boards.js";
import { dailyPage } from "./pages/daily.js";
import { homePage } from "./pages/home.js";
import { ghostPage, invitePage, keyPage } from "./pages/links.js";
import { profilePage } from "./pages/profile.js";
import { queuePage } from "./pages/queue.js";
import { racePage } from "./pages/race.js";
import { replayPage } from "./pages/replay.js";
import { roomPage } from "./pages/room.js";
import { rulesPage } from "./pages/rules.js";
import { watchPage } from "./pages/watch.js";
import { sound } from "./table/sounds.js";
import { button, link, message } from "./ui/controls.js";
import { fill } from "./ui/dom.js";
import { complaint, toast } from "./ui/notices.js";
import { currentRoute, go, navigated, offsetOf, path, startRouting } from "./ui/routes.js";
import { applySettings } from "./ui/settings.js";
import { mountShell } from "./ui/shell.js";
import { plural } from "./ui/words.js";

/** @type {Record<string, Page>} The server learns their names from samedeal_protocol/pages.py. */
const PAGES = {
  "": homePage,
  queue: queuePage,
  room: roomPage,
  event: eventPage,
  race: racePage,
  ghost: ghostPage,
  replay: replayPage,
  watch: watchPage,
  boards: boardsPage,
  daily: dailyPage,
  player: profilePage,
  rules: rulesPage,
  key: keyPage,
  invite: invitePage,
};
/** A tab opened on one of these takes the player's seat if it is free. On the rest it only looks. */
const PLAYING = ["", "daily", "queue", "room", "race", "invite"];

const session = new Session();
const main = /** @type {HTMLElement} */ (document.getElementById("page"));
/** @type {AbortController | undefined} */
let visit;
let shown = { page: "", offset: 0 };

/** @type {Page} */
const unknownPage = () =>
  message("There is no such page", "", link(path(), "Home", "button primary"));

/** @param {unknown} error Why a page can't be shown. */
function failure(error) {
  const retry = () => session.identity.look().then(showPage, showPage);
  const buttons = [button("Try again", retry, "primary"), link(path(), "Home", "button")];
  if (codeOf(error) === "banned") {
    return message("You can't play here", "Whoever runs the server can lift the ban.", buttons);
  }
  const title = codeOf(error) === "not_revealed" ? "This isn't open yet" : "That didn't work";
  return message(title, complaint(error), buttons);
}

async function showPage() {
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  const until = visit.signal;
  const { name, args, query } = currentRoute();
  if (first && PLAYING.includes(name)) session.identity.sitIfFree().catch(() => {});
  main.ariaBusy = "true";
  let content;
  try {
    const page = Object.hasOwn(PAGES, name) ? PAGES[name] : unknownPage;
    content = await page({ session, args, query, until });
  } catch (error) {
    // These pass by themselves. Any other is tried again only when the player says so.
    const passing = ["offline", "unavailable", "not_revealed"].includes(codeOf(error) ?? "");
    if (passing) session.stale.on(showPage, until);
    content = failure(error);
  }
  if (until.aborted) return;
  // Within one page, such as a leaderboard's tabs, the keyboard keeps its place.
  const before = shown;
  shown = { page: path(name, ...args), offset: offsetOf(query) };
  const moved = shown.page !== before.page;
  if (moved && !first) main.focus({ preventScroll: true });
  fill(main, content);
  if (moved || shown.offset !== before.offset) scrollTo(0, 0);
  main.dataset.page = name;
  main.ariaBusy = "false";
  const heading = name && main.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · Samedeal` : "Samedeal: race at solitaire";
}

session.seated.on(({ race, resumed }) => {
  const { name, args } = currentRoute();
  if (name === "race" && args[0] === race.id) return;
  const waiting = ["queue", "room", "race", "ghost"].includes(name);
  if (!resumed && document.hidden) sound("start");
  // Others wait for a race that began while we were away, whatever page we come back on.
  const missed = hasFlag(race.header.mode, "countdown") && !race.wasKnown;
  if (!resumed || missed) go(path("race", race.id), waiting);
  // Nobody waits for a run that gives way to others: the banner offers it.
  else if (session.racing && (!name || name === "room" || name === "queue")) {
    go(path("race", race.id), true);
  }
});
session.resumed.on((race) => {
  const { run, saved } = race;
  const lost = (saved?.made ?? 0) - (run?.made ?? 0);
  race.save({ made: undefined });
  if (lost <= 0 && !session.racing && currentRoute().name !== "race") return;
  const loss = lost > 0 ? ` ${plural(lost, "later move")} hadn't reached the server.` : "";
  toast(`Run resumed${run?.seq ? ` after move ${run.seq}` : ""}.${loss}`);
});

applySettings();
mountShell(session);
navigated.on(showPage);
startRouting();
