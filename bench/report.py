"""Figures: taken in interleaved runs, reduced to medians, and held against their targets."""

import sys
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from rich.console import Console
from rich.table import Table

Sample = dict[str, float]
Trial = Callable[[], Awaitable[Sample]]


class BenchError(Exception):
    """A measurement can't be trusted, or can't be taken."""


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    runs: Sequence[float]
    at_most: float | None = None

    @property
    def value(self) -> float:
        return median(self.runs)

    @property
    def met(self) -> bool | None:
        return None if self.at_most is None else self.value <= self.at_most


async def interleaved(runs: int, trials: Mapping[str, Trial]) -> dict[str, dict[str, list[float]]]:
    """Take turns among the trials, so that a noisy minute falls on all of them alike."""
    results: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in trials}
    for run in range(runs):
        for name, trial in trials.items():
            note(f"  {name}, run {run + 1} of {runs}")
            for key, value in (await trial()).items():
                results[name][key].append(value)
    return {name: dict(samples) for name, samples in results.items()}


def ratios(over: Sequence[float], under: Sequence[float]) -> list[float]:
    """Each run against its neighbour in time."""
    if not all(under):
        raise BenchError("A run was too short for its CPU time to show. Raise --seconds.")
    return [a / b for a, b in zip(over, under, strict=True)]


def percentile(ordered: Sequence[float], share: float) -> float:
    return ordered[min(int(len(ordered) * share), len(ordered) - 1)]


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def show(title: str, figures: Sequence[Figure]) -> None:
    table = Table(title=title, title_justify="left", title_style="bold", box=None)
    table.add_column("")
    table.add_column("median", justify="right")
    for heading in ("", "range", "target", ""):
        table.add_column(heading)
    for figure in figures:
        low, high = _number(min(figure.runs)), _number(max(figure.runs))
        table.add_row(
            figure.name,
            _number(figure.value),
            figure.unit,
            "" if low == high else f"{low} to {high}",
            "" if figure.at_most is None else f"≤ {_number(figure.at_most)}",
            {None: "", True: "[green]met", False: "[red]MISSED"}[figure.met],
        )
    console = Console(width=None if sys.stdout.isatty() else 140)
    console.print(table)
    console.print()


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
