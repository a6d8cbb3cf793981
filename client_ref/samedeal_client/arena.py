"""`samedeal arena`: strategies play the same deals offline, to see which is stronger."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from math import sqrt
from statistics import fmean, stdev
from typing import Annotated, NamedTuple

import typer
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from samedeal_protocol.games import GAMES, LEVELS, Game, Run, UnknownGame, get_game
from samedeal_protocol.standings import places

from .strategy import StrategyError, StrategyFactory, choose, load_strategy

__all__ = ["arena"]

_Z = 1.959964
# Student's t at 97.5% for 1 to 4 degrees of freedom; past that a series is good to 1%.
_SMALL_T = (12.706, 4.303, 3.182, 2.776)


class Result(NamedTuple):
    """Offline there is no clock, so the moves taken to reach a score stand in for its time."""

    score: int
    moves: int


def arena(
    strategies: Annotated[
        list[str] | None,
        typer.Argument(
            help="Each is module:function, file.py:function, or easy, medium or hard. "
            "With fewer than two, the house levels join in.",
            show_default=False,
        ),
    ] = None,
    game: Annotated[str, typer.Option(help=f"One of: {', '.join(GAMES)}.")] = "bobby",
    deals: Annotated[int, typer.Option(min=2, help="How many deals each strategy plays.")] = 200,
    seed: Annotated[str, typer.Option(help="The same seed gives the same deals.")] = "arena",
    winnable: Annotated[
        bool,
        typer.Option("--winnable/--any-deal", help="Use only proved deals, as a server does."),
    ] = True,
) -> None:
    """Play strategies against each other on the same deals, with no server."""
    names = list(strategies or ())
    if len(names) < 2:
        names += [level for level in LEVELS if level not in names]
    errors = Console(stderr=True)
    try:
        rules = get_game(game)
        factories = [load_strategy(name) for name in names]
        seeds = track(
            islice(_seeds(rules, seed, winnable=winnable), deals),
            description="Playing",
            total=deals,
            console=errors,
            transient=True,
            disable=not errors.is_terminal,
        )
        results = [
            [_play(rules, deal, *entry) for entry in zip(names, factories, strict=True)]
            for deal in seeds
        ]
    except (UnknownGame, StrategyError) as error:
        errors.print(Text(str(error)), soft_wrap=True)
        raise typer.Exit(1) from None
    console = Console(highlight=False)
    console.print(f"{rules.name}, {deals:,} {'winnable' if winnable else 'random'} deals")
    console.print(_table(rules, names, results))
    console.print(
        "Intervals are 95%. A deal goes to the best score, then to the fewest moves to\n"
        "reach it; a tie is shared. Behind: the gap to the best mean score, deal by deal."
    )


def _seeds(game: Game, prefix: str, *, winnable: bool) -> Iterator[str]:
    for number in count():
        seed = f"{prefix}-{number}"
        if not winnable or game.solve(seed):
            yield seed


def _play(game: Game, seed: str, name: str, factory: StrategyFactory) -> Result:
    run = Run(game, seed)
    strategy = factory(game.id)
    result = Result(run.score, 0)
    try:
        while run.outcome is None and (move := choose(strategy, run.view())) is not None:
            run.play(move)
            if run.score > result.score:
                result = Result(run.score, run.seq)
    except StrategyError as error:
        raise StrategyError(f"{name}, seed {seed!r}, move {run.seq + 1}: {error}") from error
    return result


def _table(game: Game, names: Sequence[str], results: Sequence[Sequence[Result]]) -> Table:
    deals = len(results)
    scores = [[deal[entry].score for deal in results] for entry in range(len(names))]
    wins = [0.0] * len(names)
    for deal in results:
        winners = [entry for entry, place in enumerate(places(deal)) if place == 1]
        for entry in winners:
            wins[entry] += 1 / len(winners)
    best = max(scores, key=sum)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Strategy", overflow="fold")
    for heading in ("Deals won", "Mean score", "Behind", "Cleared"):
        table.add_column(heading, justify="right", no_wrap=True)
    for entry in sorted(range(len(names)), key=lambda entry: (-wins[entry], -sum(scores[entry]))):
        own = scores[entry]
        table.add_row(
            Text(names[entry]),
            _rate(wins[entry], deals),
            _mean(own),
            "" if own is best else _mean([a - b for a, b in zip(best, own, strict=True)]),
            _rate(own.count(game.cards), deals),
        )
    return table


def _rate(hits: float, trials: int) -> str:
    """A share with Wilson's interval, which stays honest at 0% and 100%."""
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * sqrt(max(hits * (trials - hits), 0) / trials + _Z**2 / 4) / (trials + _Z**2)
    low, high = max(centre - margin, 0), min(centre + margin, 1)
    return f"{hits / trials:.1%} ({low * 100:.1f}–{high * 100:.1f})"


def _mean(values: Sequence[int]) -> str:
    """A mean with Student's interval."""
    freedom = len(values) - 1
    if freedom <= len(_SMALL_T):
        t = _SMALL_T[freedom - 1]
    else:
        t = _Z + 2.372 / freedom + 2.823 / freedom**2
    return f"{fmean(values):.1f} ±{t * stdev(values) / sqrt(len(values)):.1f}"
