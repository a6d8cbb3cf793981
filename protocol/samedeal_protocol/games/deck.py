"""Cards, and how a seed puts them in order. Stored races replay through this: it never changes."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

#: From 0 for an Ace to 12 for a King.
RANK = {card: RANKS.index(card[0]) for card in DECK}
RED = {card: card[1] in "DH" for card in DECK}

_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def card_name(card: str) -> str:
    """A card as a player reads it: `TH` is 10♥."""
    return card[0].replace("T", "10") + _SIGNS[card[1]]


def shuffle(game_id: str, seed: str, decks: int = 1) -> list[str]:
    """Whole decks, in the order that they are dealt."""
    return shuffled(game_id, seed, DECK * decks)


def shuffled(game_id: str, seed: str, cards: Sequence[str]) -> list[str]:
    """Any cards, in the order that they are dealt."""
    return [cards[position] for position in _order(game_id, seed, len(cards))]


# All the players of a race are dealt in together.
@lru_cache(maxsize=256)
def _order(game_id: str, seed: str, count: int) -> tuple[int, ...]:
    prefix = f"deal:{game_id}:{seed}:".encode()
    hashes = [sha256(b"%s%d" % (prefix, position)).digest() for position in range(count)]
    return tuple(sorted(range(count), key=hashes.__getitem__))


def commitment(game_id: str, seed: str) -> str:
    """What a server publishes before a race, to be held to its seed afterwards."""
    return sha256(f"commit:{game_id}:{seed}".encode()).hexdigest()
