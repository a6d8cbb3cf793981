// An analysis as positions to look at, each with its arrows and its words. No DOM.

/** @import { Analysis, Record as RaceRecord, Step } from "#protocol" */
/** @import { Position } from "../games/position.js" */

import { replay } from "../games/record.js";
import { gameById } from "../games/registry.js";
import { playerLabel } from "../ui/players.js";
import { clock } from "../ui/words.js";

/**
 * @typedef {object} Arrow
 * @property {Step} step
 * @property {"played" | "better"} kind
 * @property {string} [label] Who made the step, or what it is good for.
 */
/**
 * @typedef {object} Scene
 * @property {Position} position
 * @property {Arrow[]} arrows
 * @property {string} title
 * @property {string} [tag]
 * @property {string} [text]
 * @property {{label: string, seq: number, line_moves?: number}} [practice] How to play on from it.
 */
/** @typedef {{id: string, name: string, scenes: Scene[]}} Topic */

const FROM_HERE = "Play from here";

/** @type {Record<string, string>} By a turning point's `sight`. */
const SIGHTS = { seen: "Avoidable", hindsight: "Bad luck" };

/**
 * Those of the analysis's topics that have something to show.
 * @param {Analysis} analysis
 * @param {RaceRecord} record
 * @param {boolean} own Whether the run is the reader's.
 * @returns {Topic[]}
 */
export function topicsOf(analysis, record, own) {
  const { winnable_until: winnable, turning_point: point, opponent } = analysis;
  const game = gameById(record.game);
  const run = record.runs.find(({ player }) => player.id === analysis.player) ?? record.runs[0];
  const positions = replay(game, record.seed, run.moves);

  /**
   * @param {{seq: number, text: string}} finding
   * @param {Step | null} played
   * @param {Step | null} other
   * @param {string} label The other step's.
   * @returns {Scene}
   */
  function choice({ seq, text }, played, other, label) {
    /** @type {Arrow[]} */
    const arrows = [];
    if (played) arrows.push({ step: played, kind: "played", label: own ? "Your move" : "Played" });
    if (other) arrows.push({ step: other, kind: "better", label });
    const title = played
      ? `Move ${seq + 1}, at ${clock(run.times_ms[seq])}`
      : "Where the run ended";
    return { position: positions[seq], arrows, title, text, practice: { label: FROM_HERE, seq } };
  }

  /** @returns {Scene[]} */
  function turningPoint() {
    if (!point) return [];
    const scene = choice(point, point.played, point.better, "A way to win");
    const practice = { label: "Try that move again", seq: point.seq };
    return [{ ...scene, tag: SIGHTS[point.sight], practice }];
  }

  /** @returns {Scene[]} For a run that stopped short of a win that was still there. */
  function ending() {
    const [next] = analysis.steps;
    if (point || winnable === null || !next) return [];
    const text = `Nothing was lost yet. ${next.text}, and the deal can be won.`;
    return [choice({ seq: winnable, text }, null, next, "A way to win")];
  }

  /** @returns {Scene[]} */
  function parted() {
    if (!opponent?.parting) return [];
    const { parting, player, score } = opponent;
    const label = `${playerLabel(player)}, who scored ${score}`;
    return [choice(parting, parting.played, parting.opponent_played, label)];
  }

  /** @returns {Scene[]} */
  function winningLine() {
    const { line, steps } = analysis;
    if (winnable === null || !line?.length) return [];
    const along = replay(game, record.seed, [...run.moves.slice(0, winnable), ...line]);
    const from = winnable ? `after move ${winnable}` : "from the deal";
    const text = `One way to win ${from}. It was found with every card known.`;
    let made = 0;
    const scenes = steps.map((step) => {
      const practice = { label: FROM_HERE, seq: winnable, line_moves: made };
      const position = along[winnable + made];
      made += step.moves.length;
      /** @type {Arrow[]} */
      const arrows = [{ step, kind: "better" }];
      return { position, arrows, title: step.text, text, practice };
    });
    return [...scenes, { position: along[winnable + made], arrows: [], title: "Cleared", text }];
  }

  return [
    { id: "turn", name: "Turning point", scenes: turningPoint() },
    { id: "end", name: "Last position", scenes: ending() },
    {
      id: "moments",
      name: "Better moves",
      scenes: analysis.moments.map((each) => choice(each, each.played, each.better, "Better")),
    },
    { id: "opponent", name: "Opponent", scenes: parted() },
    { id: "line", name: "Winning line", scenes: winningLine() },
  ].filter(({ scenes }) => scenes.length);
}
