"""Failing over with real Sentinels."""

import asyncio

import pytest

import samedeal_client as sd
from tests.rig.races import ranked, secret_line, verified
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import eventually, until

from . import harness
from .checker import FAILOVER_LOSSES
from .probes import health_becomes, outcomes, stored_moves
from .sentinel import SERVICE, ReplicatedRedis


@pytest.fixture
def store(tmp_path):
    replicated = ReplicatedRedis(tmp_path)
    try:
        yield replicated.start()
    finally:
        replicated.kill()


@pytest.fixture
def node(tmp_path, store):
    server = ServerProcess(tmp_path / "node", redis_url=store.url)
    try:
        yield server.start()
    finally:
        server.stop()
    server.assert_no_failure_logged()


async def failed_over(store, node):
    await asyncio.to_thread(store.await_promotion)
    await health_becomes(node, 200)


async def test_a_crowd_races_through_a_failover(tmp_path):
    evidence = await harness.run(tmp_path, seed=1, races=10, faults=5, players=12, sentinel=True)
    assert evidence.faults["fail_over"]
    assert [each for each in evidence.findings() if each.kind not in FAILOVER_LOSSES] == []


@pytest.mark.lowest_versions
async def test_a_client_that_is_ahead_of_the_store_gets_a_board(store, node, join, client):
    ada, bo, cy = await join(node), await join(node), await client(node)
    await ranked(ada, bo)
    practice = await cy.practice("bobby")
    line, own_line = secret_line(store.primary, ada.race), secret_line(store.primary, practice.id)
    await ada.play(line[:10])
    await practice.move(*own_line[:10])
    replicated = dict(ada.board)

    with store.replica_behind():
        await ada.play(line[10:30])
        await practice.move(*own_line[10:30])
        await bo.stop()
    await failed_over(store, node)

    # Nobody had to ask, and a run whose end was lost goes on.
    assert await ada.expect("board", seq=10) == replicated
    assert stored_moves(store.primary, ada) == line[:10]
    await bo.expect("board", seq=0)
    await bo.move("draw")
    await ada.play(line[10:])
    assert outcomes(await bo.result()) == {ada.id: "cleared", bo.id: "beaten"}
    assert (await verified(bo, bo.race)).runs[0].moves == line

    await eventually(lambda: practice.seq == 10)
    assert list(practice.history.values()) == own_line[:10]
    assert await practice.move(*own_line[10:])
    assert (await practice.result()).standings[0].outcome == "cleared"


async def test_a_lost_race_or_player_is_said_to_be_gone(store, node, join, wire, client):
    ada, bo = await join(node), await client(node)
    with store.replica_behind():
        await ada.do("queue", game="bobby")
        race = await bo.queue("bobby")
        await ada.dealt()
        await race.move("draw")
        newcomer = await join(node)
    await failed_over(store, node)

    with pytest.raises(sd.NotFound):
        await race.result()
    assert (await ada.closed(), await newcomer.closed()) == (1012, 1012)
    await (await wire(node)).refused("bad_token", "hello", protocol=1, token=newcomer.token)
    ada = await join(node, token=ada.token)
    assert ada.welcome["race"] is None
    await ada.refused("not_found", "sync", race=race.id)

    await ada.do("queue", game="bobby")
    again = await bo.queue("bobby")
    assert (await ada.dealt())["race"] == again.id
    assert again.header.commitment != race.header.commitment


async def test_a_lost_ticket_room_or_daily_can_be_had_again(store, node, join):
    queued, host, solo = [await join(node) for _ in range(3)]
    with store.replica_behind():
        await queued.do("queue", game="bobby")
        await host.do("create_room", game="bobby")
        await solo.begin("daily", game="bobby")
    await failed_over(store, node)

    assert (await queued.closed(), await solo.closed()) == (1012, 1012)
    await host.expect("left_room")
    await host.do("create_room", game="bobby")
    again = await (await join(node, token=solo.token)).begin("daily", game="bobby")
    assert again["race"] != solo.race


async def test_a_lost_result_is_settled_again_and_counts_once(store, node, join):
    ada, bo = await join(node), await join(node)
    await ranked(ada, bo)
    line = secret_line(store.primary, ada.race)
    await ada.play(line[:-1])
    with store.replica_behind():
        await ada.move(line[-1])
        assert (await ada.result())["rated"]
    await failed_over(store, node)

    await ada.expect("board", seq=len(line) - 1)
    await ada.move(line[-1])
    end = await ada.result()
    profile = await ada.do("get_profile")
    assert profile["total"] == 1
    assert sum(rating["races"] for rating in profile["ratings"]) == end["rated"]


@pytest.mark.lowest_versions
async def test_a_node_leaves_a_primary_that_was_replaced_while_alive(store, node, join):
    ada, old = await join(node), store.primary
    await ada.begin("practice", game="bobby")
    store.await_replica()
    # Otherwise Sentinel would throw the node off, which it can't do across a partition.
    old.db.execute_command("ACL", "SETUSER", "default", "-replicaof", "-slaveof")
    sentinel = store.sentinels[0]
    sentinel.db.sentinel_failover(SERVICE)

    def promoted():
        # Kept reconnecting, the subscription is likely the first to hear of the new primary.
        for each in old.db.client_list(_type="pubsub"):
            if not each["name"].startswith("sentinel"):
                old.db.client_kill_filter(_id=each["id"])
        return sentinel.primary_port() != old.port

    until(promoted, "the failover", 100)
    store.await_promotion()

    def links(redis):
        return [each for each in redis.db.client_list() if each["cmd"] == "evalsha"]

    await eventually(lambda: links(store.primary) and not links(old), "the node to move")
    await health_becomes(node, 200)
    await ada.move("draw")
    assert stored_moves(store.primary, ada) == ["draw"]
