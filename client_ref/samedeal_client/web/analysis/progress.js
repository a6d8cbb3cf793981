// How far the server has got with an analysis that we wait for.

/** @import { Session } from "../net/session.js" */

import { h, setText } from "../ui/dom.js";
import { plural } from "../ui/words.js";

const STARTING = "Analysing the run…";

/** @type {Record<string, string>} */
const STAGES = {
  turning_point: "Looking for the last position that still wins…",
  moments: "Weighing each choice by the cards seen so far…",
  opponent: "Comparing the two runs…",
};

/**
 * @param {Session} session
 * @param {{race: string, player: string}} run
 * @param {AbortSignal} until
 */
export function progressBar(session, { race, player }, until) {
  const bar = h("progress", { max: 100, value: 0, "aria-label": "Analysis" });
  const words = h("p", { class: "muted", role: "status" }, STARTING);
  session.connection.frames.on((frame) => {
    if (frame.type !== "analysis_progress" || frame.race !== race || frame.player !== player)
      return;
    bar.value = frame.percent;
    const waiting = frame.ahead && `Waiting for ${plural(frame.ahead, "other run")}…`;
    setText(words, waiting || (STAGES[frame.stage] ?? STARTING));
  }, until);
  return h("div", "analysing", words, bar);
}
