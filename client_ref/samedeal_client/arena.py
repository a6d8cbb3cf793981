"""`samedeal arena`: strategies play the same deals offline, to see which is stronger."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import track
from rich.text import Text

from samedeal_protocol.games import LEVELS, UnknownGame, get_game
from samedeal_protocol.table_output import AsCsv, AsJson, form_of

from . import trials
from .commands.arena_report import compare, data_table, print_report, print_runs
from .commands.options import GameId, say
from .strategy import StrategyError

__all__ = ["arena"]

T = TypeVar("T")


def arena(
    strategies: Annotated[
        list[str] | None,
        typer.Argument(
            help="Each is module:function, file.py:function, or easy, medium or hard. "
            "With fewer than two, the house levels join in.",
            show_default=False,
        ),
    ] = None,
    game: GameId = "bobby",
    deals: Annotated[int, typer.Option(min=2, help="How many deals each strategy plays.")] = 200,
    seed: Annotated[str, typer.Option(help="The same seed gives the same deals.")] = "arena",
    winnable: Annotated[
        bool,
        typer.Option("--winnable/--any-deal", help="Use only proved deals, as a server does."),
    ] = True,
    replay: Annotated[
        str | None,
        typer.Option(metavar="DEAL", help="Play only this deal, and print every move."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", min=1, max=256, metavar="N", help="Processes; one a core by default."
        ),
    ] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Play strategies against each other on the same deals, with no server."""
    form = form_of(as_json, as_csv)
    names = list(strategies or ())
    if len(names) < 2:
        names += [level for level in LEVELS if level not in names]
    try:
        rules = get_game(game)
        for name in names:
            trials.loaded(name)
        if replay is not None:
            print_runs(names, trials.play_all(game, names, replay), form)
            return
        with trials.cores(min(jobs or os.cpu_count() or 1, deals)) as each:
            found = trials.find_seeds(game, seed, deals, each, winnable=winnable)
            seeds = _tracked(found, "Dealing", deals)
            played = _tracked(each(partial(trials.play_all, game, names), seeds), "Playing", deals)
    except (UnknownGame, StrategyError) as error:
        Console(stderr=True).print(Text(str(error)), soft_wrap=True)
        raise typer.Exit(1) from None
    entrants = compare(rules, names, dict(zip(seeds, played, strict=True)))
    if form:
        form.print(data_table(entrants))
    else:
        say(f"{rules.name}, {deals:,} {'winnable' if winnable else 'random'} deals")
        print_report(entrants)


def _tracked(items: Iterable[T], doing: str, total: int) -> list[T]:
    errors = Console(stderr=True)
    return list(
        track(items, doing, total, console=errors, transient=True, disable=not errors.is_terminal)
    )
