"""What the rules, solvers, hints and house players cost, and how well the house plays.

Usage: python bench/games.py [--deals N] [--game ID].... Prints Markdown tables.
"""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import count
from statistics import fmean, median, quantiles, stdev
from time import process_time
from typing import TypeVar

from samedeal_protocol.games import GAMES, LEVELS, Game, Run, get_game, house_run

T = TypeVar("T")
_HINTED_DEALS = 30


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and its milliseconds of CPU."""
    start = process_time()
    return work(), (process_time() - start) * 1000


def prove(game: Game, deals: int) -> tuple[list[str], str]:
    """Find winnable deals as a server does: skip what the solver gives up on, replay the rest."""
    seeds: list[str] = []
    costs: list[float] = []
    numbers = count()

    def next_winnable() -> str:
        while not (line := game.solve(seed := f"bench-{next(numbers)}")):
            pass
        assert Run(game, seed, line).outcome == "cleared"
        return seed

    for _ in range(deals):
        seed, ms = timed(next_winnable)
        seeds.append(seed)
        costs.append(ms)
    p99 = quantiles(costs, n=100, method="inclusive")[-1]
    return seeds, f"{deals / next(numbers):.0%} | {fmean(costs):.1f} ms | {p99:.0f} ms"


def move_cost(game: Game, seeds: list[str]) -> str:
    """The server's work on the rules for one move: play it, then list the legal ones."""

    def replay(run: Run, moves: list[str]) -> None:
        for move in moves:
            run.play(move)
            run.board.legal()

    costs = []
    for seed in seeds:
        moves, _ = house_run(game, seed, "medium")
        costs.append(timed(partial(replay, Run(game, seed), moves))[1] * 1000 / len(moves))
    return f"{median(costs):.1f} µs"


def hint_cost(game: Game, seeds: list[str]) -> str:
    costs = []
    for seed in seeds[:_HINTED_DEALS]:
        run = Run(game, seed)
        while True:
            move, ms = timed(partial(game.hint, run.view()))
            costs.append(ms)
            if move is None:
                break
            run.play(move)
    return f"{fmean(costs):.2f} ms | {max(costs):.1f} ms"


def house(game: Game, seeds: list[str], level: str) -> str:
    scores, seconds, moves_made, costs = [], [], [], []
    for seed in seeds:
        (moves, times_ms), ms = timed(partial(house_run, game, seed, level))
        scores.append(Run(game, seed, moves).score)
        seconds.append(times_ms[-1] / 1000)
        moves_made.append(len(moves))
        costs.append(ms)
    margin = 1.96 * stdev(scores) / len(scores) ** 0.5
    return (
        f"{fmean(scores):.1f} ± {margin:.1f} | {scores.count(game.cards) / len(seeds):.1%} | "
        f"{fmean(moves_made):.0f} | {fmean(seconds):.0f} s | {fmean(costs):.1f} ms"
    )


def print_table(heading: str, rows: list[str]) -> None:
    rule = " | ".join("---" for _ in heading.split("|"))
    print(*(f"| {row} |" for row in (heading, rule, *rows)), "", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=500, help="winnable deals for each game")
    parser.add_argument("--game", action="append", choices=list(GAMES), help="only this game")
    given = parser.parse_args()
    deals = given.deals
    if deals < 2:
        parser.error("--deals must be at least 2")
    costs, levels = [], []
    for game in map(get_game, given.game or GAMES):
        seeds, proving = prove(game, deals)
        costs.append(
            f"{game.name} | {proving} | {move_cost(game, seeds)} | {hint_cost(game, seeds)}"
        )
        levels += [f"{game.name} | {level} | {house(game, seeds, level)}" for level in LEVELS]
    print_table("Game | Deals solved | Winnable deal, mean | p99 | Move | Hint, mean | Most", costs)
    print_table("Game | Level | Mean score | Cleared | Moves | Run's length | CPU", levels)


if __name__ == "__main__":
    main()
