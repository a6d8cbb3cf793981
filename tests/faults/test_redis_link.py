"""Faults between a node and Redis."""

import asyncio

import pytest

from tests.rig.races import ranked, secret_line, verified
from tests.rig.waiting import eventually

from .probes import health_becomes, outcomes, stored_moves

# What marks a batch of moves among a node's requests.
APPEND = "races.moves.append"


def restart(redis):
    redis.kill()
    redis.start()


def flush_scripts(redis):
    redis.db.script_flush()


def kill_subscriptions(redis):
    assert redis.db.client_kill_filter(_type="pubsub") == 2


def kill_links(redis):
    assert redis.db.client_kill_filter(_type="normal", skipme=True) >= 2


@pytest.mark.parametrize("fault", [restart, flush_scripts, kill_subscriptions, kill_links])
async def test_progress_and_the_result_still_reach_everyone(nodes, redis, join, wire, fault):
    ada, bo, watcher = await join(nodes[0]), await join(nodes[1]), await wire(nodes[1])
    await ranked(ada, bo)
    await watcher.do("watch", race=ada.race)
    line = secret_line(redis, ada.race)

    for moves in line[:40], line[40:]:
        fault(redis)
        # Only a restart may cost a player an error.
        for node in nodes if fault is restart else ():
            await health_becomes(node, 200)
        await ada.play(moves)
        for other in bo, watcher:
            await other.expect("progress", player=ada.id, score=ada.board["score"])
        await eventually(lambda: len(redis.db.pubsub_channels()) == 2, "both subscriptions")
        for player in ada, bo:
            await player.do("get_profile")

    assert await ada.result() == await bo.result() == await watcher.result(ada.race)
    assert (await verified(bo, bo.race)).runs[0].moves == line


async def test_a_subscription_that_goes_silent_is_replaced(server, proxied, redis, join):
    node, link = proxied
    ada, bo = await join(server), await join(node)
    await ranked(ada, bo)
    with link.stalled():
        await ada.play(secret_line(redis, ada.race))
        try:
            end = await bo.result()
        except ConnectionError:
            # On a busy machine the lease can end before the silence is noticed.
            end = await (await join(node, token=bo.token)).result(bo.race)
    assert end == await ada.result()


@pytest.mark.parametrize("lost", ["request", "reply"])
@pytest.mark.parametrize("which", ["first", "last"])
async def test_an_append_that_is_retried_is_stored_once(server, proxied, redis, join, lost, which):
    node, link = proxied
    ada, bo = await join(node), await join(server)
    await ranked(ada, bo)
    line = secret_line(redis, ada.race)
    before = 0 if which == "first" else len(line) - 1
    await ada.play(line[:before])

    trap = link.trap(APPEND, at_reply=lost == "reply")
    moving = asyncio.create_task(ada.move(line[before]))
    await trap.sprung()
    if (lost, which) == ("reply", "last"):
        # The other node settles the race before the retry comes.
        await bo.expect("race_end")
    else:
        assert stored_moves(redis, ada) == line[: before + (lost == "reply")]
    link.cut()

    assert (await moving)["seq"] == before + 1
    await ada.play(line[before + 1 :])
    assert outcomes(await ada.result()) == {ada.id: "cleared", bo.id: "beaten"}
    assert (await verified(bo, bo.race)).runs[0].moves == line
    assert (await ada.do("get_profile"))["total"] == 1


@pytest.mark.parametrize("marker", ['"tickets":', '"record":'], ids=["seating", "settling"])
async def test_a_step_whose_reply_is_lost_happens_once(proxied, redis, join, marker):
    node, link = proxied
    ada, bo = await join(node), await join(node)

    async def race():
        await ranked(ada, bo)
        await ada.stop()
        await bo.stop()
        return await ada.result()

    trap, racing = link.trap(marker, at_reply=True), asyncio.create_task(race())
    await trap.sprung()
    link.cut()

    assert (await racing)["rated"] and len(redis.db.keys("sd:race:*")) == 1
    profile = await ada.do("get_profile")
    assert profile["total"] == sum(rating["races"] for rating in profile["ratings"]) == 1


async def test_a_move_that_sync_denied_does_not_arrive_later(proxied, redis, join):
    node, link = proxied
    ada = await join(node)
    await ada.begin("practice", game="bobby")
    trap = link.trap(APPEND)
    await ada.refused("unavailable", "move", race=ada.race, seq=1, move="draw")
    await health_becomes(node, 200)
    assert (await ada.do("sync", race=ada.race))["seq"] == 0

    trap.release()
    # The node's two connections and this test's.
    await eventually(lambda: redis.db.info("clients")["connected_clients"] == 3)
    assert stored_moves(redis, ada) == []


async def test_a_redis_that_forbids_client_commands_still_serves(redis, start_server, join):
    redis.db.execute_command("ACL", "SETUSER", "node", "on", ">pw", "~*", "&*", "+@all", "-client")
    ada = await join(start_server(redis_url=f"redis://node:pw@127.0.0.1:{redis.port}"))
    await ada.begin("practice", game="bobby")
    assert redis.db.client_kill_filter(user="node") == 2
    await ada.move("draw")


async def test_a_reply_never_reaches_another_caller(proxied, join):
    node, link = proxied
    players = [await join(node, name=f"Player {number}") for number in range(6)]
    leavers, stayers = players[0::2], players[1::2]
    trap = link.trap(f'"player":"{leavers[0].id}","games"', at_reply=True)
    await leavers[0].send("get_profile")
    await trap.sprung()
    for player in players[1:]:
        await player.send("get_profile", ref="mine")
    for player in leavers:
        player.cut()

    async def noticed():
        return await asyncio.to_thread(node.metric, "samedeal_connections") == len(stayers)

    await eventually(noticed)
    trap.release()
    for player in stayers:
        assert (await player.expect(ref="mine"))["player"] == player.player
        assert (await player.do("get_profile"))["player"] == player.player


@pytest.mark.parametrize("request_", ["hello", "move", "watch"])
async def test_a_client_may_drop_while_its_request_is_in_redis(
    proxied, redis, join, wire, request_
):
    node, link = proxied
    ada = await join(node)
    await ada.begin("practice", game="bobby")
    leaver, marker, fields = {
        "hello": (await wire(node), '"asked_at"', {"protocol": 1, "token": ada.token}),
        "move": (ada, APPEND, {"race": ada.race, "seq": 1, "move": "draw"}),
        "watch": (ada, "read_for_watcher", {"race": "nosuchrace"}),
    }[request_]
    trap = link.trap(marker, at_reply=True)
    await leaver.send(request_, **fields)
    await trap.sprung()
    leaver.cut()

    async def noticed():
        return await asyncio.to_thread(node.metric, "samedeal_connections") == 1

    await eventually(noticed)
    trap.release()
    await eventually(lambda: not redis.db.keys("sd:present:*"), "the goodbye")
    back = await join(node, token=ada.token)
    await back.dealt()
    assert back.board["seq"] == (request_ == "move")


async def test_more_work_than_one_round_trip_holds_waits_its_turn(server, redis, join):
    players = await asyncio.gather(*(join(server, name=f"P{number}") for number in range(300)))
    await asyncio.gather(*(player.begin("practice", game="bobby", seed="s") for player in players))
    connections = redis.db.info("stats")["total_connections_received"]

    redis.db.client_pause(500)
    answers = await asyncio.gather(
        *(player.do("get_profile") for player in players),
        *(player.move("draw") for player in players),
    )
    for player, profile, moved in zip(players, answers[:300], answers[300:], strict=True):
        assert (profile["player"], moved["race"]) == (player.player, player.race)
    assert redis.db.info("stats")["total_connections_received"] == connections


async def test_a_late_heartbeat_does_not_set_the_clock_back(proxied, redis, wire):
    node, link = proxied
    ada = await wire(node)
    late = link.trap("renew_lease", at_reply=True)
    await late.sprung()
    await asyncio.sleep(1.5)
    following = link.trap("renew_lease")
    late.release()
    await following.sprung()

    before = redis.now()
    assert (await ada.do("ping"))["now"] > before - 1000
