// The way from a result to its analysis. Nothing is analysed until the player asks.

/** @import { Session } from "../net/session.js" */

import { actions, button, link } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { path } from "../ui/routes.js";
import { progressBar } from "./progress.js";

/**
 * @param {Session} session
 * @param {{race: string, player: string}} run Our own.
 * @param {boolean} cleared
 * @param {AbortSignal} until
 */
export function analysisOffer(session, run, cleared, until) {
  const about = h(
    "p",
    "muted",
    cleared
      ? "See where your time went, and whether luck had a hand in it."
      : "We can look for the move that let it go, and deal you back in just before it.",
  );
  const status = h("div", "contents", about);

  async function tryAgain() {
    fill(status, progressBar(session, run, until));
    const analysis = await session
      .request({ type: "get_analysis", ...run })
      .finally(() => fill(status, about));
    const { winnable_until: seq, turning_point: point, summary } = analysis;
    if (until.aborted) return;
    if (seq === null) {
      fill(status, h("p", { role: "status" }, summary));
      return;
    }
    await session.start({ type: "practice_from", ...run, seq });
    toast(
      point
        ? `This can still be won. Last time: ${point.played.text}.`
        : "This is where your run ended, and it can still be won.",
    );
  }
  return h(
    "section",
    "panel analysis-offer",
    h("div", "", h("h2", "", cleared ? "How did it go?" : "Where did the win go?"), status),
    actions(
      link(path("analysis", run.race, run.player), "See the analysis", "button"),
      !cleared && button("Try that move again", tryAgain),
    ),
  );
}
