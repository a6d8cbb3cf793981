"""A server started on each frozen store reads all of it as the release that wrote it did.

The store's clock is set from the moment of the recording, so today's date doesn't matter.
"""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from samedeal_client.address import parse_addresses
from samedeal_client.identities import TokenFile
from tests.accounts.members import claim, token_for
from tests.rig.races import ranked, verified
from tests.rig.waiting import eventually
from tests.spec.pages import ROOT
from tests.spec.recording import DAY_MS, set_clock
from tests.spec.transcript import differences

from . import store_text
from .command_line import run
from .frozen import BOT, VERSIONS, each_version, read
from .store_story import BO, FINISHED, LIVE, PASSWORD

SOON_MS = 15_000


@pytest.fixture
def facts(version):
    return read(version / "store.json")


@pytest.fixture
def reopen(version, facts, redis, start_server, tmp_path):
    """`reopen(later_ms)` is a server on the frozen store, that long after it was recorded."""

    def start(later_ms=SOON_MS):
        store_text.load(redis, version / "store.txt")
        set_clock(redis, facts["now"] + later_ms)
        if not (version / "archive.sql").exists():
            return start_server()
        with closing(sqlite3.connect(tmp_path / "archive.sqlite")) as archive:
            archive.executescript((version / "archive.sql").read_text("utf-8"))
        return start_server(archive_url=f"sqlite:///{tmp_path}/archive.sqlite")

    return start


@pytest.fixture
def come_back(facts, join):
    return lambda server, name: join(server, token=facts["players"][name]["token"])


def assert_same(then, now, loose=()):
    assert list(differences(then, now, then["type"], loose=loose)) == []


def test_every_kind_of_key_is_in_some_frozen_store():
    keys = {key for version in VERSIONS for key in store_text.keys(version / "store.txt")}
    kinds = store_text.kinds_of_key()
    lacking = [kind for kind, pattern in kinds.items() if not any(map(pattern.fullmatch, keys))]
    assert kinds and not lacking, "leave one in store_story.py and freeze a new version"


def test_the_server_names_no_key_that_the_list_of_kinds_lacks():
    sources = [*(ROOT / "server").rglob("*.lua"), *(ROOT / "server").rglob("*.py")]
    texts = (source.read_text("utf-8") for source in sources)
    named = {stem for text in texts for stem in re.findall(r"""['"](sd:[\w:]+)""", text)}
    kinds = {re.sub(r"[A-Z].*", "", kind) for kind in store_text.kinds_of_key()}
    channels = {"sd:node:"}
    assert named - channels == kinds


@each_version
def test_the_text_loads_whole(version, redis):
    def without_lifetimes(text):
        return re.sub(r'(?m)^(PEXPIRE .*) "\d+"$', r"\1", text)

    store_text.load(redis, version / "store.txt")
    frozen = (version / "store.txt").read_text("utf-8")
    assert without_lifetimes(store_text.dump(redis.db)) == without_lifetimes(frozen)


@each_version
@pytest.mark.parametrize("later_ms", [SOON_MS, 60 * DAY_MS])
async def test_profiles_boards_and_replays_read_as_they_did(later_ms, reopen, facts, wire):
    reader = await wire(reopen(later_ms))
    lapsed = {"current", "recent_race"} if later_ms > DAY_MS else ()
    profiles = [answer for _, answer in facts["reads"] if answer["type"] == "profile"]
    names = {profile["player"]["id"]: profile["player"]["name"] for profile in profiles}
    # Release 1.0.0 wrongly left a renamed opponent's former name in a history.
    for past in (past for profile in profiles for past in profile["races"]):
        if opponent := past.get("opponent"):
            opponent["name"] = names.get(opponent["id"], opponent["name"])
    for request, answer in facts["reads"]:
        assert_same(answer, await reader.do(**request), loose=lapsed)


@each_version
async def test_a_player_claims_an_account_and_their_token_still_works(reopen, come_back, join):
    server = reopen()
    bo = await come_back(server, BO)
    before = await bo.do("get_profile")
    await claim(bo)
    for token in await token_for(bo, bo), bo.token:
        after = await (await join(server, token=token)).do("get_profile")
        assert after["player"] == before["player"] | {"handle": bo.handle}
        assert all(after[part] == before[part] != [] for part in ("ratings", "streaks", "races"))


@pytest.mark.parametrize("version", VERSIONS[1:], ids=lambda version: version.name)
async def test_a_frozen_password_signs_in(reopen, facts, wire):
    visitor = await wire(reopen())
    signed_in = await visitor.do("sign_in", handle="ada", password=PASSWORD)
    assert (await visitor.hello(token=signed_in["token"])).id == facts["players"]["Ada"]["id"]


@each_version
async def test_runs_under_way_resume_and_finish(reopen, facts, join):
    server = reopen()
    players = [await join(server, token=left["token"]) for left in facts["runs"]]
    for player, left in zip(players, facts["runs"], strict=True):
        # A daily gets back the time for which no server ran.
        given_back = {"ends_at"} if left["start"]["mode"] == "daily" else ()
        assert_same(left["start"], await player.dealt(), loose=given_back)
        assert_same(left["board"], player.board, loose=given_back)
        await player.move("draw")
        await player.stop()
    for player, left in zip(players, facts["runs"], strict=True):
        if (await player.result())["seed"] is not None:
            moves = {run.player.id: run.moves for run in (await verified(player, player.race)).runs}
            assert moves[player.id] == [*left["moves"], "draw"]


@each_version
async def test_runs_whose_time_has_passed_are_settled_with_their_moves(reopen, facts, wire, join):
    server = reopen(60 * DAY_MS)
    reader = await wire(server)
    for left in facts["runs"]:
        player, race = await join(server, token=left["token"]), left["start"]["race"]
        if left["start"]["mode"] == "daily":
            await player.dealt()
            await player.stop()

        async def settled(race=race):
            return (await reader.ask("get_replay", race=race))["type"] == "replay"

        await eventually(settled, "the race to be settled")
        record = await verified(reader, race)
        assert {run.player.id: run.moves for run in record.runs}[player.id] == left["moves"]
        assert not record.rated


@each_version
async def test_the_room_is_there_and_the_queued_player_can_race(reopen, facts, come_back):
    server = reopen()
    names = "Host", "Guest", "Queued", "Ada"
    host, guest, queued, ada = [await come_back(server, name) for name in names]
    for member in host, guest:
        assert_same(facts["room"], await member.expect("room"))
    await host.do("start_room")
    await guest.dealt()
    for member in host, guest:
        await member.do("stop", race=guest.race)
    assert (await guest.result())["seed"] == "kept"
    await ranked(queued, ada, LIVE)


@each_version
async def test_ratings_and_streaks_go_on_from_where_they_were(reopen, facts, come_back):
    server = reopen(DAY_MS)
    ada, bot = await come_back(server, "Ada"), await come_back(server, "Bot 1")
    assert (ada.id, bot.player["bot"]) == (facts["players"]["Ada"]["id"], True)
    profile = next(answer for _, answer in facts["reads"] if answer["player"]["id"] == ada.id)
    rating = next(line for line in profile["ratings"] if line["game"] == FINISHED)
    start = await ranked(ada, await come_back(server, "Cy"), FINISHED)
    assert start["ratings"][ada.id] == rating
    await ada.stop()
    await ada.begin("daily", game=FINISHED)
    await ada.stop()
    assert (await ada.result())["daily"]["streak"] == len(facts["dates"]) + 1


@each_version
async def test_dailies_keep_their_deals_and_attempts(version, reopen, facts, come_back, join):
    server = reopen()
    ada = await come_back(server, "Ada")
    await ada.refused("already_played", "daily", game=FINISHED)
    past = await ada.begin("past_daily", game=FINISHED, date=facts["dates"][0])
    assert past["commitment"] == read(version / "replays" / "daily.json")["commitment"]
    (today,) = [left["start"] for left in facts["runs"] if left["start"]["mode"] == "daily"]
    newcomer = await join(server)
    assert (await newcomer.begin("daily", game=LIVE))["commitment"] == today["commitment"]


@each_version
async def test_an_operators_decisions_stand(reopen, facts, come_back, wire):
    server = reopen()
    cheat = await wire(server)
    await cheat.refused("banned", "hello", protocol=1, token=facts["players"]["Cheat"]["token"])
    renamed = await come_back(server, "Cy")
    assert renamed.player["name"] == "Renamed"
    await renamed.refused("not_allowed", "set_name", name="Cy")


@each_version
async def test_a_bot_is_the_player_in_its_saved_file(version, reopen, wire, tmp_path, monkeypatch):
    server = reopen()
    monkeypatch.setenv("SAMEDEAL_CONFIG_DIR", str(tmp_path))
    (saved,) = (version / "config" / "tokens").iterdir()
    shutil.copytree(saved, TokenFile(parse_addresses(server.address)[0]).path.parent)
    run("samedeal", *BOT, "-s", server.address, config=tmp_path)
    (file,) = saved.glob("bot*.json")
    profile = await (await wire(server)).do("get_profile", player=read(file)["player"])
    assert profile["total"] == 2


@each_version
async def test_it_opens_when_all_that_it_held_is_due_to_be_forgotten(reopen, facts, join):
    server = reopen(3650 * DAY_MS)
    first, second = await join(server), await join(server)

    async def forgotten():
        answer = await first.ask("get_profile", player=facts["players"]["Bot 1"]["id"])
        return answer.get("code") == "not_found"

    await eventually(forgotten, "an old player to be forgotten")
    await ranked(first, second)
    for player in first, second:
        await player.stop()
    assert (await first.result())["rated"]
