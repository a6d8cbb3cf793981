// The analysis of one run: where its win went, what could have been seen, and how to win it.

/** @import { Analysis, Record as RaceRecord, RunRecord } from "#protocol" */
/** @import { Visit } from "../ui/routes.js" */

import { gameById } from "../games/registry.js";
import { codeOf } from "../net/connection.js";
import { actions, button, link, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { messageOf } from "../ui/explain.js";
import { complain, toast } from "../ui/notices.js";
import { playerLabel, playerName } from "../ui/players.js";
import { go, path, replayPath, withQuery } from "../ui/routes.js";
import { recordFacts } from "../ui/words.js";
import { fieldChart, timeChart } from "./charts.js";
import { progressBar } from "./progress.js";
import { topicsOf } from "./scenes.js";
import { stage } from "./stage.js";

/** A browser refuses a page that changes its address as often as a scrubber can move. */
const ADDRESS_AFTER_MS = 250;

/**
 * @param {Visit} visit
 * @param {RaceRecord} record
 * @param {RunRecord} run
 * @param {Analysis} analysis
 */
function findings({ session, query, until }, record, { player, score }, analysis) {
  const [game, me] = [gameById(record.game), session.player?.id];
  const whose = { race: record.race, player: player.id };
  const topics = topicsOf(analysis, record, player.id === me);

  // The address keeps the player's place, for a reload, a link, and coming back from practice.
  let [address, timer] = ["", 0];
  function keepPlace() {
    clearTimeout(timer);
    if (address && !until.aborted) history.replaceState(null, "", address);
  }
  /** @type {Parameters<typeof stage>[2]} */
  const page = {
    start: { topic: query.get("show"), scene: Math.trunc(Number(query.get("at"))) || 0 },
    moved(show, at) {
      address = withQuery(path("analysis", whose.race, whose.player), { show, at });
      clearTimeout(timer);
      timer = window.setTimeout(keepPlace, ADDRESS_AFTER_MS);
    },
    replayAt: (seq) => replayPath(whose.race, whose.player, seq),
    async practise(from) {
      keepPlace();
      // The server looks the line up in its cache, which may have dropped it by now.
      if (from.line_moves) await session.request({ type: "get_analysis", ...whose });
      await session.start({ type: "practice_from", ...whose, ...from });
    },
  };
  return [
    h("p", "finding", analysis.summary),
    topics.length > 0 && stage(game, topics, page, until),
    h(
      "div",
      "halves",
      timeChart(analysis, player, me),
      analysis.field && fieldChart(game, analysis.field, score),
    ),
  ];
}

/**
 * Deal the player in at the last position that wins. The findings are for when they come back.
 * @param {Visit["session"]} session
 * @param {Analysis} analysis
 */
async function tryAgain(session, { race, player, winnable_until: seq, line, turning_point }) {
  if (seq === null || !line?.length) return;
  await session.start({ type: "practice_from", race, player, seq });
  toast(
    turning_point
      ? `This can still be won. Last time you chose: ${turning_point.played.text}.`
      : "This is where your run ended, and it can still be won.",
  );
}

/**
 * The progress, and then the findings.
 * @param {Visit} visit
 * @param {RaceRecord} record
 * @param {RunRecord} run
 */
function whenReady(visit, record, run) {
  const { session, query, until } = visit;
  const whose = { race: record.race, player: run.player.id };
  const thenPlay = query.has("retry");
  // Neither Back nor a reload may start the practice again.
  if (thenPlay && !until.aborted) history.replaceState(null, "", location.pathname);
  const part = h("div", "contents");
  function ask() {
    const asking = new AbortController();
    until.addEventListener("abort", () => asking.abort());
    fill(part, h("div", "panel", progressBar(session, whose, asking.signal)));
    const reading = session.read({ type: "get_analysis", ...whose }, asking.signal);
    reading.changed.on(async () => {
      const { answer, error } = reading;
      // The session would ask again after every gap, and a job that has failed costs a lot.
      if (answer || codeOf(error) === "analysis_failed") asking.abort();
      if (answer) {
        if (thenPlay) await tryAgain(session, answer).catch(complain);
        return until.aborted || fill(part, findings(visit, record, run, answer));
      }
      const again = button("Try again", () => [asking.abort(), ask()]);
      fill(part, h("div", "panel", h("p", { role: "alert" }, messageOf(error)), actions(again)));
    }, asking.signal);
  }
  ask();
  return part;
}

/**
 * @param {RaceRecord} record
 * @param {RunRecord} run
 * @param {string | undefined} me
 */
function whoseRun({ race, runs, game }, run, me) {
  const scored = (/** @type {RunRecord} */ { score }) => `${score}/${gameById(game).cards}`;
  if (runs.length === 1) return h("p", "", scored(run), " · ", playerName(run.player, { me }));
  const picker = select(
    "run",
    runs.map((each) => {
      const name = each.player.id === me ? "You" : playerLabel(each.player);
      return [each.player.id, `${scored(each)} · ${name}`];
    }),
    run.player.id,
  );
  picker.ariaLabel = "Whose run";
  picker.addEventListener("change", () => go(path("analysis", race, picker.value), true));
  return picker;
}

/** @param {Visit} visit */
export async function analysisPage(visit) {
  const { session, args } = visit;
  const [race = "", named] = args;
  const { record } = await session.request({ type: "get_replay", race });
  const me = session.player?.id;
  const wanted = record.runs.find(({ player }) => player.id === (named || me));
  if (named && !wanted) throw new Error("That player has no run in this race.");
  const run = wanted ?? record.runs[0];
  return h(
    "div",
    "column wide analysis",
    h(
      "header",
      "",
      h("div", "spread", h("h1", "", "Analysis"), whoseRun(record, run, me)),
      h("small", "", recordFacts(record), " · ", link(path("replay", record.race), "Replay")),
    ),
    whenReady(visit, record, run),
  );
}
