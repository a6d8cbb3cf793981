"""Strategies playing deals offline, on as many cores as are given."""

import multiprocessing
import os
import random
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial
from threading import Thread
from typing import Any, NamedTuple

from samedeal_protocol.games import LEVELS, Run, get_game

from .strategy import StrategyError, StrategyFactory, choose, load_strategy

#: The built-in `map`, or one that spreads the calls over processes.
Map = Callable[[Callable[[str], Any], Iterable[str]], Iterator[Any]]


class Trial(NamedTuple):
    """One strategy's run on one deal."""

    score: int
    #: Offline there is no clock, so the moves taken to reach the score stand in for its time.
    moves_to_score: int
    moves: list[str]
    thinking_s: float
    longest_think_s: float


@contextmanager
def cores(count: int) -> Iterator[Map]:
    """A `map` on this many processes. With one, it is this process, where a debugger works."""
    if count == 1:
        yield map
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool.map
    except BrokenProcessPool:
        raise StrategyError("A strategy killed its process. --jobs 1 shows how.") from None
    except BaseException:
        # Otherwise the pool would finish the deals that it has begun.
        pool.shutdown(wait=False, cancel_futures=True)
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        raise
    pool.shutdown()


def find_seeds(game: str, prefix: str, count: int, each: Map, *, winnable: bool) -> Iterator[str]:
    """The first of PREFIX-0, PREFIX-1 and so on, whatever the number of cores."""
    tried = 0
    while count:
        batch = [f"{prefix}-{number}" for number in range(tried, tried + count)]
        tried += count
        kept = each(partial(_is_solved, game), batch) if winnable else [True] * count
        for seed, keep in zip(batch, kept, strict=True):
            if keep:
                count -= 1
                yield seed


def play_all(game: str, names: Sequence[str], seed: str) -> list[Trial]:
    """Each strategy's trial on one deal. What they print stays out of the results."""
    with redirect_stdout(sys.stderr):
        return [_play(game, name, seed) for name in names]


@cache
def loaded(name: str) -> StrategyFactory:
    """A strategy, loaded once in each process."""
    with redirect_stdout(sys.stderr):
        return load_strategy(name)


def _is_solved(game: str, seed: str) -> bool:
    return bool(get_game(game).solve(seed))


def _play(game: str, name: str, seed: str) -> Trial:
    run = Run(get_game(game), seed)
    factory = loaded(name)
    # A deal is played alike on any core, and when it is asked for again.
    random.seed(seed)
    strategy = run.game.player(name, rng_seed=seed) if name in LEVELS else factory(game)
    moves_to_score, thinks = 0, [0.0]
    try:
        while run.outcome is None:
            view, began = run.view(), time.perf_counter()
            move = choose(strategy, view)
            thinks.append(time.perf_counter() - began)
            if move is None:
                break
            run.play(move)
            if run.score > view.score:
                moves_to_score = run.seq
    except StrategyError as error:
        raise StrategyError(f"{name}, seed {seed!r}, move {run.seq + 1}: {error}") from error
    return Trial(run.score, moves_to_score, run.moves, sum(thinks), max(thinks))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    Thread(target=wait, daemon=True).start()
