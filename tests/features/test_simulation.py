"""Players of known strength queue and race, in simulated time, through the server's own pairing
and rating code. `pytest -s` prints the figures in docs/players/competition.md.
"""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from random import Random
from statistics import mean

import pytest

from samedeal_protocol.games import LEVELS, get_game, house_run
from samedeal_protocol.standings import places
from samedeal_server.days import DAY_MS
from samedeal_server.matchmaking import pairing
from samedeal_server.matchmaking.shapes import Ticket
from samedeal_server.races import ghosts
from samedeal_server.ratings import stakes
from samedeal_server.ratings.strength import Strength, after_race

# The house levels that a player may turn up at, weakest first.
FORMS = ("easy",), ("easy", "medium"), ("medium",), ("medium", "hard"), ("hard",)
PLAYERS_OF_A_FORM, DEALS = 8, 100
DAYS, RACES_A_DAY = 20, 10
TICK_MS, ARRIVALS_A_TICK = 500, 0.25


@dataclass(eq=False)
class Contender:
    form: tuple[str, ...] = ()
    strength: Strength = field(default_factory=Strength)
    #: The opponent in each contested race.
    contested: list["Contender"] = field(default_factory=list)
    met_at: dict["Contender", list[int]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_established(self):
        return len(self.contested) >= 10 and len(set(self.contested)) >= 5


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


def settle(pair, earned, now, played=(True, True)):
    entrants = [
        stakes.Entrant(player.strength, len(player.contested), place, tried)
        for player, place, tried in zip(pair, earned, played, strict=True)
    ]
    after = stakes.rate(*entrants, stakes.meetings_in_a_day(pair[0].met_at[pair[1]], now))
    for player, other, rated in zip(pair, reversed(pair), after, strict=True):
        player.strength = rated.strength
        player.met_at[other].append(now)
        player.contested += [other] * all(played)


def race(pair, deal, rng, now):
    results = [deal[rng.choice(player.form)] for player in pair]
    # Nobody plays at quite the same pace twice.
    results = [(score, round(time_ms * rng.uniform(0.9, 1.1))) for score, time_ms in results]
    settle(pair, places(results), now)


def play_a_day(players, deals, rng, now):
    """Returns the longest that two waited together."""
    waiting, races, longest_ms = {}, 0, 0
    while 2 * races < RACES_A_DAY * len(players):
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
                race(pair, rng.choice(deals), rng, now)
                races += 1
    return longest_ms


def in_order(players):
    """For each two players of different strength, whether the stronger is rated higher."""
    return [
        weaker.strength.rating < stronger.strength.rating
        for weaker, stronger in itertools.permutations(players, 2)
        if FORMS.index(weaker.form) < FORMS.index(stronger.form)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_ratings_put_players_of_known_strength_in_order(deals, seed):
    players, rng = (
        [Contender(form) for form in FORMS for _ in range(PLAYERS_OF_A_FORM)],
        Random(seed),
    )
    longest_ms = max(play_a_day(players, deals, rng, day * DAY_MS) for day in range(DAYS))
    ratings = [[p.strength.rating for p in players if p.form == form] for form in FORMS]
    scores = [mean(deal[level][0] for deal in deals for level in form) for form in FORMS]
    pairs = in_order(players)
    print(f"\nseed {seed}: {sum(pairs)} of {len(pairs)} pairs in order, {longest_ms=}")
    for form, score, group in zip(FORMS, scores, ratings, strict=True):
        print(f"{' or '.join(form):15} {score:.1f} {mean(group):.0f} {min(group)} to {max(group)}")

    assert scores == sorted(scores)
    assert list(map(mean, ratings)) == sorted(map(mean, ratings))
    assert mean(pairs) >= 0.95
    assert abs(mean(map(mean, ratings)) - 1500) < 100
    assert longest_ms <= 10_000
    assert all(player.is_established for player in players)


def test_a_club_of_six_is_put_in_order_though_the_same_two_often_meet(deals):
    """Each of 30 clubs meets once a week."""
    pairs, established = defaultdict(list), defaultdict(list)
    for seed in range(30):
        members, rng = [Contender(form) for form in (*FORMS, FORMS[2])], Random(seed)
        for evening in range(1, 11):
            play_a_day(members, deals, rng, evening * 7 * DAY_MS)
            pairs[evening] += in_order(members)
            established[evening] += [member.is_established for member in members]
    for evening in 1, 3, 10:
        ordered, placed = mean(pairs[evening]), mean(established[evening])
        print(f"\nevening {evening}: {ordered:.1%} of pairs in order, {placed:.1%} established")
    assert mean(pairs[10]) >= 0.95 and mean(established[10]) >= 0.95


def farm(guests, played, days):
    """A farmer who has beaten `guests` in turn, and the rating had every race counted in full."""
    farmer, plain = Contender(), defaultdict(Strength)
    losers = itertools.cycle([Contender() for _ in range(guests)])
    for day, number in itertools.product(range(days), range(RACES_A_DAY)):
        pair = farmer, next(losers)
        # Each round starts once the last has stopped counting against it.
        settle(pair, (1, 2), day * (DAY_MS + 3_600_000) + number * 60_000, (True, played))
        plain.update(zip(pair, after_race([plain[each] for each in pair], [1, 2]), strict=True))
    return farmer, plain[farmer].rating


@pytest.mark.parametrize(
    ("guests", "played", "most", "established"),
    [
        (1, False, 1505, False),
        (RACES_A_DAY * DAYS, False, 1515, False),
        (1, True, 1760, False),
        # This one gets through, and is for `samedeal-admin suspects` to find.
        (5, True, 2200, True),
    ],
)
def test_what_a_farmer_gets_in_a_day(guests, played, most, established):
    for days in DAYS, 1:
        farmer, plain = farm(guests, played, days)
        print(f"\n{guests=} {played=} {days=}: {farmer.strength.rating}, in full {plain}")
        assert farmer.is_established == established
    assert farmer.strength.rating <= most
