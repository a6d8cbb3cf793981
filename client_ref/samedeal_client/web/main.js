// Starts the client: one session, the shell around every page, and the page that the address names.

/** @import { Page } from "./ui/routes.js" */

import { hasFlag } from "./games/modes.js";
import { codeOf } from "./net/connection.js";
import { loaded, reloadIfSafe } from "./net/loading.js";
import { Session } from "./net/session.js";
import { button, link, message } from "./ui/controls.js";
import { fill } from "./ui/dom.js";
import { complaint, toast } from "./ui/notices.js";
import { currentRoute, go, navigated, offsetOf, path, startRouting } from "./ui/routes.js";
import { mountShell } from "./ui/shell.js";
import { plural } from "./ui/words.js";

/**
 * Each is loaded when it is first opened. The server learns their names from
 * samedeal_protocol/pages.py, and reads these lines to send a first page's files all at once.
 * @type {Record<string, () => Promise<Page>>}
 */
const PAGES = {
  "": () => import("./pages/home.js").then((m) => m.homePage),
  queue: () => import("./pages/queue.js").then((m) => m.queuePage),
  room: () => import("./pages/room.js").then((m) => m.roomPage),
  event: () => import("./events/page.js").then((m) => m.eventPage),
  race: () => import("./pages/race.js").then((m) => m.racePage),
  ghost: () => import("./pages/links.js").then((m) => m.ghostPage),
  replay: () => import("./pages/replay.js").then((m) => m.replayPage),
  analysis: () => import("./analysis/page.js").then((m) => m.analysisPage),
  watch: () => import("./pages/watch.js").then((m) => m.watchPage),
  boards: () => import("./pages/boards.js").then((m) => m.boardsPage),
  daily: () => import("./pages/daily.js").then((m) => m.dailyPage),
  player: () => import("./pages/profile.js").then((m) => m.profilePage),
  rules: () => import("./pages/rules.js").then((m) => m.rulesPage),
  account: () => import("./accounts/page.js").then((m) => m.accountPage),
  "sign-in": () => import("./accounts/signing-in.js").then((m) => m.signInPage),
  recover: () => import("./accounts/signing-in.js").then((m) => m.recoverPage),
  key: () => import("./accounts/signing-in.js").then((m) => m.keyPage),
  invite: () => import("./pages/links.js").then((m) => m.invitePage),
};
/** A tab opened on one of these takes the player's seat if it is free. On the rest it only looks. */
const PLAYING = ["", "daily", "queue", "room", "race", "invite"];

const session = new Session();
const main = /** @type {HTMLElement} */ (document.getElementById("page"));
/** @type {AbortController | undefined} */
let visit;
let shown = { page: "", offset: 0 };
let hasLoadedPage = false;

/** What is needed the moment that a race starts, or a button of the home page is pressed. */
async function loadAhead() {
  const parts = Promise.all([
    import("./ui/banner.js").then(({ mountBanner }) => mountBanner(session)),
    import("./ui/double-tap.js").then(({ ignoreDoubleTaps }) => ignoreDoubleTaps()),
    PAGES.race(),
    PAGES.queue(),
    PAGES.room(),
    import("./table/lesson.js"),
    import("./events/home.js"),
  ]);
  await loaded(parts);
}

/** @type {Page} */
const unknownPage = () =>
  message("There is no such page", "", link(path(), "Home", "button primary"));

/**
 * In place of a page whose files didn't come.
 * @param {AbortSignal} until
 */
function notLoaded(until) {
  const reload = () => reloadIfSafe(session, until);
  const reloadQuietly = () => reload().catch(() => {});
  // A tab's first page waits, or a file that is lost for good would reload it for ever.
  if (hasLoadedPage) reloadQuietly();
  (hasLoadedPage ? session.stale : session.reconnected).on(reloadQuietly, until);
  const text = "It opens by itself once the server can be reached.";
  return message("This page hasn't loaded", text, button("Try again", reload, "primary"));
}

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
    const page = Object.hasOwn(PAGES, name) ? await loaded(PAGES[name]()) : unknownPage;
    if (until.aborted) return;
    hasLoadedPage = true;
    content = await page({ session, args, query, until });
  } catch (error) {
    // These pass by themselves. Any other is tried again only when the player says so.
    const passing = ["offline", "unavailable", "not_revealed"].includes(codeOf(error) ?? "");
    if (passing) session.stale.on(showPage, until);
    content = codeOf(error) === "not_loaded" ? notLoaded(until) : failure(error);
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

mountShell(session);
navigated.on(showPage);
startRouting(Object.keys(PAGES));
session.tableLoaded = loadAhead();
session.tableLoaded.catch(() =>
  session.reconnected.on(() => reloadIfSafe(session).catch(() => {})),
);
