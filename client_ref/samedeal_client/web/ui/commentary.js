// The race in words, for those who can't see the table.

/** @import { Position } from "../games/position.js" */
/** @import { Race } from "../net/race.js" */
/** @import { Run } from "../net/run.js" */
/** @import { Session } from "../net/session.js" */

import { cardName, rankName, UNKNOWN } from "../games/cards.js";
import { parseMove, pileName, topOf } from "../games/position.js";
import { every } from "./dom.js";
import { announce } from "./notices.js";
import { playerLabel } from "./players.js";
import { CHOSEN_SEED, capital, OPEN_TABLE, outcomeName, plural } from "./words.js";

const WARNINGS_S = [60, 30, 10];
/** Telling of every card that an opponent plays would drown our own moves. */
const MILESTONE = 10;

/**
 * @param {Position} position Before the moves.
 * @param {string[]} moves Those of one gesture: several are a slide.
 */
export function describeMoves(position, moves) {
  const parsed = parseMove(moves[0]);
  if (moves[0] === "redeal") return "turn the waste over for another pass";
  if (!parsed) return "draw from the stock";
  const { source, target, count } = parsed;
  const card = cardName(position.piles[source].at(-count * moves.length) ?? UNKNOWN);
  if (moves.length > 1) return `slide ${pileName(source)} across, down to the ${card}`;
  const under = topOf(position, target);
  const place = `${pileName(target)}${under ? `, on the ${cardName(under)}` : ""}`;
  return `${card}${count > 1 ? ` and ${count - 1} more` : ""} to ${place}`;
}

/**
 * @param {Run} run
 * @param {AbortSignal} until
 */
function narrateRun(run, until) {
  const { base } = run.position;
  announce(`The cards are dealt.${base ? ` The base rank is ${rankName(base)}.` : ""}`);
  run.resolved.on(({ gesture, moves, before }) => {
    const [move] = moves;
    if (gesture.kind === "undo") announce("Undo.");
    else if (gesture.kind === "finish") announce("The win is certain: the cards go home.");
    else if (!move) announce(`No move from ${pileName(gesture.pile)}.`);
    else if (move !== "draw") announce(`${capital(describeMoves(before, moves))}.`);
  }, until);

  let told = run.position;
  run.changed.on(() => {
    if (!run.settled || run.over) return;
    const now = run.position;
    const news = Object.keys(now.piles).flatMap((pile) => {
      const top = topOf(now, pile);
      if (top === topOf(told, pile)) return [];
      return `${capital(pileName(pile))}: ${top ? cardName(top) : "empty"}.`;
    });
    if (now.score > told.score) news.push(`Score ${now.score}.`);
    if (told.stock.length && !now.stock.length) news.push("The stock is empty.");
    if (news.length) announce(news.join(" "));
    told = now;
  }, until);
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function narrate(session, race, until) {
  const { players, chosen_seed, open_table } = race.header;
  if (!race.run) {
    const notes = [
      "The race is about to start.",
      chosen_seed && CHOSEN_SEED,
      open_table && OPEN_TABLE,
    ];
    announce(notes.filter(Boolean).join(" "));
  }
  session.changed
    .until(() => !!race.run || until.aborted)
    .then(() => race.run && !until.aborted && narrateRun(race.run, until));

  const told = new Map(players.map(({ id }) => [id, race.progressOf(id)]));
  session.changed.on(() => {
    for (const player of players) {
      const [id, name] = [player.id, playerLabel(player)];
      const [before, now] = [told.get(id), race.progressOf(id)];
      const passed =
        Math.floor(now.score / MILESTONE) > Math.floor((before?.score ?? 0) / MILESTONE);
      const score = plural(now.score, "card");
      if (now.outcome && !before?.outcome)
        announce(`${name}: ${outcomeName(now.outcome)}, ${score}.`);
      else if (passed && id !== race.me) announce(`${name} has scored ${now.score}.`);
      told.set(id, now);
    }
  }, until);

  const secondsLeft = () => (race.header.ends_at - session.connection.now()) / 1000;
  let last = secondsLeft();
  every(500, until, () => {
    const left = secondsLeft();
    const warning = WARNINGS_S.find((seconds) => left <= seconds && seconds < last);
    if (warning && race.playing) announce(`${warning} seconds left.`);
    last = left;
  });
}
