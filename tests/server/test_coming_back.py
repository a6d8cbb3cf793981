"""Resuming: after a drop, from a second tab, and after the server is killed."""

import os
import signal

import pytest

from tests.rig.races import SAMPLE_GAMES, in_room, ranked, verified, winnable
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import eventually


def types(client):
    return [frame["type"] for frame in client.frames]


async def test_hello_resumes_the_run_where_it_was(shared_server, join):
    ada, bo = await join(shared_server), await join(shared_server)
    seed, line = winnable("bobby")
    await in_room(ada, bo, seed=seed)
    await ada.play(line[:15])
    await bo.play(line[:40])
    ada.cut()

    back = await join(shared_server, token=ada.token)
    assert await back.dealt() == ada.start
    assert back.welcome["race"] == ada.race
    assert types(back)[:4] == ["welcome", "race_start", "progress", "board"]
    await back.expect("progress", player=bo.id, score=bo.board["score"], outcome=None)
    assert back.board | {"ref": 0} == ada.board | {"ref": 0}
    await back.play(line[15:])
    assert (await bo.result())["standings"][0]["player"] == ada.player


async def test_the_newest_connection_wins_and_the_old_ones_close_changes_nothing(
    start_server, redis, join
):
    first, second = start_server(), start_server()
    ada, bo = await join(first), await join(second)
    await ranked(ada, bo)
    await ada.move("draw")
    await bo.move("draw")

    # The old socket's node notices nothing until the new socket is playing.
    first.signal(signal.SIGSTOP)
    await ada.send("move", race=ada.race, seq=2, move="f1-f2")
    back = await join(second, token=ada.token)
    await back.dealt()
    first.signal(signal.SIGCONT)
    assert await ada.closed() == 4001
    await eventually(lambda: sum(map(redis.db.hlen, redis.db.keys("sd:present:*"))) == 2)

    redis.advance(90)
    await back.move("draw")
    for player in back, bo:
        await player.stop()
    await back.result()
    runs = {run.player.id: run for run in (await verified(bo, bo.race)).runs}
    assert (runs[ada.id].moves, runs[ada.id].outcome) == (["draw", "draw"], "stopped")


async def test_a_hello_that_the_network_held_up_unseats_nobody(server, redis, join, wire):
    first = await join(server)
    await first.begin("practice", game="bobby")
    given_up = await wire(server)
    redis.advance(5)
    back = await join(server, token=first.token)
    await back.dealt()

    await given_up.refused("unavailable", "hello", protocol=1, token=first.token)
    await back.move("draw")

    # A client that tries again is still there, and does mean to take over.
    await given_up.hello(token=first.token)
    assert await back.closed() == 4001


async def test_a_newer_connection_wins_however_late_the_older_said_hello(server, redis, join, wire):
    ada = await join(server)
    older, newer = await wire(server), await wire(server)
    redis.advance(5)
    await older.hello(token=ada.token)
    redis.advance(5)

    await newer.hello(token=ada.token)
    assert await older.closed() == 4001


async def test_a_minute_without_a_connection_ends_a_run_that_has_opponents(server, redis, join):
    ada, bo, alone = [await join(server) for _ in range(3)]
    await in_room(ada, bo)
    await alone.begin("practice", game="bobby")
    for player in ada, alone:
        player.cut()
    await eventually(lambda: redis.db.hlen(*redis.db.keys("sd:present:*")) == 1)

    redis.advance(45)
    await bo.move("draw")
    assert "progress" not in types(bo)
    redis.advance(16)
    await bo.expect("progress", player=ada.id, outcome="absent")
    assert (await join(server, token=alone.token)).welcome["race"] == alone.race


async def test_a_result_that_was_missed_follows_welcome_for_ten_minutes(server, redis, join):
    ada, bo = await join(server), await join(server)
    await ranked(ada, bo)
    await ada.stop()
    ada.cut()

    waiting = await join(server, token=ada.token)
    assert (waiting.welcome["race"], waiting.welcome["awaiting"]) == (None, [ada.race])
    await bo.stop()
    end = await waiting.result(ada.race)
    assert "race_start" not in types(waiting)

    back = await join(server, token=ada.token)
    await back.do("ping")
    assert back.frames[1] == end and len(back.frames) == 3
    redis.advance(601)
    later = await join(server, token=ada.token)
    await later.do("ping")
    assert types(later) == ["welcome", "pong"]


@pytest.mark.parametrize("game", SAMPLE_GAMES)
async def test_after_kill_9_both_players_resume_with_every_acknowledged_move(tmp_path, join, game):
    server = ServerProcess(tmp_path, data_dir=tmp_path / "data")
    seed, line = winnable(game)
    try:
        server.start()
        ada, bo = await join(server), await join(server)
        await in_room(ada, bo, game=game, seed=seed)
        await bo.play(line[:25])
        for seq, move in enumerate(line[:100], 1):
            await ada.send("move", race=ada.race, seq=seq, move=move)
        await ada.expect("moved", seq=40)
        server.kill()
        await ada.closed()

        server.start()
        ada_back, bo_back = await join(server, token=ada.token), await join(server, token=bo.token)
        for player in ada_back, bo_back:
            await player.dealt()
        assert bo_back.board | {"ref": 0} == bo.board | {"ref": 0}
        assert ada_back.board["seq"] >= ada.board["seq"] >= 40
        await ada_back.play(line[ada_back.board["seq"] :])
        assert await ada_back.result() == await bo_back.result()
        assert [run.moves for run in (await verified(bo_back, bo.race)).runs] == [line, line[:25]]
    finally:
        if server.stop():
            # It died, and so left its Redis for a next start that won't come.
            os.kill(int((tmp_path / "data" / "redis.lock").read_text().split()[0]), signal.SIGKILL)
    server.assert_no_failure_logged()


async def test_sync_does_not_replay_a_run_that_the_node_has(server, redis, join):
    """A long run takes tens of milliseconds to replay, and `sync` may come 30 times a second."""
    ada, bo = await join(server), await join(server)
    await in_room(ada, bo)
    await ada.play(["draw"] * 3)
    board = ada.board

    def logs_read():
        return redis.db.info("commandstats")["cmdstat_get"]["calls"]

    before = logs_read()
    assert await ada.do("sync", race=ada.race) | {"ref": 0} == board | {"ref": 0}
    assert logs_read() == before
    await ada.stop()
    assert await ada.do("sync", race=ada.race) | {"ref": 0} == board | {"ref": 0}


async def test_a_replaced_connection_cannot_sync(start_server, join):
    """Only the newest connection's board makes a race rated, so no other may have one."""
    first, second = start_server(), start_server()
    ada, bo = await join(first), await join(second)
    await ranked(ada, bo)
    first.signal(signal.SIGSTOP)
    await ada.send("sync", race=ada.race)
    await join(second, token=ada.token)
    first.signal(signal.SIGCONT)
    assert await ada.closed() == 4001
    assert types(ada).count("board") == 1


async def test_asking_for_a_wrong_race_during_an_outage_leaves_nothing_behind(server, redis, join):
    ada = await join(server)
    redis.kill()
    await ada.refused("unavailable", "sync", race="no-such-race")
    redis.start()

    async def served():
        return (await ada.ask("practice", game="bobby"))["type"] == "race_start"

    await eventually(served)
    # By its second beat, the node has had everyone read again what they follow.
    for _ in range(2):
        redis.advance(1)
    await ada.stop()
    await ada.result()
