// Waiting for a rated race, with a house opponent on offer when nobody comes.

/** @import { Visit } from "../ui/routes.js" */

import { drawCard } from "../board/card.js";
import { UNKNOWN } from "../games/cards.js";
import { gameById } from "../games/registry.js";
import { offerLesson } from "../table/lesson.js";
import { actions, button, link, message } from "../ui/controls.js";
import { every, fill, h, live, setText } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { go, path } from "../ui/routes.js";
import { capital, clock, LEVELS } from "../ui/words.js";

const OFFER_AFTER_MS = 3000;

/** @param {(level: string) => Promise<unknown>} race */
export const houseButtons = (race) =>
  actions(LEVELS.map((level) => button(capital(level), () => race(level))));

export const shuffling = () =>
  h(
    "div",
    "shuffling",
    [UNKNOWN, UNKNOWN, UNKNOWN].map((card) => drawCard(card)),
  );

/** @param {Visit} visit */
export async function queuePage({ session, args: [id], until }) {
  const game = gameById(id);
  const { connection } = session;
  const join = () => session.start({ type: "queue", game: game.id });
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
  const rejoin = () => session.identity.seated && !session.racing && join().catch(complain);
  session.reconnected.on(rejoin, until);
  until.addEventListener("abort", () => connection.send({ type: "leave_queue" }).catch(() => {}));
  await join();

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
  const waited = h("span", "");
  const offer = h("div", { class: "stack offer", "aria-live": "polite" });
  every(250, until, () => {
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
    h("p", "muted", `${game.name} · rated · `, waited),
    h("p", "", game.gist),
    offer,
    link("#/", "Cancel", "button quiet"),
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
            link("#/", "Home", "button"),
          ),
  );
}
