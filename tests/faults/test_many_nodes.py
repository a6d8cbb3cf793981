"""Players on different nodes, and what happens to them when a node dies or stalls."""

import signal

import pytest

from tests.rig.races import in_room, ranked, secret_line, verified
from tests.rig.waiting import eventually

from .probes import outcome, outcomes, stored_moves


async def test_players_on_three_nodes_race_and_watch(nodes, start_server, redis, join, wire):
    ada, bo, watcher = await join(nodes[0]), await join(nodes[1]), await wire(start_server())
    start = await ranked(ada, bo)
    assert ada.board == bo.board
    (listed,) = (await watcher.do("list_races"))["races"]
    await watcher.do("watch", race=listed["race"])

    await bo.play_to(3)
    for other in ada, watcher:
        await other.expect("progress", player=bo.id, score=bo.board["score"])
    await ada.play(secret_line(redis, ada.race))

    end = await ada.result()
    assert end == await bo.result() == await watcher.result(start["race"])
    assert end["rated"] and outcomes(end) == {ada.id: "cleared", bo.id: "beaten"}
    for player in ada, bo:
        assert (await player.do("get_profile"))["total"] == 1
        await player.do("rematch", race=start["race"])
    again = await ada.dealt()
    assert again == await bo.dealt() and again["commitment"] != start["commitment"]


async def test_a_room_spans_nodes(nodes, join, wire):
    ada, bo, watcher = await join(nodes[0]), await join(nodes[1]), await wire(nodes[1])
    code = (await ada.do("create_room", game="bobby", seats=3, open_table=True))["code"]
    await watcher.do("watch_room", code=code)
    await bo.do("join_room", code=code)
    await ada.expect("room", players=[ada.player, bo.player])
    await ada.do("start_room")
    assert await ada.dealt() == await bo.dealt()

    await ada.move("draw")
    shown = await watcher.expect("watch_board", player=ada.id, seq=1)
    assert shown["piles"] == ada.board["piles"]
    await ada.stop()
    await bo.stop()
    assert await watcher.result(ada.race) == await bo.result()
    await ada.do("leave_room")
    await bo.expect("room", players=[bo.player])


async def test_a_killed_nodes_queue_entries_and_room_members_go(nodes, redis, join):
    doomed, survivor = nodes
    queued, host, guest = await join(doomed), await join(doomed), await join(survivor)
    await queued.do("queue", game="bobby")
    code = (await host.do("create_room", game="bobby", seats=3))["code"]
    await guest.do("join_room", code=code)
    doomed.kill()

    # Nobody is paired with the dead, even while the lease lasts.
    start = await ranked(await join(survivor), await join(survivor))
    assert queued.player not in start["players"]
    await eventually(lambda: redis.db.zcard("sd:nodes") == 1, "the lease to end")
    assert not redis.db.keys("sd:queue:*") and len(redis.db.keys("sd:present:*")) == 1

    assert host.id in redis.db.hget(f"sd:room:{code}", "members")
    await guest.expect("room", status={host.id: "away", guest.id: "here"})
    redis.advance(35 * 60)
    await guest.expect("room", players=[guest.player])


async def test_a_player_whose_node_is_killed_has_a_minute_to_come_back(nodes, redis, join):
    doomed, survivor = nodes
    ada, bo, cy = await join(doomed), await join(doomed), await join(survivor)
    await in_room(ada, bo, cy)
    await ada.play_to(2)
    doomed.kill()
    await eventually(lambda: redis.db.zcard("sd:nodes") == 1, "the lease to end")
    redis.advance(40)

    back = await join(survivor, token=ada.token)
    await back.dealt()
    assert back.board == ada.board
    redis.advance(20)
    assert (await outcome(redis, ada), await outcome(redis, bo)) == (None, "absent")


async def test_a_restart_just_after_an_acknowledgement_loses_nothing(server, redis, join):
    ada, bo = await join(server), await join(server)
    await ranked(ada, bo)
    line = secret_line(redis, ada.race)
    await ada.play(line[:20])
    server.kill()
    redis.kill()
    redis.start()
    server.start()

    ada_back, bo_back = await join(server, token=ada.token), await join(server, token=bo.token)
    for back, before in (ada_back, ada), (bo_back, bo):
        await back.dealt()
        assert back.board == before.board
    await ada_back.play(line[20:])
    assert outcomes(await bo_back.result()) == {ada.id: "cleared", bo.id: "beaten"}
    assert (await verified(bo_back, bo.race)).runs[0].moves == line


async def test_another_node_settles_a_race_whose_node_died_first(server, proxied, redis, join):
    doomed, link = proxied
    ada, bo = await join(doomed), await join(doomed)
    await ranked(ada, bo)
    settling = link.trap('"record":')
    await ada.play(secret_line(redis, ada.race))
    await settling.sprung()
    doomed.kill()
    await eventually(lambda: redis.db.hget(f"sd:race:{ada.race}", "result"), "the sweep")

    # The dead node's own settlement arrives after all.
    clients = redis.db.info("clients")["connected_clients"]
    settling.release()
    await eventually(lambda: redis.db.info("clients")["connected_clients"] < clients)
    back = await join(server, token=ada.token)
    assert (await back.result(ada.race))["rated"]
    profile = await back.do("get_profile")
    assert profile["total"] == sum(rating["races"] for rating in profile["ratings"]) == 1


async def test_a_node_that_wakes_after_its_lease_cannot_write(nodes, redis, join):
    sleeper, other = nodes
    ada, bo = await join(sleeper), await join(sleeper)
    await ranked(ada, bo)
    sleeper.signal(signal.SIGSTOP)
    await ada.send("move", race=ada.race, seq=1, move="draw")
    await eventually(lambda: redis.db.zcard("sd:nodes") == 1, "the lease to end")
    back = await join(other, token=ada.token)
    await back.dealt()
    sleeper.signal(signal.SIGCONT)

    assert (await ada.closed(), await bo.closed()) == (4001, 1012)
    assert stored_moves(redis, ada) == [] and "moved" not in [f["type"] for f in ada.frames]
    await back.move("draw")
    await eventually(lambda: redis.db.zcard("sd:nodes") == 2, "a new lease")
    await (await join(sleeper, token=bo.token)).dealt()


async def test_a_hello_that_waited_in_a_paused_node_unseats_nobody(nodes, redis, join, wire):
    sleeper, other = nodes
    token, given_up = (await join(other)).token, await wire(sleeper)
    sleeper.signal(signal.SIGSTOP)
    await given_up.send("hello", protocol=1, token=token, ref="late")
    # Longer than the store allows for the nodes' clocks to differ, and shorter than the lease.
    late = redis.now() + 1200
    await eventually(lambda: int(redis.db.hget("sd:clock", "beat")) > late)
    ada = await join(other, token=token)
    sleeper.signal(signal.SIGCONT)

    assert (await given_up.expect(ref="late")).get("code") == "unavailable"
    await ada.begin("practice", game="bobby")


@pytest.mark.parametrize("order", ["queue first", "rematch first", "across two sockets"])
async def test_queueing_and_accepting_a_rematch_at_once_gives_one_race(nodes, redis, join, order):
    for _ in range(5):
        ada, bo, cy = await join(nodes[0]), await join(nodes[1]), await join(nodes[1])
        first = (await ranked(ada, bo))["race"]
        await ada.stop()
        await bo.stop()
        await ada.result()
        await bo.do("rematch", race=first)
        await cy.do("queue", game="bobby")

        requests = [("queue", {"game": "bobby"}), ("rematch", {"race": first})]
        earlier, later = requests if order == "queue first" else requests[::-1]
        await ada.send(earlier[0], **earlier[1])
        if order == "across two sockets":
            ada = await join(nodes[1], token=ada.token)
        await ada.send(later[0], **later[1])
        second = await ada.dealt()
        await ada.do("ping")
        await cy.do("leave_queue")
        await bo.do("cancel_rematch", race=first)

        assert redis.db.zrange("sd:unfinished", 0, -1) == [second["race"]]
        (opponent,) = (each for each in (bo, cy) if each.player in second["players"])
        await opponent.dealt()
        await ada.stop()
        await opponent.stop()
