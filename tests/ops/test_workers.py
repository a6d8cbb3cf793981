import json
from pathlib import Path

import pytest

from tests.ops.processes import descendants, holds, is_alive, until_gone, workers
from tests.rig.races import ranked
from tests.rig.waiting import eventually, until


@pytest.fixture
def server(launch, redis):
    return launch(redis_url=redis.url, workers=2)


@pytest.fixture
def join_on(server, join):
    """Join one worker, by holding the others still while it accepts."""

    async def join_worker(worker, **hello):
        others = [other for other in workers(server) if other != worker]
        for other in others:
            other.suspend()
        try:
            client = await join(server, **hello)
        finally:
            for other in others:
                other.resume()
        assert holds(worker, client)
        return client

    return join_worker


def logged(server, event):
    lines = map(json.loads, server.log().splitlines())
    return [line for line in lines if line["event"] == event]


async def test_a_dead_worker_is_replaced_and_its_player_resumes(server, join_on):
    first, second = workers(server)
    ada, bob = await join_on(first), await join_on(second)
    await ranked(ada, bob)
    await ada.play(["draw"] * 3)
    its_children = descendants(first)
    first.kill()
    await bob.move("draw")

    await eventually(lambda: logged(server, "worker_replaced"))
    assert not any(map(is_alive, its_children))
    assert [line["worker"] for line in logged(server, "worker_died")] == [first.pid]
    [successor] = set(workers(server)) - {second}
    ada = await join_on(successor, token=ada.token)
    assert (await ada.expect("board"))["seq"] == 3
    await ada.stop()
    await bob.stop()
    assert (await ada.result())["standings"] == (await bob.result())["standings"]


async def test_metrics_are_the_totals_of_all_workers_and_outlive_one(server, join_on):
    first, second = workers(server)
    ada, bob, _ = await join_on(first), await join_on(second), await join_on(second)
    await ranked(ada, bob)
    await ada.play(["draw"] * 3)
    await bob.play(["draw"] * 4)

    def figures():
        names = "connections", "moves_total", "races", "races_started_total", "deal_supply"
        return [server.metric(f"samedeal_{name}") for name in names]

    # Two deals of each of two games on each worker.
    await eventually(lambda: figures() == [3, 7, 1, 1, 8], "the totals")
    for other in first, second:
        other.suspend()
        try:
            assert figures() == [3, 7, 1, 1, 8]
        finally:
            other.resume()

    second.kill()
    await eventually(lambda: logged(server, "worker_replaced"))
    await eventually(lambda: figures() == [1, 7, 1, 1, 8], "the totals after a death")


def test_replacements_back_off_while_redis_is_away_and_start_when_it_is_back(server, redis):
    redis.kill()
    workers(server)[0].kill()
    until(lambda: len(logged(server, "worker_start_failed")) >= 2, patience_s=60)
    first, second, *_ = logged(server, "worker_start_failed")
    assert second["next_try_s"] == 2 * first["next_try_s"]
    assert "Redis" in first["cause"]
    redis.start()
    until(lambda: logged(server, "worker_replaced"), patience_s=60)
    assert len(workers(server)) == 2


async def test_workers_drain_and_tidy_up_when_the_supervisor_is_killed(server, join):
    ada = await join(server)
    children = descendants(server.process)
    metrics_dir = Path(workers(server)[0].environ()["PROMETHEUS_MULTIPROC_DIR"])
    server.kill()
    assert await ada.closed() == 1012
    until_gone(children)
    assert not metrics_dir.exists()
    assert server.start().get("/healthz")[0] == 200


def test_a_frozen_worker_does_not_hold_up_the_stop(server):
    children = descendants(server.process)
    workers(server)[0].suspend()
    assert server.stop() == 0
    until_gone(children)
