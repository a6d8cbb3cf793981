"""Watchers cost a write each, no long log is played on the event loop, and busy isn't down."""

import asyncio
import socket

from tests.rig.races import in_room, ranked, secret_line
from tests.rig.waiting import eventually

TO_AND_FRO = ["f1-f2", "f2-f1"]


async def open_table(node, join, seats, game="bobby"):
    players = [await join(node) for _ in range(seats)]
    return players, await in_room(*players, game=game, seed="crowd", open_table=True)


def script_calls(node):
    calls = node.redis.db.info("commandstats")
    return sum(stats["calls"] for name, stats in calls.items() if "eval" in name or "fcall" in name)


async def test_a_crowd_shares_one_view_of_a_race(node, join, wire):
    (ada, bo), code = await open_table(node, join, 2)
    crowd = [await wire(node) for _ in range(100)]
    await asyncio.gather(*(watcher.do("watch_room", code=code) for watcher in crowd))
    await asyncio.gather(*(watcher.expect("watch_board", player=bo.id) for watcher in crowd))

    played, calls = node.moves_played(), script_calls(node)
    for move in TO_AND_FRO * 2:
        await ada.move(move)
        for watcher in crowd:
            shown = await watcher.expect("watch_board", player=ada.id, seq=ada.board["seq"])
            assert shown["piles"] == ada.board["piles"]
    await asyncio.gather(ada.stop(), bo.stop())
    end = await ada.result()
    assert [await watcher.result(ada.race) for watcher in crowd] == [end] * len(crowd)
    # Once for the seat and once for the view. The heartbeat's scripts are among the calls.
    assert node.moves_played() - played == 2 * 4
    assert script_calls(node) - calls < 2 * len(crowd)


async def test_a_watcher_who_reads_nothing_for_a_while_skips_to_the_latest(node, join, wire):
    players, code = await open_table(node, join, 16, "blondes_and_brunettes")
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    narrow.connect(("127.0.0.1", node.port))
    slow, quick = await wire(node, sock=narrow), await wire(node)
    for watcher in slow, quick:
        await watcher.do("watch_room", code=code)

    slow.socket.transport.pause_reading()
    ada, moves = players[0], ["draw"] * 40
    for seq, move in enumerate(moves, 1):
        await asyncio.gather(*(player.move(move) for player in players))
        await quick.expect("watch_board", player=ada.id, seq=seq)
    slow.socket.transport.resume_reading()
    for player in players:
        shown = await slow.expect("watch_board", player=player.id, seq=len(moves))
        assert shown["piles"] == player.board["piles"]
    boards = [frame for frame in slow.frames if frame["type"] == "watch_board"]
    seen = [frame["seq"] for frame in boards if frame["player"] == ada.id]
    assert seen == sorted(seen) and len(moves) - 1 not in seen


async def test_no_request_plays_a_long_log_on_the_event_loop(node, join, wire):
    (ada, bo), code = await open_table(node, join, 2)
    race, moves = ada.race, TO_AND_FRO * 200
    await asyncio.gather(ada.play(moves), bo.play(moves))
    played = node.moves_played()

    ada = await join(node, token=ada.token)
    await ada.dealt()
    watcher = await wire(node)
    await watcher.do("watch_room", code=code)
    await watcher.expect("watch_board", player=bo.id, seq=len(moves))
    await watcher.do("unwatch")
    await asyncio.gather(ada.stop(), bo.stop())
    await ada.result()
    for _ in range(3):
        await watcher.do("watch", race=race)
        shown = await watcher.expect("watch_board", player=ada.id, seq=len(moves))
        assert shown["piles"] == ada.board["piles"]
        await watcher.result(race)
    await watcher.do("get_replay", race=race)
    await ada.do("sync", race=race)
    cy = await join(node)
    await cy.begin("race_ghost", race=race)
    await cy.stop()
    await cy.begin("practice_from", race=race, player=ada.id, seq=len(moves))
    await cy.do("get_analysis", race=race, player=ada.id)
    assert cy.board["seq"] == len(moves) and node.moves_played() == played


async def test_a_busy_node_is_no_outage(node, join):
    ada, bo = await join(node), await join(node)
    await ranked(ada, bo)
    down = node.redis.db.hget("sd:clock", "down")
    node.keep_busy()
    await eventually(lambda: "was busy" in node.output(), "the loop to be free")
    await ada.play(secret_line(node.redis, ada.race))
    assert (await bo.result())["rated"]
    assert node.redis.db.hget("sd:clock", "down") == down
