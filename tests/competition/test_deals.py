"""The deals that the server chooses: proved, on time and never repeated."""

import asyncio
import signal

import psutil
import pytest

from samedeal_protocol.games import GAMES, Run, get_game
from samedeal_server.deals.solver_process import first_winnable
from tests.rig.races import ranked, secret_line, secret_seed, winnable
from tests.rig.waiting import eventually


def proved_seed(redis, start):
    seed = secret_seed(redis, start["race"])
    line = secret_line(redis, start["race"])
    assert Run(get_game(start["game"]), seed, line).outcome == "cleared"
    return seed


def solver_of(server):
    (solver,) = psutil.Process(server.process.pid).children()
    return solver


async def test_the_first_races_on_a_new_server_do_not_wait_for_the_solver(server, redis, join):
    solver = solver_of(server)
    solver.send_signal(signal.SIGSTOP)
    try:
        for game in GAMES:
            ada, bo = await join(server), await join(server)
            proved_seed(redis, await ranked(ada, bo, game))
            await ada.move("draw")
    finally:
        solver.send_signal(signal.SIGCONT)


async def test_a_burst_that_drains_the_supply_waits_for_proved_deals(start_server, redis, join):
    server = start_server(deal_supply=1)
    mover, *players = [await join(server) for _ in range(31)]
    await mover.begin("practice", game="bobby", seed="mine")
    solver = solver_of(server)
    solver.send_signal(signal.SIGSTOP)
    try:
        for player in players[:20]:
            await player.do("queue", game="bobby")
        for player in players[20:]:
            await player.send("practice", game="bobby")
        await eventually(lambda: redis.db.zcard("sd:unfinished") == 2, "the one deal to be dealt")
        await mover.play(["draw"] * 10)
        assert redis.db.zcard("sd:unfinished") == 2
    finally:
        # The node starts another, and asks it again.
        solver.kill()

    starts = await asyncio.gather(*(player.dealt() for player in players))
    assert len({proved_seed(redis, start) for start in starts}) == 20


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


async def test_a_deal_taken_for_a_refused_request_is_dealt_at_most_once(club, join):
    busy, seeds = await join(club), []
    await busy.do("create_room", game="bobby")
    ada = await join(club)
    for _ in range(8):
        await busy.refused("busy", "practice", game="bobby")
        seeds.append(proved_seed(club.redis, await ada.begin("practice", game="bobby")))
    assert len(set(seeds)) == 8


def test_a_line_that_does_not_win_proves_nothing(monkeypatch):
    game, (seed, line) = get_game("bobby"), winnable("bobby")
    answers = iter([None, line[:-1], line])
    monkeypatch.setattr(type(game), "solve", lambda self, seed: next(answers))
    with pytest.raises(LookupError):
        first_winnable(game, [seed, seed])
    assert first_winnable(game, [seed]) == (seed, " ".join(line))
