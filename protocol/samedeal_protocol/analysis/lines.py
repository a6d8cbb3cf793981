"""Taking the needless moves out of a winning line."""

from collections.abc import Iterator
from itertools import takewhile

from ..games import Board, CardMove, Game, card_move
from .steps import TURNS
from .track import table, wins


def shortened(game: Game, board: Board, line: list[str]) -> list[str]:
    """A winning line that visits no position twice, and that no single cut makes shorter.

    A cut drops a move, a move and its taking back, or a pass through the stock that plays nothing;
    or it makes one move of two of the same card.
    """
    line = game.tidy(board, _without_loops(board, line))
    while len(shorter := _without_loops(board, _cut(board, line))) < len(line):
        line = shorter
    return line


def _without_loops(board: Board, line: list[str]) -> list[str]:
    board, kept = board.copy(), list[str]()
    # In the order visited, each position with the number of moves that lead to it.
    visited = {table(board): 0}
    for move in line:
        board.play(move)
        kept.append(move)
        length = visited.setdefault(table(board), len(kept))
        del kept[length:]
        while len(visited) > length + 1:
            visited.popitem()
    return kept


def _cut(board: Board, line: list[str]) -> list[str]:
    """Go through the line once, making each cut after which it still wins."""
    board, kept, rest = board.copy(), [], line
    while rest:
        shorter = next((tried for tried in _cuts(board, rest) if wins(board, tried)), None)
        if shorter is None:
            board.play(rest[0])
            kept.append(rest[0])
        rest = rest[1:] if shorter is None else shorter
    return kept


def _cuts(board: Board, line: list[str]) -> Iterator[list[str]]:
    """Shorter lines, each of which does without this line's first move as it stands."""
    yield line[1:]
    first = card_move(line[0])
    if first is None:
        if idle := _idle_pass(board, line):
            yield line[idle:]
        return
    found = _next_move_of(board, first, line)
    if found is None:
        return
    at, second = found
    between, rest = line[1:at], line[at + 1 :]
    if second.target == first.source:
        yield between + rest
    else:
        direct = str(CardMove(first.source, second.target, second.count))
        yield [*between, direct, *rest]
        yield [direct, *between, *rest]


def _idle_pass(board: Board, line: list[str]) -> int:
    """How many of a line's first moves only turn the stock right round."""
    turned = board.copy()
    for count, move in enumerate(takewhile(TURNS.__contains__, line), 1):
        turned.play(move)
        if turned.stock == board.stock:
            return count
    return 0


def _next_move_of(board: Board, first: CardMove, line: list[str]) -> tuple[int, CardMove] | None:
    """The move of a line that next takes the cards which its first move put down."""
    below, board = len(board.piles[first.target]), board.copy()
    board.play(line[0])
    for at, move in enumerate(line[1:], 1):
        carried = card_move(move)
        if carried and carried.source == first.target:
            left = len(board.piles[first.target]) - carried.count
            if left <= below:
                return (at, carried) if left == below else None
        board.play(move)
    return None
