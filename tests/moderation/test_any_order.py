"""Results, bans and strikes in random orders, against boards worked out afresh.

No node runs: each race is stored as it would have ended, and the server's own code settles it.
"""

import json
from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

import pytest

from samedeal_protocol.games import get_game
from samedeal_protocol.modes import MODES
from samedeal_server.app.features import CONTRIBUTIONS
from samedeal_server.days import DAY_MS, date_of, day_of
from samedeal_server.leaderboards import points
from samedeal_server.moderation.actions import Operator, read_log
from samedeal_server.moderation.moderation import Moderator
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.races.records import read_record
from samedeal_server.races.settler import Settler
from samedeal_server.storage.store import store_for_operator

PLAYERS = [f"player{number}" for number in range(6)]
GAMES = "bobby", "blondes_and_brunettes"


class Earned(NamedTuple):
    race: str
    player: str
    game: str
    at: int
    score: int
    time_ms: int
    date: str | None = None
    rating: int | None = None
    #: The opponent, if both really played.
    contested_with: str | None = None

    @property
    def can_be_struck(self):
        return bool(self.date) or self.score == get_game(self.game).cards


class Story:
    """What has happened on a store, kept apart from it."""

    def __init__(self, redis, store):
        self.redis, self.store = redis, store
        self.moderator = Moderator(store, Operator(name="test"))
        self.earned, self.banned, self.struck, self.changes = [], set(), set(), []
        redis.advance_to(day_of("2031-01-29") * DAY_MS + DAY_MS // 2)
        for id in PLAYERS:
            redis.db.hset(f"sd:player:{id}", mapping={"name": id, "created_at": redis.now()})

    async def _settle(self, game, mode, runs, **fields):
        race, db, now = f"race{len(self.earned)}", self.redis.db, self.redis.now()
        seats = [{"player": {"id": id, "name": id, "bot": False}} for id in runs]
        fields |= {"game": game, "mode": mode, "flags": " ".join(MODES[mode]), "seed": "any"}
        fields |= {"starts_at": now, "ended_at": now, "limit_ms": 300_000, "cutoff_ms": 300_000}
        fields |= {"seats": json.dumps(seats), "players": " ".join(runs)}
        db.hset(f"sd:race:{race}", mapping=fields)
        for id, (score, time_ms) in runs.items():
            outcome = "cleared" if score == get_game(game).cards else "stopped"
            run = {"score": score, "time_ms": time_ms, "outcome": outcome}
            db.hset(f"sd:run:{race}:{id}", mapping=run | {"seq": 0, "at": 0, "dealt": 1})
        await Settler(self.store, None, 90, CONTRIBUTIONS)._settle(race)
        return race, now

    async def rated_race(self, game, runs):
        race, now = await self._settle(game, "ranked", runs)
        contested = all(score >= get_game(game).cards / 5 for score, _ in runs.values())
        for run in (await read_record(self.store, race)).runs:
            (other,) = runs.keys() - {run.player.id}
            result = run.score, run.time_ms, None, run.rating, other if contested else None
            self.earned.append(Earned(race, run.player.id, game, now, *result))

    async def daily(self, game, player, result):
        day = self.redis.now() // DAY_MS
        date = date_of(day)
        if self.redis.db.hsetnx(f"sd:tried:{game}:{date}", player, f"race{len(self.earned)}"):
            race, now = await self._settle(game, "daily", {player: result}, date=date, day=day)
            self.earned.append(Earned(race, player, game, now, *result, date))

    async def pass_days(self, days):
        self.redis.advance(days * 86_400 + 60)
        await self.store.call("storage.deadlines.sweep")

    async def moderate(self, command, player, *race):
        marks, mark = (self.struck, (player, *race)) if race else (self.banned, player)
        undoes = command.startswith("un")
        change = await getattr(self.moderator, command)(player, *race)
        assert change.changed == ((mark in marks) == undoes)
        marks.discard(mark) if undoes else marks.add(mark)
        self.changes += [(command, player)] * change.changed

    def boards_due(self):
        due, opponents, now = {}, defaultdict(list), self.redis.now()
        for each in (each for each in self.earned if each.player not in self.banned):
            player, game = each.player, each.game
            if each.rating is not None:
                met = opponents[player, game]
                met += filter(None, [each.contested_with])
                due[game, "rating", player] = each.rating
                if len(met) >= 10 and len(set(met)) >= 5 and each.at > now - 30 * DAY_MS:
                    due[game, "established", player] = each.rating
            if not each.can_be_struck or (player, each.race) in self.struck:
                continue
            if each.date:
                for board in f"daily:{each.date}", f"season:{each.date[:7]}":
                    key = game, board, player
                    due[key] = due.get(key, 0) + points.pack(each.score, each.time_ms)
            else:
                key = game, "fastest", player
                due[key] = max(-each.time_ms, due.get(key, -each.time_ms))
        return due

    def boards_found(self):
        keys = self.redis.db.keys("sd:board:*")
        with self.redis.db.pipeline() as reads:
            for key in keys:
                reads.zrange(key, 0, -1, withscores=True).ttl(key)
            replies = reads.execute()
        found = {}
        for key, lines, life in zip(keys, replies[0::2], replies[1::2], strict=True):
            game, _, board = key.removeprefix("sd:board:").partition(":humans:")
            assert (life > 0) == (":" in board), f"only dated boards expire, but {key} has {life}"
            found |= {(game, board, player): figure for player, figure in lines}
        return found


async def take_a_step(story, rng):
    game = rng.choices(GAMES, (6, 1))[0]
    player, other = rng.sample(PLAYERS, 2)
    strikable = [each for each in story.earned if each.can_be_struck]

    def result():
        score = rng.choice([0, 25, 40, get_game(game).cards])
        return score, score and rng.randrange(1, 200_000)

    steps = {"race": 40, "daily": 14, "ban": 5, "unban": 10, "strike": 14, "unstrike": 8, "wait": 6}
    match rng.choices(list(steps), list(steps.values()))[0]:
        case "race":
            await story.rated_race(game, {player: result(), other: result()})
        case "daily":
            await story.daily(game, player, result())
        case "wait":
            await story.pass_days(rng.choices((1, 2, 16, 31), (8, 2, 1, 1))[0])
        case "strike" if strikable:
            chosen = rng.choice(strikable)
            if rng.random() < 0.5:
                story.redis.db.delete(f"sd:race:{chosen.race}")
            await story.moderate("strike", chosen.player, chosen.race)
        case "unstrike" if strikable:
            some = [*sorted(story.struck), (strikable[0].player, strikable[0].race)]
            await story.moderate("unstrike", *rng.choice(some))
        case "ban" | "unban" as command:
            await story.moderate(command, player)


@pytest.fixture
async def story(redis):
    redis.db.config_set("appendfsync", "no")
    async with store_for_operator(redis.url) as store:
        yield Story(redis, store)


@pytest.mark.parametrize("seed", range(3))
async def test_the_boards_are_always_what_the_results_make_them(story, seed):
    rng, seen = Random(seed), Counter()
    for step in range(300):
        await take_a_step(story, rng)
        due = story.boards_due()
        assert story.boards_found() == due, f"after step {step}"
        seen.update({board.partition(":")[0] for _, board, _ in due})
    assert seen.keys() == {"established", "rating", "fastest", "daily", "season"}

    for player in PLAYERS:
        history = (await read_profile(story.store, player, 0, 1000)).races
        marked = {(player, past.race) for past in history if past.struck}
        assert marked == {mark for mark in story.struck if mark[0] == player}
        await story.moderate("unban", player)
    for mark in sorted(story.struck):
        await story.moderate("unstrike", *mark)
    assert story.boards_found() == story.boards_due()
    assert story.redis.db.keys("sd:hidden:*") == story.redis.db.keys("sd:struck:*") == []
    logged = [(action.command, action.player.id) for action in await read_log(story.store)]
    assert logged[::-1] == story.changes


async def test_the_twelfth_best_clear_stands_when_eleven_are_struck(story):
    cheat, other = PLAYERS[:2]
    for number in range(12):
        await story.rated_race("bobby", {cheat: (52, 1000 + number), other: (20, 500)})
    for each in [each for each in story.earned if each.player == cheat][:11]:
        await story.moderate("strike", cheat, each.race)
    assert story.boards_found()["bobby", "fastest", cheat] == -1011


async def test_an_unban_brings_back_no_board_that_has_expired(story):
    await story.daily("bobby", PLAYERS[0], (7, 1000))
    await story.moderate("ban", PLAYERS[0])
    await story.pass_days(770)
    await story.moderate("unban", PLAYERS[0])
    assert story.boards_found() == {}
