"""The deals that the server chooses: proved, on time and never repeated."""

import asyncio
import signal
from contextlib import contextmanager, suppress

import psutil
import pytest

from samedeal_protocol.games import Run, get_game
from samedeal_server.deals.proof import prove
from tests.ops.processes import is_alive, until_gone
from tests.rig.races import ranked, secret_line, secret_seed, winnable
from tests.rig.solvers import solvers_of
from tests.rig.waiting import eventually


def proved_seed(redis, start):
    seed = secret_seed(redis, start["race"])
    line = secret_line(redis, start["race"])
    assert Run(get_game(start["game"]), seed, line).outcome == "cleared"
    return seed


@pytest.fixture
def new_solvers(tmp_path, monkeypatch):
    """A file. While it says `wait` or `fail`, the servers' new solver processes do so at start."""
    orders = tmp_path / "new_solvers"
    orders.touch()
    (tmp_path / "sitecustomize.py").write_text(f"""
import os, pathlib, sys, time
if "samedeal_server.deals.pool_process" in sys.orig_argv:
    while (order := pathlib.Path({str(orders)!r}).read_text()) == "wait":
        time.sleep(0.02)
    if order == "fail":
        os._exit(1)
""")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return orders


@contextmanager
def no_solving(server, new_solvers):
    new_solvers.write_text("wait")
    solvers = solvers_of(server.process)
    for solver in solvers:
        solver.suspend()
    try:
        yield
    finally:
        new_solvers.write_text("")
        for solver in solvers:
            with suppress(psutil.NoSuchProcess):
                solver.kill()


async def at_rest(server):
    def full():
        return server.metric("samedeal_deal_supply") >= server.metric("samedeal_deals_wanted")

    await eventually(full, "a full supply")


async def test_the_first_races_on_a_new_server_do_not_wait_for_the_solver(
    new_solvers, server, redis, join
):
    with no_solving(server, new_solvers):
        for game in "bobby", "blondes_and_brunettes":
            ada, bo = await join(server), await join(server)
            proved_seed(redis, await ranked(ada, bo, game))
            await ada.move("draw")


async def test_a_burst_that_drains_the_supply_waits_for_proved_deals(
    new_solvers, start_server, redis, join
):
    server = start_server(deal_supply=1)
    mover, *players = [await join(server) for _ in range(31)]
    await mover.begin("practice", game="bobby", seed="mine")
    with no_solving(server, new_solvers):
        for player in players[:20]:
            await player.do("queue", game="bobby")
        for player in players[20:]:
            await player.send("practice", game="bobby")
        await eventually(lambda: redis.db.zcard("sd:unfinished") == 2, "the one deal to be dealt")
        await mover.play(["draw"] * 10)
        assert redis.db.zcard("sd:unfinished") == 2

    starts = await asyncio.gather(*(player.dealt() for player in players))
    assert len({proved_seed(redis, start) for start in starts}) == 20


async def test_a_frozen_solver_costs_one_request_and_is_replaced(server, redis, join):
    ada = await join(server)
    await at_rest(server)
    (frozen,) = solvers_of(server.process)
    frozen.suspend()
    await ada.refused("unavailable", "race_house", game="bobby", level="easy")
    assert server.log().count("solver_timed_out") == 1
    proved_seed(redis, await ada.begin("race_house", game="bobby", level="easy"))
    await eventually(lambda: not is_alive(frozen))
    assert server.get("/healthz")[0] == 200


async def test_a_dead_solver_is_replaced(server, join):
    ada, deals, killed = await join(server), set(), 0
    for _ in range(2):
        await at_rest(server)
        solvers = solvers_of(server.process)
        for solver in solvers:
            solver.kill()
        until_gone(solvers)
        killed += len(solvers)
        # More than the supply holds.
        for _ in range(4):
            deals.add((await ada.begin("practice", game="bobby"))["commitment"])
    assert len(deals) == 8 and server.log().count("solver_died") == killed >= 2


async def test_a_node_that_cannot_deal_is_unhealthy_until_it_can(new_solvers, start_server):
    new_solvers.write_text("fail")
    server = start_server()
    await eventually(lambda: server.get("/healthz")[0] == 503)
    assert "the solver keeps failing" in server.get("/healthz")[1]
    new_solvers.write_text("")
    await eventually(lambda: server.get("/healthz")[0] == 200)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_no_solver_outlives_its_node(start_server, how):
    server = start_server(deal_supply=10_000)
    solvers = solvers_of(server.process)
    server.signal(how)
    assert solvers and server.process.wait(20) == (0 if how == signal.SIGINT else -how)
    until_gone(solvers)
    assert "solver_died" not in server.log()


async def test_no_deal_comes_twice_across_rematches_and_restarts(server, redis, join):
    seeds = []
    for stop in server.kill, server.stop, None:
        ada, bo = await join(server), await join(server)
        await ranked(ada, bo)
        for _ in range(4):
            seeds.append(proved_seed(redis, ada.start))
            for player in ada, bo:
                await player.stop()
            for player in ada, bo:
                await player.do("rematch", race=player.race)
            for player in ada, bo:
                await player.dealt()
        seeds.append(proved_seed(redis, ada.start))
        if stop:
            await asyncio.to_thread(stop)
            server.start()
    assert len(set(seeds)) == 15


async def test_a_deal_taken_for_a_refused_request_is_dealt_at_most_once(server, redis, join):
    busy, seeds = await join(server), []
    await busy.do("create_room", game="bobby")
    ada = await join(server)
    for _ in range(8):
        await busy.refused("busy", "practice", game="bobby")
        seeds.append(proved_seed(redis, await ada.begin("practice", game="bobby")))
    assert len(set(seeds)) == 8


def test_a_line_that_does_not_win_proves_nothing(monkeypatch):
    game, (seed, line) = get_game("bobby"), winnable("bobby")
    answers = iter([None, line[:-1], line])
    monkeypatch.setattr(type(game), "solve", lambda self, seed: next(answers))
    assert [prove(game, seed).solution for _ in range(3)] == [None, None, " ".join(line)]
