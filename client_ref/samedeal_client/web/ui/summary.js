// A finished race, for players and watchers alike: standings, the chart, and the check of the deal.

/** @import { Record as RaceRecord, Standing } from "#protocol" */
/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { findFault, replay, rises } from "../games/record.js";
import { codeOf } from "../net/connection.js";
import { scoreChart } from "./chart.js";
import { icon, table } from "./controls.js";
import { fill, h } from "./dom.js";
import { messageOf } from "./explain.js";
import { playerName } from "./players.js";
import { colourOf } from "./racers.js";
import {
  LAG_CREDIT,
  lagCredit,
  outcomeName,
  raceTime,
  ratingText,
  scoreName,
  signed,
  WINNABLE,
} from "./words.js";

/** @param {Pick<Standing, "rating" | "rating_change" | "provisional">} result */
export const ratingChange = (result) =>
  result.rating_change != null && [
    `${ratingText(result)} `,
    h("b", result.rating_change < 0 ? "down" : "up", signed(result.rating_change)),
  ];

/** @param {Race} race */
export function standings({ end, game, header, me }) {
  const rows = (end?.standings ?? []).map((standing) => ({
    own: standing.player.id === me,
    cells: [
      standing.place,
      [
        h(
          "span",
          `swatch ${colourOf(header.players, standing.player.id, me)}`,
          playerName(standing.player, { linked: true }),
        ),
        h("small", "", outcomeName(standing.outcome), end?.rated && " · ", ratingChange(standing)),
      ],
      h("b", "", standing.score),
      [
        raceTime(standing.time_ms),
        !!standing.lag_ms && h("small", "credit", lagCredit(standing.lag_ms)),
      ],
    ],
  }));
  return [
    table("Standings", ["#Place", "Player", `#${scoreName(game)}`, "#Time"], rows),
    !!end?.standings.some(({ lag_ms }) => lag_ms) && h("small", "", LAG_CREDIT),
  ];
}

/**
 * @param {"check" | "lock" | "warning"} mark
 * @param {string} title
 * @param {Node[]} detail
 */
const verdict = (mark, title, ...detail) =>
  h("details", `verdict ${mark}`, h("summary", "", icon(mark), title), detail);

/**
 * @param {RaceRecord} record
 * @param {string | null} fault
 */
export function verification(record, fault) {
  const facts = h(
    "dl",
    "",
    [h("dt", "", "Seed"), h("dd", "", h("bdi", "", record.seed))],
    [h("dt", "", "Commitment"), h("dd", "", record.commitment)],
  );
  if (fault) return verdict("warning", "Verification failed", h("p", "", fault), facts);
  const checked =
    "This browser checked the seed against the race's commitment, dealt the cards again from it, " +
    "and replayed every move to the same scores and places. That can't show that nobody had help.";
  const winnable = record.solution
    ? `It replayed the winning line too. ${WINNABLE}`
    : "A player chose the seed, so the deal may not be winnable.";
  return verdict("check", "Deal verified", h("p", "", checked), h("p", "", winnable), facts);
}

/**
 * What a record alone can't show: that it is of the deal we played and the result we were given.
 * @param {Race} race
 * @param {RaceRecord} record
 */
function findMismatch({ end, run, me, game }, record) {
  /** @param {Standing[]} results */
  const scores = (results) => String(results.map((r) => [r.player.id, r.score, r.place]).sort());
  if (scores(record.runs) !== scores(end?.standings ?? [])) {
    return "The record's results aren't those that were announced.";
  }
  const moves = record.runs.find(({ player }) => player.id === me)?.moves;
  if (!run || !moves) return null;
  const dealt = replay(game, record.seed, moves)[run.seq]?.piles;
  const same = Object.entries(run.stored.piles).every(
    ([p, cards]) => `${dealt?.[p]}` === `${cards}`,
  );
  return same ? null : "The cards that you were shown aren't those of this seed.";
}

/**
 * The chart and the verdict, which fill in once the race's record is here.
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function chartAndVerdict(session, race, until) {
  const { game, header, me } = race;
  const part = h("div", "stack");
  const heading = h("h2", "", "Score over time");
  if (!race.end?.seed && !header.event) {
    const sealed =
      "Its seed stays secret until the next deal. The run can then be replayed, verified and analysed.";
    const own = { player: header.players[0], colour: "colour-0", rises: race.rises };
    const facts = h("dl", "", h("dt", "", "Commitment"), h("dd", "", header.commitment));
    fill(
      part,
      race.rises.length > 0 && [heading, scoreChart([own], race)],
      verdict("lock", "Deal sealed until the day is over", h("p", "", sealed), facts),
    );
    return part;
  }
  fill(part, heading, scoreChart([], race));
  // A record never changes, so it is asked for again only until it is here.
  const asking = new AbortController();
  until.addEventListener("abort", () => asking.abort());
  const reading = session.read({ type: "get_replay", race: race.id }, asking.signal);
  reading.changed.on(() => {
    const record = reading.answer?.record;
    if (!record) {
      const why = h("p", "", messageOf(reading.error));
      const sealed = codeOf(reading.error) === "not_revealed";
      fill(
        part,
        sealed
          ? verdict("lock", "Deal sealed until the round is over", why)
          : verdict("warning", "Not verified yet", why),
      );
      return;
    }
    asking.abort();
    const fault = findFault(record, header.commitment) ?? findMismatch(race, record);
    const lines = (fault ? [] : record.runs).map(({ player, moves, times_ms }) => ({
      player,
      colour: colourOf(header.players, player.id, me),
      rises: rises(replay(game, record.seed, moves), times_ms),
    }));
    fill(part, !fault && [heading, scoreChart(lines, race)], verification(record, fault));
  }, asking.signal);
  return part;
}
