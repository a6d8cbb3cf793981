// A finished race played back: the runs side by side on one clock.

/** @import { Record as RaceRecord } from "#protocol" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { findFault, replay } from "../games/record.js";
import { gameById } from "../games/registry.js";
import { actions, button, field, icon, iconButton, link, select } from "../ui/controls.js";
import { every, fill, h, setText } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { abreast, pane } from "../ui/pane.js";
import { playerLabel, playerName } from "../ui/players.js";
import { colourOf } from "../ui/racers.js";
import { path, replayPath } from "../ui/routes.js";
import { verification } from "../ui/summary.js";
import { LAG_CREDIT, lagCredit, ordinal, outcomeName, raceTime, recordFacts } from "../ui/words.js";

const TICK_MS = 50;
const SPEEDS = [1, 2, 4, 8];

/**
 * @typedef {object} Track
 * @property {Content} title
 * @property {string} label
 * @property {string} colour
 * @property {string[]} moves
 * @property {number[]} times
 * @property {string} ending
 * @property {(seq: number) => unknown} practise Play on from after this many of its moves.
 * @property {Content} links
 */

/**
 * Boards that follow one scrubber. It steps through the moves of all of them in time's order.
 * @param {RaceRecord} record
 * @param {Track[]} tracks
 * @param {{now: number, made: number}} moment Where the runs stand, kept when the boards
 *   are changed: the time, and how many moves of that very millisecond have been made.
 * @param {AbortSignal} until
 */
function viewer(record, tracks, moment, until) {
  const game = gameById(record.game);
  const panes = tracks.map((track) => {
    const { element, show } = pane(game, { ...track, until });
    const positions = replay(game, record.seed, track.moves);
    let shown = 0;
    const playOn = button("Play from here", () => track.practise(shown));
    element.append(actions(playOn, track.links));
    /** @param {number} made */
    function showAfter(made) {
      const last = track.moves.length;
      shown = made;
      playOn.disabled = positions[made].score === game.cards;
      show(positions[made], made < last ? `Move ${made} of ${last}` : track.ending);
    }
    return { element, times: track.times, showAfter };
  });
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
    for (const each of panes) each.showAfter(taken.filter(({ owner }) => owner === each).length);
    scrubber.value = String(step);
    scrubber.ariaValueText = `${step} of ${steps.length}`;
  }
  function showTime() {
    const made = steps.slice(0, step).filter(({ ms }) => ms === now).length;
    Object.assign(moment, { now, made });
    setText(readout, raceTime(now));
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
  now = moment.now;
  setPlaying(false);
  const earlier = steps.filter(({ ms }) => ms < now).length;
  show(Math.min(earlier + moment.made, steps.filter(({ ms }) => ms <= now).length));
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
 * The moment at which one of the runs that are shown has made so many moves.
 * @param {RaceRecord["runs"]} shown
 * @param {number} side
 * @param {number} seq
 */
function momentAfter(shown, side, seq) {
  const own = shown[side].times_ms.slice(0, Math.max(seq, 0));
  const now = own.at(-1) ?? 0;
  const times = [...(side && own.length ? shown[0].times_ms : []), ...own];
  return { now, made: times.filter((ms) => ms === now).length };
}

/**
 * @param {Visit} visit
 * @param {RaceRecord} record
 */
function theatre({ session, query, until }, record) {
  const { runs, race } = record;
  const me = session.player?.id;
  const players = runs.map(({ player }) => player);
  const seated = players.some(({ id }) => id === me) ? me : null;
  const stage = h("div", "contents");
  // The winner, beside the run that the address names, or our own, or else the runner-up's.
  const [named, own] = [query.get("run"), me].map((id) => players.findIndex((p) => p.id === id));
  const pair = [0, Math.max(named > 0 ? named : own, 1)].slice(0, runs.length);
  const moment = momentAfter(
    pair.map((index) => runs[index]),
    named > 0 ? 1 : 0,
    named < 0 ? 0 : Number(query.get("move")),
  );
  let showing = new AbortController();
  until.addEventListener("abort", () => showing.abort());

  /** @param {number} index */
  function runTrack(index) {
    const { player, moves, times_ms: times, outcome, place } = runs[index];
    const ending = `${runs.length > 1 ? `${ordinal(place)} · ` : ""}${outcomeName(outcome)}`;
    const colour = colourOf(players, player.id, seated);
    const title = playerName(player, { linked: true, me });
    /** @param {number} seq */
    function practise(seq) {
      // Back from the practice leads to this position.
      history.replaceState(null, "", replayPath(race, player.id, seq));
      return session.start({ type: "practice_from", race, player: player.id, seq });
    }
    const links = [
      link(path("analysis", race, player.id), "Analysis"),
      !record.head_start && link(path("ghost", race, player.id), "Race this run"),
    ];
    const label = `Board of ${playerLabel(player)}`;
    return { title, label, colour, moves, times, ending, practise, links };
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
    const credits = pair
      .map((index) => runs[index])
      .flatMap(({ player, lag_ms }) =>
        lag_ms ? [playerName(player), `: ${lagCredit(lag_ms)}. `] : [],
      );
    fill(
      stage,
      runs.length > 2 && h("div", "inline", [0, 1].map(runPicker)),
      viewer(record, pair.map(runTrack), moment, showing.signal),
      credits.length > 0 && h("small", "", credits, LAG_CREDIT),
    );
  }
  show();
  return stage;
}

/** @param {Visit} visit */
export async function replayPage(visit) {
  const [race = ""] = visit.args;
  const { record } = await visit.session.request({ type: "get_replay", race });
  const fault = findFault(record);
  const shown = fault ? null : theatre(visit, record);
  return h(
    "div",
    "column widest",
    h("div", "", h("h1", "", "Replay"), h("p", "muted", recordFacts(record))),
    shown,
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
