// Starts the client: one session, the shell around every page, and the page that the hash names.

/** @import { Page } from "./ui/routes.js" */

import { recall } from "./net/saved.js";
import { Session } from "./net/session.js";
import { boardsPage } from "./pages/boards.js";
import { homePage } from "./pages/home.js";
import { ghostPage, invitePage, keyPage } from "./pages/links.js";
import { profilePage } from "./pages/profile.js";
import { queuePage } from "./pages/queue.js";
import { racePage } from "./pages/race.js";
import { replayPage } from "./pages/replay.js";
import { roomPage } from "./pages/room.js";
import { rulesPage } from "./pages/rules.js";
import { watchPage } from "./pages/watch.js";
import { button, link, message } from "./ui/controls.js";
import { fill } from "./ui/dom.js";
import { chime, messageOf, toast } from "./ui/notices.js";
import { currentRoute, go, path } from "./ui/routes.js";
import { applySettings } from "./ui/settings.js";
import { mountShell } from "./ui/shell.js";

/** @type {Record<string, Page>} */
const PAGES = {
  "": homePage,
  queue: queuePage,
  room: roomPage,
  race: racePage,
  ghost: ghostPage,
  replay: replayPage,
  watch: watchPage,
  boards: boardsPage,
  player: profilePage,
  rules: rulesPage,
  key: keyPage,
  invite: invitePage,
};
/** A tab opened on these says no hello, so it doesn't take the player from a tab in play. */
const ONLOOKING = ["replay", "watch", "rules", "key"];

const session = new Session();
const main = /** @type {HTMLElement} */ (document.getElementById("page"));
/** @type {AbortController | undefined} */
let visit;
let shown = "";

/** @type {Page} */
const unknownPage = () =>
  message("There is no such page", "", link("#/", "Home", "button primary"));

/** @param {unknown} error Why a page can't be shown. */
function failure(error) {
  const { connection } = session;
  const home = link("#/", "Home", "button");
  if (connection.status === "banned") {
    const again = button("Try again", () => connection.reconnect(), "primary");
    return message("You can't play here", "Whoever runs the server can lift the ban.", again, home);
  }
  const again = button("Try again", showPage, "primary");
  return message("That didn't work", messageOf(error), again, home);
}

async function showPage() {
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  const until = visit.signal;
  const { name, args, query } = currentRoute();
  if (recall("token") && !ONLOOKING.includes(name)) session.connection.identify().catch(() => {});
  main.ariaBusy = "true";
  let content;
  try {
    const page = Object.hasOwn(PAGES, name) ? PAGES[name] : unknownPage;
    content = await page({ session, args, query, until });
  } catch (error) {
    const { connection } = session;
    if (connection.status !== "open") {
      connection.changed.on(() => connection.status === "open" && showPage(), until);
    }
    content = failure(error);
  }
  if (until.aborted) return;
  // Within one page, such as a leaderboard's tabs, the keyboard keeps its place.
  const moved = shown !== path(name, ...args);
  shown = path(name, ...args);
  if (moved && !first) main.focus({ preventScroll: true });
  fill(main, content);
  if (moved) scrollTo(0, 0);
  main.dataset.page = name;
  main.ariaBusy = "false";
  const heading = name && main.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · Samedeal` : "Samedeal: race at solitaire";
}

session.seated.on(({ race, resumed }) => {
  const { name } = currentRoute();
  const waiting = ["queue", "room", "race", "ghost"].includes(name);
  if (!resumed && document.hidden) chime();
  if (!resumed) go(path("race", race.id), waiting);
  // A practice run keeps for an hour and nobody waits for it: the banner offers it.
  else if (race.header.mode !== "practice" && (waiting || !name)) go(path("race", race.id), true);
});
session.resumed.on(({ run, header }) => {
  if (header.mode === "practice" && currentRoute().name !== "race") return;
  toast(run?.seq ? `Run resumed after move ${run.seq}.` : "Run resumed.");
});

applySettings();
mountShell(session);
addEventListener("hashchange", showPage);
showPage();
