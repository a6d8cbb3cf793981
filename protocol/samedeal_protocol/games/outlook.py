"""Whether anything in sight still helps. The browser's `isSpent` is the same search."""

from collections.abc import Iterator

from .board import NO_LIMIT, Board

POSITIONS_IN_SIGHT = 400


def way_on(start: Board) -> list[str] | None:
    """A short line that frees a card, scores or draws a new one, or None if there is none.

    It reads the stock, which the player must have seen, and stops at any card that turns up.
    """
    if start.won:
        return []
    if start.stock and start.redeals != NO_LIMIT:
        return ["draw"]
    to_come, buried = dict(_waste_tops(start)), _buried(start)
    seen, frontier = {_key(start)}, [(start, list[str]())]
    for board, line in frontier:
        for card, draws in to_come.items():
            if plays := _plays_from_waste(board, card):
                return [*line, *draws, plays[0]]
        for move in sorted(move for move in board.legal() if "-" in move):
            after = board.copy()
            after.play(move)
            if after.score > start.score or _buried(after) < buried:
                return [*line, move]
            if len(seen) < POSITIONS_IN_SIGHT and (key := _key(after)) not in seen:
                seen.add(key)
                frontier.append((after, [*line, move]))
    return None


def _waste_tops(start: Board) -> Iterator[tuple[str, list[str]]]:
    """The cards that the rest of this pass and all of the next bring up, each with its draws."""
    board, draws = start.copy(), list[str]()
    while board.stock or ("redeal" not in draws and "redeal" in board.legal()):
        draws = [*draws, "draw" if board.stock else "redeal"]
        board.play(draws[-1])
        yield from ((card, draws) for card in board.piles["w"][-1:])


def _plays_from_waste(board: Board, card: str) -> list[str]:
    drawn = type(board)(board.piles | {"w": [card]}, [], base=board.base, score=board.score)
    return [move for move in drawn.legal() if move.startswith("w-")]


def _buried(board: Board) -> int:
    return board._hidden + sum(len(cards) for pile, cards in board.piles.items() if pile[0] in "wr")


def _key(board: Board) -> object:
    """Piles of one kind are interchangeable."""
    under = board._face_down
    piles = ((pile[0], len(under.get(pile, ())), *cards) for pile, cards in board.piles.items())
    return tuple(sorted(piles))
