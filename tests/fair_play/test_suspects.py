"""`samedeal-admin suspects`, after races on a real server."""

from random import Random

import pytest

from bench.fair_play import players
from samedeal_protocol.games import LEVELS, get_game
from samedeal_server.days import DAY_MS
from samedeal_server.fair_play.judgement import RECENT_RUNS
from tests.compat import store_text
from tests.compat.frozen import VERSIONS, read
from tests.rig.races import secret_line, secret_seed
from tests.rig.waiting import eventually

HOME, SCHOOL, ELSEWHERE = "198.51.100.7", "203.0.113.9", "192.0.2.44"
PAIRS_ANYONE_MS = 8000
NOON = 20_000 * DAY_MS + DAY_MS // 2

# Unlike `redis.advance`, this waits for no node, so it can go before every move.
_THINK = """
redis.call('HINCRBY', 'sd:clock', 'skew', ARGV[1])
redis.call('HINCRBY', 'sd:clock', 'beat', ARGV[1])
for _, node in ipairs(redis.call('ZRANGE', 'sd:nodes', 0, -1)) do
  redis.call('ZINCRBY', 'sd:nodes', ARGV[1], node)
end
"""


@pytest.fixture
def join_from(start_server, redis, wire):
    """`await join_from(address)` is a new player, behind a proxy, with the same daily each time."""
    redis.advance_to(NOON)
    redis.db.set("sd:secret", "fair play")
    server = start_server(trusted_proxies="127.0.0.1")

    async def join(address, **hello):
        opened = await wire(server, additional_headers={"X-Forwarded-For": address})
        return await opened.hello(**hello)

    return join


async def play(redis, player, moves, ms_a_move, at_a_time=25):
    """Play to the run's end, at that pace by the store's clock."""
    for start in range(0, len(moves), at_a_time):
        some = moves[start : start + at_a_time]
        redis.db.eval(_THINK, 0, round(ms_a_move * len(some)))
        await player.play(some)
    if player.board["legal"]:
        await player.stop()
    return player.race


def deal_of(redis, player):
    race = player.race
    return players.Deal(get_game("bobby"), secret_seed(redis, race), secret_line(redis, race))


async def daily(redis, player, strategy, ms_a_move=1000, **pace):
    await player.begin("daily", game="bobby")
    await play(redis, player, strategy(deal_of(redis, player)), ms_a_move, **pace)
    await player.result()
    return player.race


async def all_judged(redis):
    def is_done():
        (group,) = (g for g in redis.db.xinfo_groups("sd:settled") if g["name"] == "fair_play")
        newest = redis.db.xinfo_stream("sd:settled")["last-generated-id"]
        return group["last-delivered-id"] == newest and not group["pending"]

    await eventually(is_done, "the signals")


def reasons(printed):
    """What is said of each listed player, by id."""
    return {part.split()[0]: part for part in printed.split("\n\n")[:-1]}


async def test_a_scout_is_listed_with_the_evidence_and_a_classroom_is_not(redis, join_from, admin):
    rng = Random(0)
    for level in LEVELS * 2:
        pupil = await join_from(SCHOOL)
        await daily(redis, pupil, players.honest(level, rng), 600)

    guest, scout = await join_from(HOME), await join_from(HOME, name="Scout 👩‍🔧")
    reading = await daily(redis, guest, lambda deal: ["draw"] * 51)
    await scout.begin("daily", game="bobby")
    line = secret_line(redis, scout.race)
    await play(redis, scout, line, 26_000 / len(line))
    await scout.result()

    # This one opens their own attempt first, and leaves it waiting while a guest reads the cards.
    patient, second_guest = await join_from(ELSEWHERE), await join_from(ELSEWHERE)
    await patient.begin("daily", game="bobby")
    await daily(redis, second_guest, lambda deal: ["draw"] * 51)
    await play(redis, patient, line, 500)
    await patient.result()

    await all_judged(redis)
    listed = reasons(admin("suspects"))
    assert set(listed) == {scout.id, patient.id}
    assert "(Scout 👩‍🔧)" in listed[scout.id] and "Followed the solver" in listed[scout.id]
    assert f"same network by {guest.id}.\n    Look at: {scout.race} {reading}" in listed[scout.id]
    assert f"same network by {second_guest.id}." in listed[patient.id]

    stored = b"".join(file.read_bytes() for file in redis.folder.rglob("*.aof"))
    assert scout.id.encode() in stored
    assert not any(address.encode() in stored for address in (HOME, SCHOOL, ELSEWHERE))
    networks = redis.db.keys("sd:network*")
    assert len(networks) == 4 and all(0 < redis.db.pttl(key) <= DAY_MS / 2 for key in networks)


async def test_a_bot_is_listed_unless_it_is_declared(redis, join_from, admin):
    undeclared, declared = await join_from(HOME), await join_from(ELSEWHERE, bot=True)
    race = await daily(redis, undeclared, players.bot("hard"), 300, at_a_time=1)
    await daily(redis, declared, players.published_line, 1)

    await all_judged(redis)
    listed = reasons(admin("suspects"))
    assert set(listed) == {undeclared.id}
    assert "the hard bot makes" in listed[undeclared.id] and race in listed[undeclared.id]
    assert redis.db.keys("sd:signals:*") == [f"sd:signals:{undeclared.id}"]


async def test_a_farmer_is_listed_and_signals_are_kept_once_and_not_for_ever(
    redis, join_from, admin
):
    farmer, guest = await join_from(HOME), await join_from(HOME)
    key, races = f"sd:signals:{farmer.id}", []
    for _ in range(8):
        for player in farmer, guest:
            await player.do("queue", game="bobby")
        redis.db.eval(_THINK, 0, PAIRS_ANYONE_MS)
        for player in farmer, guest:
            await player.dealt()
        await guest.stop()
        await farmer.play_to(2)
        await farmer.stop()
        races.append((await farmer.result())["race"])
    await all_judged(redis)
    kept = redis.db.lrange(key, 0, -1)
    assert len(kept) == len(races)

    def settle_again(race):
        fields = {"race": race, "game": "bobby", "mode": "ranked", "ended_at": redis.now()}
        redis.db.xadd("sd:settled", fields)

    for race in races[0], "no-longer-kept":
        settle_again(race)
    await all_judged(redis)
    assert redis.db.lrange(key, 0, -1) == kept

    admin("ban", farmer.id)
    (said,) = reasons(admin("suspects")).values()
    assert said.startswith(farmer.id) and ", banned\n" in said
    assert f"1 opponent who hardly played: {guest.id}.\n    Look at: {' '.join(races)}" in said

    redis.db.delete(key)
    redis.db.rpush(key, *[kept[0]] * RECENT_RUNS)
    settle_again(races[1])
    await all_judged(redis)
    assert redis.db.lrange(key, 0, -1) == [*[kept[0]] * (RECENT_RUNS - 1), kept[1]]
    assert 0 < redis.db.ttl(key) <= 90 * 86_400

    await guest.close()
    redis.advance(801 * 86_400)
    await eventually(lambda: not redis.db.keys("sd:signals:*"), "the players to be forgotten")


def test_results_that_the_first_release_stored_are_judged_for_pace(redis, admin):
    store_text.load(redis, VERSIONS[0] / "store.txt")
    facts = read(VERSIONS[0] / "store.json")
    said = reasons(admin("suspects"))[facts["players"]["Ada"]["id"]]
    records = [answer["record"] for _, answer in facts["reads"] if "record" in answer]
    cleared = next(record["race"] for record in records if record["mode"] == "ranked")
    assert "Took under 400 ms a card" in said and cleared in said
