"""Players of known strength queue and race, in simulated time, through the server's own pairing
and rating code. `pytest -s` prints the table in docs/competition.md.
"""

import itertools
from dataclasses import dataclass, field
from random import Random
from statistics import mean

import pytest

from samedeal_protocol.games import LEVELS, get_game, house_run
from samedeal_protocol.standings import places
from samedeal_server.matchmaking import pairing
from samedeal_server.matchmaking.shapes import Ticket
from samedeal_server.races import ghosts
from samedeal_server.ratings.strength import Strength, after_race

# The house levels that a player may turn up at, weakest first.
FORMS = ("easy",), ("easy", "medium"), ("medium",), ("medium", "hard"), ("hard",)
PLAYERS_OF_A_FORM, RACES_EACH, DEALS = 8, 200, 100
TICK_MS, ARRIVALS_A_TICK = 500, 0.25


@dataclass(eq=False)
class Contender:
    form: tuple[str, ...]
    strength: Strength = field(default_factory=Strength)


@pytest.fixture(scope="module")
def deals():
    """For each winnable deal of Bobby, each house level's score and time on it."""
    game = get_game("bobby")
    seeds = filter(game.solve, map("simulation-{}".format, itertools.count()))

    def result(seed, level):
        run = ghosts.house(game, seed, level, *house_run(game, seed, level))
        return run.score, run.time_ms

    return [
        {level: result(seed, level) for level in LEVELS} for seed in itertools.islice(seeds, DEALS)
    ]


def race(pair, deal, rng):
    results = [deal[rng.choice(player.form)] for player in pair]
    # Nobody plays at quite the same pace twice.
    results = [(score, round(time_ms * rng.uniform(0.9, 1.1))) for score, time_ms in results]
    after = after_race([player.strength for player in pair], places(results))
    for player, strength in zip(pair, after, strict=True):
        player.strength = strength


def simulate(deals, rng):
    """Returns the players, and the longest that two waited together."""
    players = [Contender(form) for form in FORMS for _ in range(PLAYERS_OF_A_FORM)]
    waiting, now, races, longest_ms = {}, 0, 0, 0
    while 2 * races < RACES_EACH * len(players):
        now += TICK_MS
        if rng.random() < ARRIVALS_A_TICK:
            id = str(rng.randrange(len(players)))
            rating = players[int(id)].strength.rating
            waiting.setdefault(id, Ticket(text=id, player=id, since=now, rating=rating))
        if len(waiting) > 1:
            longest_ms = max(longest_ms, now - sorted(t.since for t in waiting.values())[1])
        for own in list(waiting.values()):
            others = [ticket for ticket in waiting.values() if ticket is not own]
            if own.player in waiting and (other := pairing.choose(own, others, now)):
                pair = [players[int(waiting.pop(t.player).player)] for t in (own, other)]
                race(pair, rng.choice(deals), rng)
                races += 1
    return players, longest_ms


@pytest.mark.parametrize("seed", range(3))
def test_the_ratings_put_players_of_known_strength_in_order(deals, seed):
    players, longest_ms = simulate(deals, Random(seed))
    ratings = [[p.strength.rating for p in players if p.form == form] for form in FORMS]
    scores = [mean(deal[level][0] for deal in deals for level in form) for form in FORMS]
    in_order = [
        low < high
        for weaker, stronger in itertools.combinations(ratings, 2)
        for low, high in itertools.product(weaker, stronger)
    ]
    print(f"\nseed {seed}: {sum(in_order)} of {len(in_order)} pairs in order, {longest_ms=}")
    for form, score, group in zip(FORMS, scores, ratings, strict=True):
        print(f"{' or '.join(form):15} {score:.1f} {mean(group):.0f} {min(group)} to {max(group)}")

    assert scores == sorted(scores)
    assert list(map(mean, ratings)) == sorted(map(mean, ratings))
    assert mean(in_order) >= 0.95
    assert abs(mean(map(mean, ratings)) - 1500) < 100
    assert longest_ms <= 10_000
