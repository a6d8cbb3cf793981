// A race as it stands: the clock, and each player's progress.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { every, h, setText } from "./dom.js";
import { playerName } from "./players.js";
import { clock, ordinal, outcomeName, ratingText } from "./words.js";

const HURRY_MS = 30_000;

/**
 * The class that gives a player the same colour wherever the race is shown. Ours is the first.
 * @param {{id: string}[]} players
 * @param {string} id
 * @param {string | null} [me]
 */
export function colourOf(players, id, me) {
  const others = players.filter((player) => player.id !== me);
  const index = id === me ? 0 : others.findIndex((player) => player.id === id) + (me ? 1 : 0);
  return `colour-${index && ((index - 1) % 5) + 1}`;
}

/**
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function raceClock(race, until) {
  const face = h("div", { class: "clock", role: "timer", "aria-label": "Time left" });
  every(200, until, () => {
    if (race.end && face.textContent) return;
    const { starts_at, ends_at } = race.header;
    const left = ends_at - Math.max(race.connection.now(), starts_at);
    setText(face, clock(left + 999));
    face.classList.toggle("hurry", left < HURRY_MS);
  });
  return face;
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function racers(session, race, until) {
  const { me, header, game } = race;
  const players = [...header.players].sort((a, b) => Number(b.id === me) - Number(a.id === me));
  const crowd = players.length > 4;
  /** @param {number} score */
  const placeOf = (score) => {
    const ahead = players.filter(({ id }) => race.progressOf(id).score > score);
    return `${ordinal(ahead.length + 1)} of ${players.length}`;
  };
  const rows = players.map((player) => {
    const [state, count, bar] = [h("span", "state"), h("b", "score"), h("span", "")];
    const rating = header.ratings?.[player.id];
    const row = h(
      "li",
      colourOf(header.players, player.id, me),
      h("span", "who", playerName(player, { me }), state),
      h("span", "tally", count, h("span", "of", `/${game.cards}`)),
      h("span", "bar", bar),
    );
    const update = () => {
      const { score, outcome } = race.progressOf(player.id);
      setText(count, String(score));
      const note = crowd && player.id === me ? placeOf(score) : rating ? ratingText(rating) : "";
      setText(state, outcome ? outcomeName(outcome) : note);
      bar.style.width = `${(100 * score) / game.cards}%`;
      // In a crowd the leaders come first, where they are seen without scrolling.
      if (players.length > 2) row.style.order = String(player.id === me ? -game.cards - 1 : -score);
    };
    session.changed.on(update, until);
    update();
    return row;
  });
  return h(
    "ol",
    { class: crowd ? "racers crowd" : "racers", "aria-label": "Progress", tabindex: crowd && 0 },
    rows,
  );
}
