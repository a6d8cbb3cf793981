/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { IconName } from "../ui/controls.js" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { loaded } from "../net/loading.js";
import { chosenGame } from "../net/offered.js";
import { remember } from "../net/saved.js";
import { actions, button, field, form, icon, link, openDialog, textInput } from "../ui/controls.js";
import { dailyTile } from "../ui/daily.js";
import { fill, h, live } from "../ui/dom.js";
import { gamePicker, houseButtons, offerLesson } from "../ui/games.js";
import { path } from "../ui/routes.js";
import { WINNABLE } from "../ui/words.js";

/**
 * @param {IconName} mark
 * @param {string} title
 * @param {Content[]} content
 */
const tile = (mark, title, ...content) =>
  h("section", "panel tile", h("h2", "", icon(mark), title), ...content);

/** @param {Promise<Content>} coming A part that the page is of use without, and doesn't wait for. */
function later(coming) {
  const place = h("div", "contents");
  coming.then((content) => fill(place, content), console.warn);
  return place;
}

/**
 * @param {Session} session
 * @param {Game} game
 */
function openSeedDialog(session, game) {
  openDialog("Practise a deal of your choice", () => [
    h("p", "", "Any text is a seed, and always gives the same deal. It may not be winnable."),
    form(
      "inline",
      (value) => session.start({ type: "practice", game: game.id, seed: value("seed") }),
      field("Seed", textInput("seed", { required: true, maxlength: 64, autofocus: true })),
      h("button", { type: "submit", class: "button primary" }, "Deal"),
    ),
  ]);
}

/** @param {Visit} visit */
export function homePage({ session, until }) {
  const raceNow = link("", [icon("bolt"), "Race now"], "button gold big");
  const howToPlay = link("", "How to play");
  const tiles = h("div", "tiles");
  const events = loaded(import("../events/home.js"));
  const offer = loaded(import("../accounts/offer.js"));
  let showing = new AbortController();
  until.addEventListener("abort", () => showing.abort());

  /** @param {Game} game */
  function show(game) {
    showing.abort();
    showing = new AbortController();
    raceNow.href = path("queue", game.id);
    howToPlay.href = path("rules", game.id);
    fill(
      tiles,
      tile(
        "friends",
        "Race a friend",
        h("p", "", "Send a link, and race as soon as they join. A room seats up to 16."),
        actions(
          button("Invite a friend", async () =>
            (await loaded(import("./room.js"))).openNewRoom(session, game),
          ),
          button("Best of three", async () => (await events).bestOfThree(session, game)),
        ),
      ),
      tile("calendar", "Today's daily", dailyTile(session, game, showing.signal)),
      tile(
        "house",
        "Race the house",
        h("p", "", "A computer opponent that sees only what you would, at a human pace. Unrated."),
        houseButtons(
          async (level) =>
            (await offerLesson(game)) &&
            session.start({ type: "race_house", game: game.id, level }),
        ),
      ),
      tile(
        "cards",
        "Practice",
        h("p", "", "On your own, with undo and hints."),
        actions(
          button(
            "Practise",
            async () =>
              (await offerLesson(game)) && session.start({ type: "practice", game: game.id }),
          ),
          button("Choose a seed", () => openSeedDialog(session, game), "linklike"),
        ),
      ),
    );
  }

  /** @param {Game} game */
  function choose(game) {
    if (game !== chosenGame()) remember("game", game.id);
    show(game);
  }
  const picker = live(
    session.changed,
    until,
    () => session.games.map(({ id }) => id),
    (_, shown) => gamePicker(session, chosenGame(), choose, shown),
  );
  return h(
    "div",
    "column wide",
    h(
      "section",
      "hero felt",
      h(
        "div",
        "pitch",
        h("h1", "", "Same deal. ", h("span", "", "Best player wins.")),
        h("p", "", "Race someone at solitaire on the very same cards. No sign-up."),
      ),
      picker,
      h("div", "go", raceNow, howToPlay),
    ),
    later(offer.then((m) => m.accountOffer(session, until))),
    tiles,
    later(events.then((m) => m.eventList(session, until))),
    h("p", "muted footnote", WINNABLE),
  );
}
