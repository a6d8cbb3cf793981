"""The legal moves of a game in which runs move, kept up to date pile by pile.

A move changes two piles, so this is much cheaper than comparing every card with every pile.
"""

from functools import lru_cache

from .moves import written


class MoveIndex:
    """Which piles offer and take each *sort* of card.

    A game numbers its sorts as it likes, as long as the remainder by 13 is the card's rank.
    """

    __slots__ = ("_offers", "_takers", "_takes", "_wanted")

    def __init__(self, sorts: int) -> None:
        self._offers: dict[str, tuple[int, int]] = {}
        self._takes: dict[str, tuple[int, ...]] = {}
        self._takers: list[tuple[str, ...]] = [()] * sorts
        self._wanted = 0

    def offer(self, pile: str, sorts: int, top_rank: int) -> None:
        """Say what may leave a pile: a bit for the sort of each card of the run at its top."""
        self._offers[pile] = sorts, top_rank

    def take(self, pile: str, sorts: tuple[int, ...]) -> None:
        """Say which sorts may be put on a pile."""
        takers = self._takers
        for sort in self._takes.get(pile, ()):
            at = takers[sort].index(pile)
            takers[sort] = takers[sort][:at] + takers[sort][at + 1 :]
            if not takers[sort]:
                self._wanted ^= 1 << sort
        for sort in sorts:
            # Sorted, so that the order of the moves doesn't depend on how the position came about.
            takers[sort] = tuple(sorted((*takers[sort], pile))) if takers[sort] else (pile,)
            self._wanted |= 1 << sort
        self._takes[pile] = sorts

    def add_moves(self, moves: list[str]) -> None:
        wanted = self._wanted
        for source, (sorts, top_rank) in self._offers.items():
            fits = sorts & wanted
            while fits:
                sort = fits.bit_length() - 1
                fits ^= 1 << sort
                moves += _moves(source, sort % 13 - top_rank + 1, self._takers[sort])


@lru_cache(maxsize=8192)
def _moves(source: str, count: int, targets: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(written(source, target, count) for target in targets)
