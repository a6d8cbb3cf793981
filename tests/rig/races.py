"""Getting players into races, and what only a test may know about them."""

import itertools
from functools import cache

from samedeal_protocol.games import get_game
from samedeal_protocol.messages import Record
from samedeal_protocol.verify import verify

from .waiting import next_millisecond

# Tests that are slow for each game take the first two, or those and one of each other family with
# cards face down. tests/features/test_games.py takes every game through every feature.
FIRST_GAMES = ("bobby", "blondes_and_brunettes")
SAMPLE_GAMES = (*FIRST_GAMES, "klondike_3", "spider_1")


@cache
def winnable(game):
    """A seed and its winning line."""
    seeds = map("test-{}".format, itertools.count())
    return next((seed, line) for seed in seeds if (line := get_game(game).solve(seed)))


def secret_line(redis, race):
    """The winning line of an unfinished race, read from the store."""
    return redis.db.hget(f"sd:race:{race}", "solution").split()


def secret_seed(redis, race):
    return redis.db.hget(f"sd:race:{race}", "seed")


async def ranked(first, second, game="bobby"):
    """Queue two players, who are seated in this order, and wait until both have the board."""
    await first.do("queue", game=game)
    await next_millisecond()
    await second.do("queue", game=game)
    starts = [await player.dealt() for player in (first, second)]
    assert starts[0]["race"] == starts[1]["race"]
    return starts[0]


async def in_room(host, *guests, game="bobby", **options):
    """Fill a room, and wait until all have the board. Returns the room's code."""
    room = await host.do("create_room", game=game, seats=1 + len(guests), **options)
    for guest in guests:
        await guest.do("join_room", code=room["code"])
    for player in host, *guests:
        await player.dealt()
    return room["code"]


async def verified(client, race):
    """The race's record, once it has passed the offline check."""
    record = Record.model_validate((await client.do("get_replay", race=race))["record"])
    verify(record)
    return record
