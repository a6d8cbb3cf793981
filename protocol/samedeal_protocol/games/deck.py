"""Cards, and how a seed puts them in order. Stored races replay through this: it never changes."""

from hashlib import sha256

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

#: From 0 for an Ace to 12 for a King.
RANK = {card: RANKS.index(card[0]) for card in DECK}
RED = {card: card[1] in "DH" for card in DECK}


def shuffle(game_id: str, seed: str, decks: int = 1) -> list[str]:
    """The cards of a deal, in the order that they are dealt."""
    prefix = f"deal:{game_id}:{seed}:".encode()
    positions = sorted(
        range(len(DECK) * decks), key=lambda position: sha256(b"%s%d" % (prefix, position)).digest()
    )
    return [DECK[position % len(DECK)] for position in positions]


def commitment(game_id: str, seed: str) -> str:
    """What a server publishes before a race, to be held to its seed afterwards."""
    return sha256(f"commit:{game_id}:{seed}".encode()).hexdigest()
