// Replays a finished race from its seed, and checks it without trusting the server.

/** @import { Record as RaceRecord, RunRecord } from "#protocol" */
/** @import { Game, Position } from "./position.js" */

import { commitment, isLegal, legalMoves, play, shuffle } from "./position.js";
import { gameById } from "./registry.js";

const RECORD_VERSION = 1;
const MOVE_LIMIT = 5000;
const SERVER_DEALT = ["ranked", "rematch", "daily", "past_daily", "house"];

/**
 * The opening position and the one after each move. Throws at a move that the rules refuse.
 * @param {Game} game
 * @param {string} seed
 * @param {string[]} moves
 */
export function replay(game, seed, moves) {
  const line = [game.deal(shuffle(game, seed))];
  const positions = [...line];
  for (const [index, move] of moves.entries()) {
    const last = line[line.length - 1];
    if (move === "undo" && line.length > 1) line.pop();
    else if (isLegal(game, last, move)) line.push(play(game, last, move));
    else throw new Error(`move ${index + 1}, ${move}, is illegal`);
    const next = line[line.length - 1];
    positions.push({ ...next, score: Math.max(next.score, positions[index].score) });
  }
  return positions;
}

/**
 * Each rise of a run's score, as `[ms, score]`.
 * @param {Position[]} positions
 * @param {number[]} times
 * @returns {[number, number][]}
 */
export const rises = (positions, times) =>
  times.flatMap((ms, index) =>
    positions[index + 1].score > positions[index].score ? [[ms, positions[index + 1].score]] : [],
  );

/**
 * How the rules end a run that has come to this, or null if they let it go on.
 * @param {Game} game
 * @param {Position[]} positions
 */
function forcedOutcome(game, positions) {
  const last = positions[positions.length - 1];
  if (last.score === game.cards) return "cleared";
  if (!legalMoves(game, last).length) return "stuck";
  return positions.length > MOVE_LIMIT ? "move_limit" : null;
}

/**
 * @param {RaceRecord} record
 * @param {RunRecord} run
 * @param {string | null} forced
 */
function outcomeFits({ mode, runs }, { outcome, player }, forced) {
  if (outcome === forced) return true;
  if (["cleared", "stuck", "move_limit"].includes(outcome)) return false;
  // In practice a stuck board can be undone, so it need not end the run.
  if (forced && !(forced === "stuck" && mode === "practice")) return false;
  return outcome !== "beaten" || !!player.ghost || runs.some((run) => run.outcome === "cleared");
}

/**
 * @param {RaceRecord} record
 * @param {RunRecord} run
 */
function checkRun(record, run) {
  const { moves, times_ms: times } = run;
  const game = gameById(record.game);
  if (record.runs.some((other) => other !== run && other.player.id === run.player.id)) {
    throw new Error("its player has two runs");
  }
  if (record.mode !== "practice" && moves.includes("undo")) throw new Error("it has an undo");
  const positions = replay(game, record.seed, moves);
  const limit = record.time_limit_ms ?? Infinity;
  const timely = times.every((ms, index) => ms >= (times[index - 1] ?? 0) && ms <= limit);
  if (times.length !== moves.length || !timely) throw new Error("its moves' times don't fit");
  const [ms, score] = rises(positions, times).at(-1) ?? [0, positions[0].score];
  if (score !== run.score) throw new Error(`its moves score ${score}, not ${run.score}`);
  if (ms !== run.time_ms) throw new Error(`its time is ${ms} ms, not ${run.time_ms}`);
  if (!outcomeFits(record, run, forcedOutcome(game, positions))) {
    throw new Error(`it can't have ended as ${run.outcome}`);
  }
  const ahead = record.runs.filter(
    (other) => other.score > score || (other.score === score && other.time_ms < ms),
  ).length;
  if (run.place !== ahead + 1) throw new Error(`its place is ${ahead + 1}, not ${run.place}`);
}

/** @param {RaceRecord} record */
function checkSolution({ game: id, seed, solution, chosen_seed, mode }) {
  const game = gameById(id);
  if (!solution) {
    if (chosen_seed === false || SERVER_DEALT.includes(mode)) throw new Error("it is missing");
  } else if (replay(game, seed, solution).at(-1)?.score !== game.cards) {
    throw new Error("it doesn't win");
  }
}

/**
 * What is wrong with a record, or null if nothing is. Throws if its game is unknown.
 * @param {RaceRecord} record
 * @param {string} promised The commitment, as it was given before play if we were there.
 */
export function findFault(record, promised = record.commitment) {
  if (record.version !== RECORD_VERSION) return "The record is in a format this page can't read.";
  if (commitment(gameById(record.game), record.seed) !== promised) {
    return "The seed doesn't match the commitment made before the race.";
  }
  /** @type {[string, () => void][]} */
  const checks = [["The winning line", () => checkSolution(record)]];
  for (const run of record.runs) {
    checks.push([`The run of ${run.player.name}`, () => checkRun(record, run)]);
  }
  for (const [subject, check] of checks) {
    try {
      check();
    } catch (error) {
      return `${subject} is wrong: ${/** @type {Error} */ (error).message}.`;
    }
  }
  return null;
}
