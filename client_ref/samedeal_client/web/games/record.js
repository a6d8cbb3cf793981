// Replays a finished race from its seed, and checks it without trusting the server.

/** @import { Record as RaceRecord, RunRecord } from "#protocol" */
/** @import { Game, Position } from "./position.js" */

import { hasFlag } from "./modes.js";
import { isLegal, legalMoves, play } from "./position.js";
import { findBadField } from "./record-fields.js";
import { gameById } from "./registry.js";
import { commitment, shuffle } from "./seed.js";

const RECORD_VERSION = 1;
const MOVE_LIMIT = 5000;
const OUTCOMES_OF_THE_RULES = ["cleared", "stuck", "move_limit"];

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
    if (index >= MOVE_LIMIT) throw new Error(`move ${index + 1} is past the limit of moves`);
    if (move === "undo" && line.length > 1 && last.score < game.cards) line.pop();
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
 * @param {string} outcome
 * @param {string | null} forced
 * @param {boolean} mayUndo With undo, a stuck board need not end the run.
 */
function outcomeFits(outcome, forced, mayUndo) {
  const couldGoOn = !forced || (mayUndo && forced === "stuck");
  return outcome === forced || (couldGoOn && !OUTCOMES_OF_THE_RULES.includes(outcome));
}

/**
 * @param {Game} game
 * @param {string} seed
 * @param {string[]} moves
 */
function replayWithoutUndo(game, seed, moves) {
  const undo = moves.indexOf("undo");
  const positions = replay(game, seed, undo < 0 ? moves : moves.slice(0, undo));
  if (undo >= 0) throw new Error(`move ${undo + 1} is an undo, which only practice allows`);
  return positions;
}

/**
 * @param {RaceRecord} record
 * @param {RunRecord} run
 */
function checkRun(record, run) {
  const { moves, times_ms: times } = run;
  const game = gameById(record.game);
  if (times.length !== moves.length) {
    throw new Error(`it has ${moves.length} moves but ${times.length} times`);
  }
  const limit = record.time_limit_ms ?? Infinity;
  const untimely = times.findIndex((ms, index) => ms < (times[index - 1] ?? 0) || ms > limit);
  if (untimely >= 0) throw new Error(`move ${untimely + 1} has an impossible time`);
  const mayUndo = hasFlag(record.mode, "undo");
  const positions = (mayUndo ? replay : replayWithoutUndo)(game, record.seed, moves);
  const [ms, score] = rises(positions, times).at(-1) ?? [0, positions[0].score];
  if (score !== run.score) throw new Error(`its moves score ${score}, not ${run.score}`);
  if (ms !== run.time_ms) throw new Error(`its time is ${ms} ms, not ${run.time_ms}`);
  if (!outcomeFits(run.outcome, forcedOutcome(game, positions), mayUndo)) {
    throw new Error(`it can't have ended as ${run.outcome}`);
  }
}

/**
 * @param {RunRecord} run
 * @param {RunRecord} other
 */
const beats = (run, other) =>
  run.score > other.score || (run.score === other.score && run.time_ms < other.time_ms);

/**
 * @param {RaceRecord} record
 * @param {RunRecord} run
 */
function checkStanding({ runs }, run) {
  const earlier = runs.slice(0, runs.indexOf(run));
  const place = runs.filter((other) => beats(other, run)).length + 1;
  if (run.place !== place) throw new Error(`its place is ${place}, not ${run.place}`);
  if (earlier.some((other) => beats(run, other))) {
    throw new Error("it is listed after a run that it beat");
  }
  const cleared = runs.some(({ outcome }) => outcome === "cleared");
  // A ghost may have been beaten in the race where it was recorded.
  if (run.outcome === "beaten" && !cleared && !run.player.ghost) {
    throw new Error("it can't have ended as beaten, since no run cleared the board");
  }
  if (earlier.some(({ player }) => player.id === run.player.id)) {
    throw new Error("its player has two runs");
  }
}

/** @param {RaceRecord} record */
function checkSolution({ game: id, seed, solution, chosen_seed, mode }) {
  const game = gameById(id);
  if (!solution) {
    if (chosen_seed === false || hasFlag(mode, "proved")) throw new Error("it is missing");
  } else if (replayWithoutUndo(game, seed, solution).at(-1)?.score !== game.cards) {
    throw new Error("it doesn't win");
  }
}

/**
 * @param {string} subject
 * @param {() => void} check
 */
function faultOf(subject, check) {
  try {
    check();
    return null;
  } catch (error) {
    return `${subject} is wrong: ${/** @type {Error} */ (error).message}.`;
  }
}

/**
 * What is wrong with a record, or null if nothing is. Throws if its game is unknown.
 * The checks are those of samedeal_protocol/verify.py, and shared vectors keep the two equal.
 * @param {RaceRecord} record
 * @param {string} promised The commitment, as it was given before play if we were there.
 */
export function findFault(record, promised = record.commitment) {
  if (record.version !== RECORD_VERSION) return "The record is in a format this page can't read.";
  const field = findBadField(record);
  if (field) return `The record isn't whole: ${field} is missing, or of the wrong type.`;
  const game = gameById(record.game);
  if (/\p{Surrogate}/u.test(record.seed)) return "The seed is not valid Unicode text.";
  if (commitment(game, record.seed) !== promised || record.commitment !== promised) {
    return "The seed doesn't match the commitment made before the race.";
  }
  if (!record.runs.length) return "The record has no runs.";
  for (const check of [checkRun, checkStanding]) {
    for (const run of record.runs) {
      const fault = faultOf(`The run of ${run.player.name}`, () => check(record, run));
      if (fault) return fault;
    }
  }
  return faultOf("The winning line", () => checkSolution(record));
}
