"""What `samedeal arena` makes of its trials."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from rich import box
from rich.table import Table

from samedeal_protocol import tables
from samedeal_protocol.games import Game
from samedeal_protocol.printable import plain
from samedeal_protocol.spreadsheet import Cell
from samedeal_protocol.standings import places
from samedeal_protocol.table_output import Form

from ..trials import Trial
from .options import say

_Z = 1.959964
# Student's t at 97.5% for 1 to 4 degrees of freedom; past that a series is good to 1%.
_SMALL_T = (12.706, 4.303, 3.182, 2.776)
_LOST_SHOWN = 3


class Share(NamedTuple):
    """In percent, with Wilson's interval, which stays honest at 0% and 100%."""

    percent: float
    low: float
    high: float

    @classmethod
    def of(cls, hits: float, tries: int) -> "Share":
        centre = (hits + _Z**2 / 2) / (tries + _Z**2)
        margin = _Z * sqrt(max(hits * (tries - hits), 0) / tries + _Z**2 / 4) / (tries + _Z**2)
        return cls(100 * hits / tries, 100 * max(centre - margin, 0), 100 * min(centre + margin, 1))

    def __str__(self) -> str:
        return f"{self.percent:.1f}% ({self.low:.1f}–{self.high:.1f})"


class Mean(NamedTuple):
    """With Student's interval."""

    mean: float
    margin: float

    @classmethod
    def of(cls, values: Sequence[int]) -> "Mean":
        freedom = len(values) - 1
        if freedom <= len(_SMALL_T):
            t = _SMALL_T[freedom - 1]
        else:
            t = _Z + 2.372 / freedom + 2.823 / freedom**2
        return cls(fmean(values), t * stdev(values) / sqrt(len(values)))

    def __str__(self) -> str:
        return f"{self.mean:.1f} ±{self.margin:.1f}"


class Entrant(NamedTuple):
    name: str
    won: Share
    score: Mean
    #: None for the best mean score.
    behind: Mean | None
    cleared: Share
    ms_a_deal: float
    longest_ms: float
    #: The seeds of the deals that another won, starting with the widest gap in score.
    lost: list[str]


def compare(game: Game, names: Sequence[str], deals: Mapping[str, list[Trial]]) -> list[Entrant]:
    """Best first. `deals` has each seed's trials, in the order of `names`."""
    placed = {
        seed: places([(trial.score, trial.moves_to_score) for trial in deal])
        for seed, deal in deals.items()
    }
    scores = [[deal[entry].score for deal in deals.values()] for entry in range(len(names))]
    best = max(scores, key=sum)

    def entrant(entry: int) -> Entrant:
        own, trials = scores[entry], [deal[entry] for deal in deals.values()]
        wins = sum(1 / deal.count(1) for deal in placed.values() if deal[entry] == 1)
        gaps = {
            seed: max(trial.score for trial in deal) - deal[entry].score
            for seed, deal in deals.items()
            if placed[seed][entry] > 1
        }
        return Entrant(
            names[entry],
            Share.of(wins, len(deals)),
            Mean.of(own),
            None if own is best else Mean.of([a - b for a, b in zip(best, own, strict=True)]),
            Share.of(own.count(game.cards), len(deals)),
            1000 * fmean(trial.thinking_s for trial in trials),
            1000 * max(trial.longest_think_s for trial in trials),
            sorted(gaps, key=lambda seed: -gaps[seed]),
        )

    return sorted(map(entrant, range(len(names))), key=lambda e: (-e.won.percent, -e.score.mean))


def print_report(entrants: Sequence[Entrant]) -> None:
    results = _table("Deals won", "Mean score", "Behind", "Cleared")
    details = _table("Thinks a deal", "Longest", "Lost")
    details.add_column("Worst losses", overflow="fold")
    for e in entrants:
        results.add_row(plain(e.name), *map(str, (e.won, e.score, e.behind or "", e.cleared)))
        thinking = _duration(e.ms_a_deal), _duration(e.longest_ms)
        worst = plain(" ".join(e.lost[:_LOST_SHOWN]))
        details.add_row(plain(e.name), *thinking, str(len(e.lost)), worst)
    say(results)
    say("Intervals are 95%. A deal goes to the best score, then to the fewest moves to")
    say("reach it; a tie is shared. Behind: the gap to the best mean score, deal by deal.")
    say(details)
    say("--replay DEAL plays one deal again, with its moves. --json names every lost deal.")


def data_table(entrants: Sequence[Entrant]) -> tables.Table:
    def row(e: Entrant) -> list[Cell]:
        figures = *e.won, *e.score, *(e.behind or (0, 0)), *e.cleared, e.ms_a_deal, e.longest_ms
        return [e.name, *(round(figure, 2) for figure in figures), " ".join(e.lost)]

    header = [
        *("Strategy", "Won (percent)", "Won low", "Won high", "Mean score", "Score margin"),
        *("Behind", "Behind margin", "Cleared (percent)", "Cleared low", "Cleared high"),
        *("Thinking a deal (ms)", "Longest think (ms)", "Lost deals"),
    ]
    return tables.Table(header, [row(entrant) for entrant in entrants])


def print_runs(names: Sequence[str], deal: Sequence[Trial], form: Form | None) -> None:
    runs = list(zip(names, deal, strict=True))
    if form:
        rows = [(name, t.score, t.moves_to_score, " ".join(t.moves)) for name, t in runs]
        form.print(tables.Table(["Strategy", "Score", "Moves to score", "Moves"], rows))
        return
    for name, trial in runs:
        say(f"{plain(name)}: {trial.score} after {trial.moves_to_score} moves")
        say(" ".join(trial.moves) + "\n")


def _table(*figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Strategy", overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _duration(ms: float) -> str:
    return f"{ms:.1f} ms" if ms < 1000 else f"{ms / 1000:.1f} s"
