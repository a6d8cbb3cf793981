"""A run compared with what the shipped programs do on its deal. All of this replays moves."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from random import Random

from samedeal_protocol.games import LEVELS, Game, Run, Strategy, View

#: How often the hard house player tries a deal, to show what can be made of it from the table.
TRIES = 4

_EASY, _HARD = LEVELS[0], LEVELS[-1]
# `samedeal bot` seeds its first run with 0, its next with 1, and so on. `hard` uses no chance.
_BOT_RUNS = 50
# After the first try, this share of choices is made at random, so that the tries differ.
_AT_RANDOM = 0.04
# Sound play can agree with the solver for long, but seldom where the hard house player wouldn't.
_TELLING_CHOICES = 10
_DEALS_REMEMBERED = 512


def count_choices(moves: Sequence[str]) -> int:
    """A move that is repeated, as in a slide or a row of draws, is one choice."""
    return sum(1 for _ in groupby(moves))


def matching_bot(game: Game, seed: str, moves: Sequence[str]) -> str | None:
    """The level of the shipped bot that makes every one of these moves, if any does."""
    run = Run(game, seed)
    views: list[View] = []

    def plays_them_all(bot: Strategy) -> bool:
        for number, move in enumerate(moves):
            if number == len(views):
                views.append(run.view())
                run.play(move)
            if bot(views[number]) != move:
                return False
        return True

    for level in reversed(LEVELS):
        bot_runs = range(1 if level == _HARD else _BOT_RUNS)
        if any(plays_them_all(game.player(level, bot_run)) for bot_run in bot_runs):
            return level
    return None


def moves_of_solver(game: Game, seed: str, moves: Sequence[str], solution: Sequence[str]) -> int:
    """How many opening moves are the published line; 0 if table-only play could explain them."""
    return _moves_along(Run(game, seed), moves, solution)


def moves_of_solver_midway(game: Game, seed: str, moves: Sequence[str]) -> int:
    """The same for the solver's line from within the run, which a later start would follow."""
    for start in (len(moves) // 4, len(moves) // 2):
        run = Run(game, seed, moves[:start])
        if followed := _moves_along(run, moves[start:], game.solve_from(run.board) or ()):
            return followed
    return 0


def _moves_along(run: Run, moves: Sequence[str], line: Sequence[str]) -> int:
    start, telling, previous = run.seq, 0, None
    for move, solved in zip(moves, line, strict=False):
        if move != solved:
            break
        if move != previous and telling < _TELLING_CHOICES:
            telling += run.game.player(_HARD)(run.view()) != move
        run.play(previous := move)
    return run.seq - start if telling == _TELLING_CHOICES else 0


@lru_cache(_DEALS_REMEMBERED)
def table_only_scores(game: Game, seed: str) -> tuple[int, ...]:
    """The hard house player's score in each of its `TRIES`."""
    return tuple(
        _score(game, seed, _HARD, _AT_RANDOM if attempt else 0, Random(attempt))
        for attempt in range(TRIES)
    )


def easy_score(game: Game, seed: str) -> int:
    return _score(game, seed, _EASY, 0, Random(0))


def _score(game: Game, seed: str, level: str, at_random: float, rng: Random) -> int:
    run, player, previous = Run(game, seed), game.player(level), None
    while run.outcome is None and (move := player(view := run.view())):
        if move != previous and rng.random() < at_random:
            move, player = rng.choice(view.legal), game.player(level)
        run.play(previous := move)
    return run.score
