// The line beside the table that gives a hint, or says that it is time to stop.

/** @import { Board } from "../board/board.js" */
/** @import { Race } from "../net/race.js" */
/** @import { Run } from "../net/run.js" */
/** @import { Session } from "../net/session.js" */

import { isSpent } from "../games/outlook.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

const NUDGE_AFTER_MS = 600;

/**
 * @param {Session} session
 * @param {Race} race
 * @param {{board: Board, stop: () => unknown}} parts
 */
export function advice(session, race, { board, stop }) {
  const element = h("div", { class: "advice", role: "status" });
  const stopNow = button("Stop now", stop, "gold");

  async function hint() {
    const { run } = race;
    await run?.changed.until(() => run.settled);
    const { move, moves, why, seq } = await session.request({ type: "get_hint", race: race.id });
    if (!run?.settled || run.seq !== seq) return;
    board.hint(moves ?? []);
    if (move) fill(element, h("span", "", `Hint: ${why}`));
    else if (isSpent(race.game, run.position))
      fill(element, h("span", "", "Nothing in sight helps."), stopNow);
    else fill(element, h("span", "", "No obvious move is left, but a longer line still helps."));
  }

  /**
   * @param {Run} run
   * @param {AbortSignal} until
   */
  function follow(run, until) {
    let spent = false;
    function nudge() {
      const was = spent;
      spent = !run.over && run.settled && isSpent(race.game, run.position);
      if (spent === was) return;
      const stock = run.position.redeals ? "No card of the stock plays" : "The stock is spent";
      fill(element, spent && [h("span", "", `${stock}, and nothing in sight helps.`), stopNow]);
    }
    let idle = setTimeout(nudge, NUDGE_AFTER_MS);
    run.changed.on(() => {
      clearTimeout(idle);
      idle = setTimeout(nudge, NUDGE_AFTER_MS);
    }, until);
    run.resolved.on(({ moves }) => {
      if (!moves.length) return;
      board.hint([]);
      if (!spent) fill(element);
    }, until);
  }

  return { element, hint, follow };
}
