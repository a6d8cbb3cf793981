"""Which deals are solved when, with games that are slow or broken."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from prometheus_client import REGISTRY

from samedeal_protocol.games import Run, get_game
from samedeal_protocol.messages import ErrorCode
from samedeal_server.deals.solver import Solver
from samedeal_server.deals.supply import Supply
from samedeal_server.refusals import Refusal
from tests.deals import stand_ins
from tests.deals.stand_ins import Bobby
from tests.rig.solvers import running, running_solver
from tests.rig.waiting import PATIENCE_S, eventually

BOBBY = get_game("bobby")


class CountingSolver(Solver):
    busy = 0

    async def try_seed(self, game):
        self.busy += 1
        try:
            return await super().try_seed(game)
        finally:
            self.busy -= 1


@asynccontextmanager
async def supplying(games, target, **options):
    async with (
        running(CountingSolver(games)) as solver,
        running(Supply(solver, target, games, **options)) as supply,
    ):
        await asyncio.wait_for(supply.stocked.wait(), PATIENCE_S)
        yield solver, supply


def ready(*games):
    return [REGISTRY.get_sample_value("samedeal_deal_supply", {"game": game}) for game in games]


async def take(supply, game, patience_s=PATIENCE_S):
    async with supply.deal(game, patience_s) as deal:
        assert Run(BOBBY, deal.seed, deal.solution.split()).outcome == "cleared"
        return deal


async def test_a_slow_game_holds_up_no_start_deal_house_run_or_daily(tmp_path):
    go = tmp_path / "go"
    games = {"bobby": BOBBY, "b": BOBBY, "slow": Bobby(stand_ins.pid_once_there_is, go), "d": BOBBY}
    async with supplying(games, 2) as (solver, supply):
        waiting = asyncio.create_task(take(supply, "slow"))
        slow_daily = asyncio.create_task(solver.daily("slow", "secret", "2030-01-01"))
        await eventually(lambda: len(list(tmp_path.iterdir())) == 3, "the slow jobs to begin")
        assert len({await take(supply, game) for game in ["bobby", "d"] * 4}) == 8
        daily = await solver.daily("bobby", "secret", "2030-01-01")
        moves, times_ms = await solver.house_run("bobby", daily[0], "easy")
        assert len(moves) == len(times_ms) > 0
        assert not waiting.done()
        with pytest.raises(Refusal, match="still proving"):
            await take(supply, "slow", patience_s=0.01)
        slow_daily.cancel()
        go.touch()
        await waiting


async def test_a_game_known_to_be_slow_is_refilled_beside_the_others(tmp_path):
    slow = Bobby(stand_ins.seems_to_take, 1)
    async with supplying({"slow": slow, "bobby": BOBBY}, 3) as (solver, supply):
        await eventually(lambda: min(ready("slow", "bobby")) == 3)
        slow.before, slow.args = stand_ins.pid_once_there_is, [tmp_path / "go"]
        await take(supply, "slow")
        await eventually(lambda: list(tmp_path.iterdir()), "the slow job to begin")
        for _ in range(3):
            await take(supply, "bobby")
        await eventually(lambda: ready("slow", "bobby") == [2, 3] and solver.busy == 1)


async def test_the_solver_rests_with_few_deals_of_slow_and_unasked_games():
    games = {"a": BOBBY, "slow": Bobby(stand_ins.seems_to_take, 1), "c": BOBBY, "d": BOBBY}
    async with supplying(games, 10) as (solver, supply):
        await eventually(lambda: ready(*games) == [10, 4, 0, 0] and not solver.busy)
        await take(supply, "c")
        await eventually(lambda: ready("c")[0] >= 10 and not solver.busy)
        assert ready("d") == [0]
    async with supplying(games, 2, spare_after_s=0) as (solver, supply):
        await eventually(lambda: ready(*games) == [2, 2, 1, 1] and not solver.busy)


async def test_a_broken_game_is_a_problem_until_it_mends_and_the_others_are_dealt(tmp_path):
    (broken := tmp_path / "broken").touch()
    games = {"faulty": Bobby(stand_ins.raises_while_there_is, broken), "bobby": BOBBY}
    async with supplying(games, 1) as (solver, supply):
        assert len({await take(supply, "bobby") for _ in range(3)}) == 3
        (problem,) = await eventually(supply.problems)
        assert "faulty" in problem
        with pytest.raises(Refusal) as refused:
            await solver.deal("faulty")
        assert refused.value.code == ErrorCode.UNAVAILABLE
        broken.unlink()
        assert await take(supply, "faulty") != await solver.deal("faulty")
        assert supply.problems() == []


async def test_a_deal_goes_back_after_a_refusal_and_after_nothing_else():
    async with supplying({"bobby": BOBBY}, 1) as (_, supply):
        for failure, goes_back in (Refusal(ErrorCode.BUSY, "No."), True), (OSError(), False):
            await eventually(lambda: ready("bobby") == [1])
            with pytest.raises(type(failure)):
                async with supply.deal("bobby") as deal:
                    raise failure
            assert (await take(supply, "bobby") == deal) == goes_back
        with pytest.raises(Refusal, match="doesn't deal that game"):
            await take(supply, "blondes_and_brunettes")


async def test_a_daily_whose_job_fails_is_unavailable_and_then_found(tmp_path):
    async with running_solver({"bobby": Bobby(stand_ins.raises_once, tmp_path / "did")}) as solver:
        with pytest.raises(Refusal) as refused:
            await solver.daily("bobby", "secret", "2030-01-01")
        assert refused.value.code == ErrorCode.UNAVAILABLE
        seed, line = await solver.daily("bobby", "secret", "2030-01-01")
    assert Run(BOBBY, seed, line.split()).outcome == "cleared"
