"""A small run of `python -m bench fair_play`, and the signals of single races in every game."""

from random import Random

import pytest

from bench.fair_play import players
from bench.fair_play.simulation import (
    CHEATS,
    HONEST,
    RACES,
    Simulation,
    people_of,
    record_of,
    run_of,
)
from samedeal_protocol.games import GAMES, LEVELS, get_game
from samedeal_protocol.messages import Player
from samedeal_server.fair_play.signals import needs_replaying, signals_of


@pytest.fixture(scope="module")
def bobby():
    return players.winnable_deals(get_game("bobby"), "testing", 1)[0]


def race(deal, *lines, ms_a_move=500, bot=False):
    runs = []
    for name, moves in zip("ab", lines, strict=False):
        times = [ms_a_move * (number + 1) for number in range(len(moves))]
        runs.append(run_of(deal, Player(id=name, name=name, bot=bot), moves, times, 10**9))
    return record_of(deal, "race", runs)


def test_cheats_are_listed_and_honest_players_are_not():
    simulation = Simulation(players.winnable_deals(get_game("bobby"), "testing", RACES), "testing")
    for name, group in CHEATS.items():
        assert all(person.is_listed for person in people_of(group, simulation, 1)), name
    for name, group in HONEST.items():
        assert not any(person.is_listed for person in people_of(group, simulation, 6)), name


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_bot_and_the_solver_are_recognised(game):
    (deal,) = players.winnable_deals(game, "testing", 1)
    assert signals_of(race(deal, deal.solution))["a"].solver_moves == len(deal.solution)
    deals = [players.Deal(game, f"testing-{number}", []) for number in range(40)]
    for level in LEVELS:
        # A weak bot can be stuck before its run is long enough to be compared.
        play = players.bot(level)
        play(deal)
        runs = (signals_of(race(other, play(other)))["a"] for other in deals)
        signals = next(run for run in runs if run.choices)
        assert (signals.bot, signals.solver_moves) == (level, 0)


def test_a_loser_who_only_goes_through_the_motions_gave_a_walkover(bobby):
    tries = players.honest("easy", Random(0))(bobby)
    wins = players.honest("hard", Random(0))(bobby)
    wiggles = ["f1-f2", "f2-f1"] * 20
    for loses, walkover in (([], True), (["draw"] * 51, True), (wiggles, True), (tries, False)):
        signals = signals_of(race(bobby, wins, loses))
        assert (signals["a"].won, signals["a"].walkover) == (True, walkover)
        assert (signals["b"].won, signals["b"].opponent) == (False, "a")


def test_nothing_is_replayed_for_bots_short_runs_or_an_inhuman_pace(bobby):
    assert needs_replaying(race(bobby, bobby.solution))
    assert signals_of(declared := race(bobby, bobby.solution, bot=True)) == {}
    assert not needs_replaying(declared)
    assert not needs_replaying(race(bobby, bobby.solution[:20], []))
    assert not needs_replaying(race(bobby, bobby.solution, ms_a_move=5))
