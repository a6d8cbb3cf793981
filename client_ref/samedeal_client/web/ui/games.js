// Choosing among the games that the server offers, and seeing where people are waiting.

/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "./dom.js" */

import { drawCard } from "../board/card.js";
import { loaded } from "../net/loading.js";
import { recall } from "../net/saved.js";
import { actions, button, choice } from "./controls.js";
import { fill, h, setText } from "./dom.js";
import { capital, LEVELS } from "./words.js";

const QUEUES_EVERY_MS = 5000;

/**
 * A maker of tags that say how many other people are waiting for a rated race.
 * @param {Session} session
 * @param {AbortSignal} until
 */
export function waitingTags(session, until) {
  const reading = session.read({ type: "list_queues" }, until, QUEUES_EVERY_MS);
  /** @param {Game[]} games Someone may wait for several of them, so their counts can't be added. */
  const people = (games) =>
    Math.max(
      0,
      ...(reading.answer?.queues ?? [])
        .filter(({ game }) => games.some(({ id }) => id === game))
        .map((queue) => queue.people),
    );
  return (/** @type {Game[]} */ games) => {
    const made = h("span", "tag waiting");
    const update = () => setText(made, people(games) ? `${people(games)} waiting` : "");
    reading.changed.on(update, until);
    update();
    return made;
  };
}

/**
 * A card for each family, and under them the variants of the chosen one.
 * @param {Session} session
 * @param {Game} chosen
 * @param {(game: Game) => void} choose
 * @param {AbortSignal} until
 */
export function gamePicker(session, chosen, choose, until) {
  const { games } = session;
  const tag = waitingTags(session, until);
  /** @param {string} name */
  const membersOf = (name) => games.filter(({ family }) => family === name);
  const [variants, tagline] = [h("div", "contents"), h("p", "")];

  /** @param {Game} game */
  function pick(game) {
    setText(tagline, game.tagline);
    choose(game);
  }
  /** @param {Game} game */
  function showFamily(game) {
    const members = membersOf(game.family);
    /** @type {[string, Content][]} */
    const options = members.map((each) => [each.id, [each.variant, tag([each])]]);
    /** @param {string} id */
    const pickById = (id) => pick(members.find((each) => each.id === id) ?? game);
    fill(variants, members.length > 1 && choice("Variant", options, game.id, pickById));
    pick(game);
  }
  /** @type {[string, Content][]} */
  const families = [...new Set(games.map(({ family }) => family))].map((family) => {
    const members = membersOf(family);
    const cards = members[0].emblem.map((card) => drawCard(card));
    const name = members.length > 1 ? family : members[0].name;
    return [family, [h("span", "emblem", cards), h("b", "", name), tag(members)]];
  });
  showFamily(chosen);
  return h(
    "div",
    "picker",
    choice("Game", families, chosen.family, (family) => showFamily(membersOf(family)[0]), "games"),
    h("div", "variants", variants, tagline),
  );
}

/**
 * Before a start: the guided minute, unless this browser has had it for the game.
 * @param {Game} game
 * @returns {Promise<boolean>} Whether to go on with the start.
 */
export async function offerLesson(game) {
  if (recall("lessons")?.includes(game.id)) return true;
  return (await loaded(import("../table/lesson.js"))).openLesson(game, "Play");
}

/** @param {(level: string) => Promise<unknown>} race */
export const houseButtons = (race) =>
  actions(LEVELS.map((level) => button(capital(level), () => race(level))));
