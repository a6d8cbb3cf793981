"""The notation of moves."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

_CARD_MOVE = re.compile(r"([^-:]*)-([^-:]*)(?::([2-9]|[1-9][0-9]))?")


@dataclass(frozen=True, slots=True)
class CardMove:
    """The top `count` cards of one pile go to another. `str` gives the notation."""

    source: str
    target: str
    count: int = 1

    def __str__(self) -> str:
        together = f":{self.count}" if self.count > 1 else ""
        return f"{self.source}-{self.target}{together}"


@lru_cache(maxsize=4096)
def card_move(text: str) -> CardMove | None:
    """What `SOURCE-TARGET` or `SOURCE-TARGET:COUNT` says. Any other text, `draw` too, is None."""
    found = _CARD_MOVE.fullmatch(text)
    return CardMove(found[1], found[2], int(found[3] or 1)) if found else None


def parsed(move: str) -> CardMove:
    """`card_move`, for a move that is known to move cards."""
    found = card_move(move)
    assert found is not None, move
    return found


@cache
def written(source: str, target: str, count: int = 1) -> str:
    """The notation of a move between a game's own piles."""
    return str(CardMove(source, target, count))
