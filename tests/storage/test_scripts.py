"""The rules that the server's Lua keeps, and how its failures are reported."""

import asyncio
import re
import tomllib

import pytest

from samedeal_protocol.modes import MODES
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal
from samedeal_server.storage import scripts
from samedeal_server.storage.store import store_for_operator
from tests.spec.pages import ROOT

SERVER = ROOT / "server" / "samedeal_server"
LUA = {f"{file.parts[-3]}.{file.stem}": file.read_text("utf-8") for file in SERVER.glob("*/lua/*")}


def test_lua_requires_only_its_own_feature_and_those_below():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    (layers,) = [
        each["layers"] for each in contracts["contracts"] if each.get("containers") == [SERVER.name]
    ]
    depth = {name: number for number, layer in enumerate(layers) for name in layer.split(" | ")}
    for module, text in LUA.items():
        feature = module.partition(".")[0]
        for required in re.findall(r"require\('(\w+\.\w+)'\)", text):
            other = required.partition(".")[0]
            assert required in LUA and (other == feature or depth[other] > depth[feature]), module


def test_no_script_compares_the_name_of_a_mode():
    comparison = re.compile(rf"mode'?\)? *[=~]= *'|[=~]= *'({'|'.join(MODES)})'")
    assert [module for module, text in LUA.items() if comparison.search(text)] == []


def test_every_function_that_python_names_exists():
    sources = "".join(file.read_text("utf-8") for file in SERVER.rglob("*.py"))
    features = "|".join({module.partition(".")[0] for module in LUA})
    named = re.findall(rf'"((?:{features})\.\w+)\.(\w+)"', sources)
    assert len(named) > 30
    for module, function in named:
        assert re.search(rf"^(function )?\w+\.{function}\b", LUA[module], re.M), (module, function)


def test_the_docs_list_every_hook():
    page = (ROOT / "docs/contributors/extending.md").read_text("utf-8")
    hooks = set(re.findall(r"hooks\.(?:run|ask|each)\('(\w*[a-z])'", "".join(LUA.values())))
    assert len(hooks) > 10 and {hook for hook in hooks if f"`{hook}" not in page} == set()


def test_every_hook_is_defined_where_the_bundle_finds_it():
    hooks = {module: text for module, text in LUA.items() if "return on\n" in text}
    assert len(hooks) > 5
    for module, text in hooks.items():
        assert "local on = {}\n" in text and not re.search(r"^ .*\bon\S+ =|^on\[", text, re.M), (
            module
        )


def test_redis_refuses_a_write_in_a_read(redis):
    reading = scripts.script_for("players.requests.read_state")
    with pytest.raises(Exception, match="Write commands are not allowed"):
        redis.db.eval(reading.source, 0, "storage.format.open", '{"current": "2"}', "")


async def test_a_reply_of_the_wrong_shape_fails_only_its_caller(redis):
    async with store_for_operator(redis.url) as store:
        # This function doesn't answer item by item.
        with pytest.raises(StoreUnavailable):
            await asyncio.gather(
                *(store.batcher.combine("storage.deadlines.sweep", "run", n) for n in (1, 2))
            )
        assert await store.exact_now() > 0


async def test_reads_share_one_script_and_each_gets_its_own_reply(redis):
    redis.db.hset("sd:handles", mapping={"ada": "a", 'b"\no': "b\n"})
    async with store_for_operator(redis.url) as store:
        redis.db.config_resetstat()
        asks = (
            store.call("players.players.read_holder", spelling=spelling)
            for spelling in ('b"\no', "nobody", "ada")
        )
        bo, nobody, ada = await asyncio.gather(*asks, return_exceptions=True)
    assert (ada, bo) == ({"player": "a"}, {"player": "b\n"})
    assert isinstance(nobody, Refusal) and nobody.code == "not_found"
    assert redis.db.info("commandstats")["cmdstat_evalsha"]["calls"] == 1


async def test_a_race_is_lent_only_to_the_read_that_asked_for_it(redis):
    read, args = "races.state.read_record", {"race": "r"}
    lent = {"key": "sd:race:r", "fields": {"game": "bobby", "record": "kept"}}
    async with store_for_operator(redis.url) as store:
        archived, *others = await asyncio.gather(
            store.call("storage.archive.read_with", script=read, args=args, **lent),
            *(store.call(read, **args) for _ in range(2)),
            return_exceptions=True,
        )
    assert archived["record"] == "kept"
    assert [refusal.code for refusal in others] == ["not_found"] * 2


async def test_an_error_names_its_file_and_line(redis, monkeypatch):
    errors = []
    monkeypatch.setattr(
        "samedeal_server.storage.batcher.log.error", lambda event, **facts: errors.append(facts)
    )
    redis.db.set("sd:live", "no sorted set")
    async with store_for_operator(redis.url) as store:
        failed, now = await asyncio.gather(
            store.call("watching.listing.read_races", limit=1),
            store.exact_now(),
            return_exceptions=True,
        )
    assert isinstance(failed, StoreUnavailable) and now > 0 and len(errors) == 1
    line = int(re.search(r"watching/lua/listing.lua:(\d+)", errors[0]["error"])[1])
    assert "ZRANGE" in LUA["watching.listing"].splitlines()[line - 1]
