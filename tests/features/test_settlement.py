"""Ghosts and settlement, with no socket and no store."""

import json
from random import Random

import pytest

from samedeal_protocol.games import UNDO, Run, get_game
from samedeal_protocol.messages import PastRace, Player, RunRecord
from samedeal_protocol.modes import MODES
from samedeal_protocol.verify import verify
from samedeal_server.app.features import CONTRIBUTIONS
from samedeal_server.leaderboards import points
from samedeal_server.races import ghosts
from samedeal_server.races.settlement import work_out
from samedeal_server.races.shapes import Ghost, RaceState
from samedeal_server.ratings.strength import Strength
from tests.rig.races import winnable

BOBBY = get_game("bobby")
SEED, LINE = winnable("bobby")


def played(id, moves, pace_ms=100, outcome="stopped"):
    times_ms = [pace_ms * number for number in range(1, len(moves) + 1)]
    run, time_ms = Run(BOBBY, SEED), 0
    for move, at_ms in zip(moves, times_ms, strict=True):
        before = run.score
        run.undo() if move == UNDO else run.play(move)
        time_ms = at_ms if run.score > before else time_ms
    return RunRecord(
        player=Player(id=id, name=id.title(), bot=False),
        place=1,
        score=run.score,
        time_ms=time_ms,
        outcome=run.outcome or outcome,
        moves=moves,
        times_ms=times_ms,
    )


def settled(mode, *runs, undealt=(), ratings=None, **more):
    stored = {
        run.player.id: run.model_dump(include={"score", "time_ms", "outcome"})
        | {
            "seq": len(run.moves),
            "dealt": run.player.id not in undealt,
            "rating": (ratings or {}).get(run.player.id),
            "log": "".join(map("{}@{} ".format, run.moves, run.times_ms)),
        }
        for run in runs
    }
    state = RaceState(
        race="r1",
        game="bobby",
        mode=mode,
        seed=SEED,
        solution=" ".join(LINE),
        now=300_000,
        starts_at=0,
        ended_at=300_000,
        limit_ms=300_000,
        flags=MODES[mode],
        seats=json.dumps([{"player": run.player.model_dump()} for run in runs]),
        runs=stored,
        **more,
    )
    settlement = work_out(state, CONTRIBUTIONS)
    verify(settlement.record)
    return settlement


def test_a_rated_clear_writes_both_ratings_and_one_fastest_time():
    was = Strength(30, 3, 40).stored()
    loser, winner = played("bo", LINE[:9], outcome="beaten"), played("ada", LINE)
    _, result, (ada, bo) = settled("ranked", loser, winner, ratings={"bo": was})
    assert result.rated and result.seqs == {"ada": len(LINE), "bo": 9}
    assert (ada.rating.was, ada.clear_ms, ada.daily_points) == (None, winner.time_ms, None)
    assert (bo.rating.was, bo.clear_ms, Strength.load(bo.rating.now).races) == (was, None, 41)
    for write, standing, before in zip((ada, bo), result.standings, (1500, 1700), strict=True):
        assert write.rating.shown == standing.rating == before + standing.rating_change
    assert PastRace.model_validate_json(bo.history).opponent == winner.player


@pytest.mark.parametrize(
    ("mode", "why"),
    [("room", {}), ("rematch", {}), ("ranked", {"undealt": ["bo"]}), ("ranked", {"spoiled": True})],
)
def test_an_unrated_race_touches_no_board(mode, why):
    record, result, writes = settled(mode, played("ada", LINE), played("bo", []), **why)
    assert not result.rated and not record.rated
    assert {(w.rating, w.clear_ms, w.daily_points) for w in writes} == {(None, None, None)}


@pytest.mark.parametrize("mode", ["daily", "past_daily", "practice"])
def test_only_todays_daily_earns_points(mode):
    run = played("ada", LINE[:40])
    (write,) = settled(mode, run, date="2030-01-01").runs
    earned = str(points.pack(run.score, run.time_ms))
    assert write.daily_points == (earned if mode == "daily" else None)


def against(ghost):
    shown = Ghost(player=ghost.player, steps=ghosts.timeline(BOBBY, SEED, ghost))
    return {"ghost": shown.model_dump_json(), "ghost_run": ghost.model_dump_json()}


def test_a_ghost_that_is_beaten_keeps_the_moves_made_by_then_and_gets_no_history():
    ghost = ghosts.recording(BOBBY, SEED, played("ada", LINE, pace_ms=200))
    record, _, writes = settled("ghost", played("ada", LINE), **against(ghost))
    assert [(run.player.id, run.outcome) for run in record.runs] == [
        ("ada", "cleared"),
        ("ghost-ada", "beaten"),
    ]
    assert record.runs[1].moves == LINE[: len(LINE) // 2]
    assert [write.player for write in writes] == ["ada"]


def test_a_ghost_that_had_stopped_is_not_beaten():
    ghost = ghosts.recording(BOBBY, SEED, played("bo", LINE[:5], outcome="timeout"))
    record = settled("ghost", played("ada", LINE), **against(ghost)).record
    assert (record.runs[1].outcome, record.runs[1].moves) == ("stopped", LINE[:5])


def test_a_ghosts_timeline_is_each_rise_and_then_its_end():
    ghost = ghosts.recording(BOBBY, SEED, played("ada", LINE))
    *rises, end = ghosts.timeline(BOBBY, SEED, ghost)
    assert [step.score for step in rises] == list(range(1, 53))
    assert all(Run(BOBBY, SEED, LINE[: step.at_ms // 100]).score == step.score for step in rises)
    assert end == (ghost.time_ms, 52, "cleared")


@pytest.mark.parametrize("seed", range(20))
def test_a_ghost_has_the_score_and_time_of_its_run_whatever_was_undone(seed):
    rng, run, depth = Random(seed), Run(BOBBY, SEED), 0
    while run.seq < 120 and not run.outcome:
        if depth and rng.random() < 0.4:
            run.undo()
            depth -= 1
        else:
            run.play(rng.choice(sorted(run.board.legal())))
            depth += 1
    source = played("bo", run.moves)
    ghost = ghosts.recording(BOBBY, SEED, source)
    assert (ghost.score, ghost.time_ms) == (source.score, source.time_ms)
    settled("ghost", played("ada", []), **against(ghost))
