"""Endings of real deals, and a search of them that knows nothing but `legal` and `play`."""

from collections.abc import Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import NamedTuple

from samedeal_protocol.analysis.track import wins
from samedeal_protocol.games import Board, Game, Run, house_run

_JUDGED_POSITIONS = 50_000


class Tally(NamedTuple):
    """Of the boards that the plain search settled."""

    won: int
    lost: int
    #: Those to which the game's own search gave any other verdict, or a line that doesn't win.
    disputed: list[Board]


def hold_against_plain_search(game: Game, boards: Iterable[Board], most: int) -> Tally:
    results, disputed = [], []
    for board in boards:
        if not board.won and (winnable := _plainly_winnable(board, most)) is not None:
            results.append(winnable)
            verdicts = game.prove(board, _JUDGED_POSITIONS), game.judge(board, _JUDGED_POSITIONS)
            if not all(
                wins(board, verdict.line or []) if winnable else verdict.result == "lost"
                for verdict in verdicts
            ):
                disputed.append(board)
    return Tally(results.count(True), results.count(False), disputed)


def endings(game: Game, deals: int) -> Iterator[Board]:
    """Where a careless player stopped or was about to, and slips near a winning line's end."""
    for number in range(deals):
        seed, rng = f"ending-{number}", Random(number)
        moves, _ = house_run(game, seed, "easy")
        for back in 0, 5:
            yield Run(game, seed, moves[: len(moves) - back]).board
        if line := game.solve(seed):
            board = Run(game, seed, line[: -rng.randint(4, 40)]).board
            for _ in range(rng.randint(0, 3)):
                if board.legal():
                    board.play(rng.choice(board.legal()))
            yield board


def _plainly_winnable(board: Board, most: int) -> bool | None:
    """None if there are more than `most` positions. The highest score is tried first."""
    order = count()
    seen, waiting = {_name(board)}, [(0, next(order), board)]
    while waiting and len(seen) <= most:
        *_, board = heappop(waiting)
        for move in board.legal():
            after = board.copy()
            after.play(move)
            if after.won:
                return True
            if (name := _name(after)) not in seen:
                seen.add(name)
                heappush(waiting, (-after.score, next(order), after))
    return None if waiting else False


def _name(board: Board) -> Hashable:
    """Piles of one kind may be in any order, unless a row is still to be dealt onto them."""
    piles = [
        (pile[0], board._face_down.get(pile, ()), *cards) for pile, cards in board.piles.items()
    ]
    in_order = board.stock and "w" not in board.piles
    return tuple(piles if in_order else sorted(piles)), tuple(board._stock), board.redeals
