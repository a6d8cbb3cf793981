// Waiting for a rated race, with a house opponent on offer when nobody comes.

/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { drawCard } from "../board/card.js";
import { UNKNOWN } from "../games/cards.js";
import { gameById } from "../games/registry.js";
import { chosenGame } from "../net/offered.js";
import { button, link, message } from "../ui/controls.js";
import { every, fill, h, live, setText } from "../ui/dom.js";
import { houseButtons, offerLesson, waitingTags } from "../ui/games.js";
import { complain } from "../ui/notices.js";
import { currentRoute, go, path } from "../ui/routes.js";
import { clock } from "../ui/words.js";

const OFFER_AFTER_MS = 3000;

export const shuffling = () =>
  h(
    "div",
    "shuffling",
    [UNKNOWN, UNKNOWN, UNKNOWN].map((card) => drawCard(card)),
  );

/**
 * The other games, any of which can be waited for too.
 * @param {Session} session
 * @param {Set<Game>} wanted Changed in place. Its first game stays.
 * @param {() => Promise<unknown>} join
 * @param {AbortSignal} until
 */
function otherGames(session, wanted, join, until) {
  const others = session.games.filter((game) => game !== [...wanted][0]);
  if (!others.length) return null;
  const tag = waitingTags(session, until);
  /** @param {Game} game */
  function row(game) {
    const box = h("input", { type: "checkbox", checked: wanted.has(game) });
    const note = () => {
      if (box.checked) wanted.add(game);
      else wanted.delete(game);
      history.replaceState(null, "", path("queue", ...[...wanted].map(({ id }) => id)));
    };
    box.addEventListener("change", () => {
      note();
      join().catch((error) => {
        // Paired in that very moment, there is nothing to complain of.
        if (until.aborted || session.racing) return;
        box.checked = !box.checked;
        note();
        complain(error);
      });
    });
    return h("label", "tick", box, h("span", "", game.name, " ", tag([game])));
  }
  return h(
    "details",
    { class: "other-games", open: wanted.size > 1 },
    h("summary", "", "Wait for other games too ", tag(others)),
    h("div", "stack", others.map(row)),
  );
}

/** @param {Visit} visit */
export async function queuePage({ session, args, until }) {
  const wanted = new Set((args.length ? args : [chosenGame().id]).map(gameById));
  const [game] = wanted;
  const { connection } = session;
  const leave = () => connection.send({ type: "leave_queue" }).catch(() => {});
  async function join() {
    await session.start({ type: "queue_any", games: [...wanted].map(({ id }) => id) });
    // The request may have outlasted a lost connection, and the page with it.
    if (currentRoute().name !== "queue") leave();
  }
  await session.identity.takeSeat();
  if (!session.racing && !(await offerLesson(game)) && !until.aborted) {
    go(path(""), true);
    return null;
  }
  if (until.aborted) return null;
  if (session.racing) {
    go(path("race", session.racing.id), true);
    return null;
  }
  await join();
  const rejoin = () => session.identity.seated && !session.racing && join().catch(complain);
  session.reconnected.on(rejoin, until);
  until.addEventListener("abort", leave);

  /** @param {string} level */
  async function raceHouse(level) {
    await session.request({ type: "leave_queue" });
    // Someone may have turned up in that very moment.
    if (session.racing) return;
    await session.start({ type: "race_house", game: game.id, level }).catch(async (error) => {
      await join();
      throw error;
    });
  }

  const since = Date.now();
  const [names, waited] = [h("span", ""), h("span", "")];
  const offer = h("div", { class: "stack offer", "aria-live": "polite" });
  every(250, until, () => {
    setText(names, [...wanted].map(({ name }) => name).join(" or "));
    setText(waited, clock(Date.now() - since));
    if (offer.firstChild || Date.now() - since < OFFER_AFTER_MS) return;
    const text = "Nobody has come yet. Keep waiting, or race the house, unrated:";
    fill(offer, h("p", "", text), houseButtons(raceHouse));
  });
  const waiting = h(
    "div",
    "column narrow panel centred",
    shuffling(),
    h("h1", "", "Finding an opponent"),
    h("p", "muted", names, " · rated · ", waited),
    h("p", "", game.gist),
    offer,
    otherGames(session, wanted, join, until),
    link(path(), "Cancel", "button quiet"),
  );
  return live(
    session.changed,
    until,
    () => session.identity.seated,
    (seated) =>
      seated
        ? waiting
        : message(
            "You are no longer waiting here",
            session.identity.banned ? "" : "You are playing in another tab or on another device.",
            button("Wait here", join, "primary"),
            link(path(), "Home", "button"),
          ),
  );
}
