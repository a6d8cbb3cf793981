"""Upgrading a store that release 1.0.0 wrote. tests/compat checks what it then holds."""

import asyncio
import subprocess
import sys

import pytest

from samedeal_server.storage import upgrade
from samedeal_server.storage.store import store_for_operator
from tests.compat import store_text
from tests.compat.frozen import HERE, read
from tests.spec.recording import set_clock

RECORDED_AT = read(HERE / "v1" / "store.json")["now"]


@pytest.fixture
def old_store(redis):
    """Its node was killed at `RECORDED_AT`, and has not given up its lease."""
    store_text.load(redis, HERE / "v1" / "store.txt")
    set_clock(redis, RECORDED_AT + 15_000)
    return redis


async def open_store(redis):
    async with store_for_operator(redis.url):
        pass


def races_without_flags(redis):
    return [key for key in redis.db.keys("sd:race:*") if not redis.db.hexists(key, "flags")]


async def test_an_upgrade_that_was_killed_halfway_is_done_again(old_store, monkeypatch):
    with old_store.db.pipeline() as many:
        for number in range(3000):
            many.hset(f"sd:race:old{number}", mapping={"game": "bobby", "mode": "ranked"})
        many.execute()

    def killed_after_two_steps(call, flush):
        steps = iter(range(2))

        async def counting(function, args):
            if function.endswith("upgrade_keys") and next(steps, None) is None:
                raise InterruptedError
            return await call(function, args)

        return whole(counting, flush)

    whole = upgrade.open_store
    with monkeypatch.context() as patched, pytest.raises(Exception, match="Can't use Redis"):
        patched.setattr(upgrade, "open_store", killed_after_two_steps)
        await open_store(old_store)
    # A 1.0.0 node refuses any format but its own.
    assert old_store.db.get("sd:format") not in ("1", "2")
    assert 0 < len(races_without_flags(old_store)) < 3000

    await asyncio.gather(open_store(old_store), open_store(old_store))
    assert old_store.db.get("sd:format") == "2" and races_without_flags(old_store) == []


async def test_an_upgrade_goes_on_when_another_node_flushes_the_scripts(old_store, monkeypatch):
    def flushed_before_each_step(call, flush):
        async def after_a_flush(function, args):
            old_store.db.script_flush()
            return await call(function, args)

        return whole(after_a_flush, flush)

    whole = upgrade.open_store
    monkeypatch.setattr(upgrade, "open_store", flushed_before_each_step)
    await open_store(old_store)
    assert old_store.db.get("sd:format") == "2" and races_without_flags(old_store) == []


async def test_upgrading_twice_gives_the_same_store(old_store):
    def values():
        return [line for line in store_text.dump(old_store.db).splitlines() if "PEXP" not in line]

    await open_store(old_store)
    once = values()
    old_store.db.set("sd:format", "upgrading to 2")
    await open_store(old_store)
    assert values() == once


async def test_the_lease_of_a_node_that_has_just_died_is_waited_out(old_store):
    set_clock(old_store, RECORDED_AT + 4_000)
    await open_store(old_store)
    assert old_store.db.get("sd:format") == "2"


def test_it_is_refused_in_one_line_while_an_old_node_holds_a_lease(old_store):
    old_store.db.zadd("sd:nodes", {"old": old_store.now() + 600_000})
    command = [sys.executable, "-m", "samedeal_server", "--port", "0", "--redis-url", old_store.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "1.0.0 node" in done.stderr
    assert old_store.db.get("sd:format") == "1"
    assert len(races_without_flags(old_store)) == len(old_store.db.keys("sd:race:*"))


async def test_an_old_node_without_a_lease_must_connect_again(old_store):
    script = old_store.db.script_load("return 1")
    await open_store(old_store)
    assert old_store.db.script_exists(script) == [False]
