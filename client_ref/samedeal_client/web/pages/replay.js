// A finished race played back: the runs side by side on one clock, or the winning line.

/** @import { Record as RaceRecord } from "#protocol" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { findFault, replay } from "../games/record.js";
import { gameById } from "../games/registry.js";
import {
  actions,
  button,
  choice,
  field,
  icon,
  iconButton,
  link,
  playerName,
  select,
} from "../ui/controls.js";
import { every, fill, h, setText } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { abreast, pane } from "../ui/pane.js";
import { playerLabel } from "../ui/players.js";
import { colourOf } from "../ui/racers.js";
import { path } from "../ui/routes.js";
import { verification } from "../ui/summary.js";
import {
  dailyDate,
  LAG_CREDIT,
  lagCredit,
  localDate,
  modeName,
  ordinal,
  outcomeName,
  raceTime,
} from "../ui/words.js";

const TICK_MS = 50;
const SOLUTION_PACE_MS = 500;
const SPEEDS = [1, 2, 4, 8];

/**
 * @typedef {object} Track
 * @property {Content} title
 * @property {string} label
 * @property {string} colour
 * @property {string[]} moves
 * @property {number[]} times
 * @property {string} ending
 */

/**
 * Boards that follow one scrubber. It steps through the moves of all of them in time's order.
 * @param {RaceRecord} record
 * @param {Track[]} tracks
 * @param {{now: number, made: number} | null} moment Where real runs stand, kept when the boards
 *   are changed: the time, and how many moves of that very millisecond have been made.
 * @param {AbortSignal} until
 */
function viewer(record, tracks, moment, until) {
  const game = gameById(record.game);
  const panes = tracks.map((track) => ({
    ...track,
    ...pane(game, { ...track, until }),
    positions: replay(game, record.seed, track.moves),
  }));
  const steps = panes
    .flatMap((owner) => owner.times.map((ms) => ({ ms, owner })))
    .sort((a, b) => a.ms - b.ms);
  const scrubber = h("input", { type: "range", max: steps.length, value: 0, "aria-label": "Move" });
  const readout = h("span", "readout");
  const speeds = SPEEDS.map((times) => /** @type {[number, string]} */ ([times, `${times}×`]));
  const speed = Object.assign(select("speed", speeds, "2"), { ariaLabel: "Speed" });
  let [step, now, playing] = [0, 0, false];

  /** @param {number} to */
  function show(to) {
    step = Math.min(Math.max(to, 0), steps.length);
    const taken = steps.slice(0, step);
    for (const each of panes) {
      const made = taken.filter(({ owner }) => owner === each).length;
      const last = each.moves.length;
      each.show(each.positions[made], made < last ? `Move ${made} of ${last}` : each.ending);
    }
    scrubber.value = String(step);
    scrubber.ariaValueText = `${step} of ${steps.length}`;
  }
  function showTime() {
    const made = steps.slice(0, step).filter(({ ms }) => ms === now).length;
    if (moment) Object.assign(moment, { now, made });
    setText(readout, moment ? raceTime(now) : `${step}/${steps.length}`);
  }
  /** @param {boolean} on */
  function setPlaying(on) {
    playing = on;
    fill(toggle, icon(on ? "pause" : "play"));
    toggle.ariaLabel = on ? "Pause" : "Play";
  }
  /** @param {number} to */
  function seek(to) {
    setPlaying(false);
    show(to);
    now = steps[step - 1]?.ms ?? 0;
    showTime();
  }
  const toggle = button(
    "",
    () => {
      if (!playing && step === steps.length) seek(0);
      setPlaying(!playing);
    },
    "primary square",
  );
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  every(TICK_MS, until, () => {
    if (!playing) return;
    now += TICK_MS * Number(speed.value);
    const due = steps.findIndex(({ ms }) => ms > now);
    if (due < 0) seek(steps.length);
    else if (due !== step) show(due);
    showTime();
  });
  now = moment?.now ?? 0;
  setPlaying(false);
  const earlier = steps.filter(({ ms }) => ms < now).length;
  show(Math.min(earlier + (moment?.made ?? 0), steps.filter(({ ms }) => ms <= now).length));
  showTime();
  return h(
    "div",
    "stack viewer",
    abreast(
      game,
      panes.map(({ element }) => element),
    ),
    h(
      "div",
      "panel transport",
      scrubber,
      iconButton("back", "Previous move", () => seek(step - 1)),
      toggle,
      iconButton("forward", "Next move", () => seek(step + 1)),
      readout,
      speed,
    ),
  );
}

/**
 * @param {RaceRecord} record
 * @param {string | undefined} me
 * @param {AbortSignal} until
 */
function theatre(record, me, until) {
  const { runs, solution } = record;
  const players = runs.map(({ player }) => player);
  const seated = players.some(({ id }) => id === me) ? me : null;
  const stage = h("div", "contents");
  // The winner, beside our own run or else the runner-up's.
  const own = players.findIndex(({ id }) => id === me);
  const pair = [0, Math.max(own, 1)].slice(0, runs.length);
  const moment = { now: 0, made: 0 };
  let view = "runs";
  let showing = new AbortController();
  until.addEventListener("abort", () => showing.abort());

  /** @param {number} index */
  function runTrack(index) {
    const { player, moves, times_ms: times, outcome, place } = runs[index];
    const ending = `${runs.length > 1 ? `${ordinal(place)} · ` : ""}${outcomeName(outcome)}`;
    const colour = colourOf(players, player.id, seated);
    const title = playerName(player, { linked: true, me });
    return { title, label: `Board of ${playerLabel(player)}`, colour, moves, times, ending };
  }
  /** @param {string[]} moves */
  function solutionTrack(moves) {
    const times = moves.map((_, index) => (index + 1) * SOLUTION_PACE_MS);
    const title = "Found with the whole deck known";
    return {
      title,
      label: "The winning line",
      colour: "colour-0",
      moves,
      times,
      ending: "Cleared",
    };
  }
  /** @param {number} side */
  function runPicker(side) {
    /** @type {[number, string][]} */
    const options = runs.map(({ player, place }, index) => [
      index,
      `${place}. ${playerLabel(player)}`,
    ]);
    const picker = select("run", options, String(pair[side]));
    picker.addEventListener("change", () => {
      pair[side] = Number(picker.value);
      show();
    });
    return field(side ? "Second board" : "First board", picker);
  }
  function show() {
    showing.abort();
    showing = new AbortController();
    if (view === "solution" && solution) {
      fill(stage, viewer(record, [solutionTrack(solution)], null, showing.signal));
      return;
    }
    const credits = pair
      .map((index) => runs[index])
      .flatMap(({ player, lag_ms }) =>
        lag_ms ? [playerName(player), `: ${lagCredit(lag_ms)}. `] : [],
      );
    /** @param {number} index */
    const raceIt = (index) =>
      link(
        path("ghost", record.race, players[index].id),
        ["Race the run of ", playerName(players[index])],
        "button",
      );
    fill(
      stage,
      runs.length > 2 && h("div", "inline", [0, 1].map(runPicker)),
      viewer(record, pair.map(runTrack), moment, showing.signal),
      credits.length > 0 && h("small", "", credits, LAG_CREDIT),
      actions(pair.map(raceIt)),
    );
  }
  show();
  /** @type {[string, string][]} */
  const views = [
    ["runs", runs.length > 1 ? "The runs" : "The run"],
    ["solution", "Winning line"],
  ];
  const tabs =
    solution &&
    choice("Show", views, view, (chosen) => {
      view = chosen;
      show();
    });
  return { tabs, stage };
}

/** @param {Visit} visit */
export async function replayPage({ session, args: [race = ""], until }) {
  const { record } = await session.request({ type: "get_replay", race });
  const fault = findFault(record);
  const shown = fault ? null : theatre(record, session.player?.id, until);
  const when = record.date
    ? dailyDate(record.date)
    : record.starts_at && localDate(record.starts_at);
  const facts = [gameById(record.game).name, modeName(record.mode), when].filter(Boolean);
  return h(
    "div",
    "column widest",
    h(
      "div",
      "spread",
      h("div", "", h("h1", "", "Replay"), h("p", "muted", facts.join(" · "))),
      shown?.tabs,
    ),
    shown?.stage,
    verification(record, fault),
    actions(
      button(
        "Save the record",
        () => download(`samedeal-${record.race}.json`, JSON.stringify(record), "application/json"),
        "linklike",
      ),
    ),
  );
}
