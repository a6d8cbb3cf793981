"""Bobby by ranks alone, which is all that a search needs.

When the foundations' tops are neighbours, or one is empty, the two are a single chain that can
be parted anywhere. A *play* is the shifting of that chain and the waste card that follows.
"""

from collections.abc import Iterable

from ..deck import RANK

#: How many cards to shift from f1 to f2 (negative: back), where the waste's top then goes,
#: and the two foundations afterwards.
Play = tuple[int, str, bytes, bytes]

_CARD_WORTH = 3
_NEAR = [((rank - 1) % 13, (rank + 1) % 13) for rank in range(13)]
_CARD = [bytes([rank]) for rank in range(13)]
# For each rank: a card that takes it, together with either card that could lie next to that one.
_PARTINGS = [
    [bytes([taker, beside]) for taker in _NEAR[rank] for beside in _NEAR[taker]]
    for rank in range(13)
]


def ranks(cards: Iterable[str]) -> bytes:
    return bytes(RANK[card] for card in cards)


def linked(f1: bytes, f2: bytes) -> bool:
    return not f1 or not f2 or f1[-1] in _NEAR[f2[-1]]


def plays(rank: int, f1: bytes, f2: bytes, by_ends: bool = False) -> list[Play]:
    """The ways to play a card, nearest first, and only the nearest that leaves the same tops.

    With `by_ends`, plays at the chain's ends are all kept, as they change its bottoms too.
    """
    card, near = _CARD[rank], _NEAR[rank]
    found: list[Play] = []
    if f1 and f2 and f1[-1] not in _NEAR[f2[-1]]:
        if f1[-1] in near:
            found.append((0, "f1", f1 + card, f2))
        if f2[-1] in near:
            found.append((0, "f2", f1, f2 + card))
        return found
    chain, parted = f1 + f2[::-1], len(f1)
    options = [(0, "f1"), (len(chain), "f2")]
    if chain[-1] in near:
        options.append((len(chain), "f1"))
    if chain[0] in near:
        options.append((0, "f2"))
    for pair in _PARTINGS[rank]:
        for target, cards in (("f1", pair), ("f2", pair[::-1])):
            before, after = chain.rfind(cards, 0, parted + 1), chain.find(cards, parted)
            if before >= 0:
                options.append((before + 1, target))
            if after >= 0:
                options.append((after + 1, target))
    options.sort(key=lambda option: abs(parted - option[0]))
    seen = set()
    for cut, target in options:
        beside = chain[cut : cut + 1] if target == "f1" else chain[cut - 1 : cut]
        at_end = by_ends and cut in (0, len(chain))
        if at_end or beside not in seen:
            if not at_end:
                seen.add(beside)
            left, right = chain[:cut], chain[cut:][::-1]
            if target == "f1":
                found.append((parted - cut, target, left + card, right))
            else:
                found.append((parted - cut, target, left, right + card))
    return found


def spell(shift: int, target: str) -> list[str]:
    """The moves of a play."""
    return ["f1-f2" if shift > 0 else "f2-f1"] * abs(shift) + [f"w-{target}"]


#: A *tally* holds how many cards of each rank are left to play, three bits to a rank.
ONE = [1 << 3 * rank for rank in range(13)]


def tally_of(cards: bytes) -> int:
    return sum(ONE[rank] for rank in cards)


def relief(tally: int, rank: int) -> int:
    """What playing a card is worth: more when its rank outnumbers its neighbours.

    A chain uses neighbouring ranks evenly, so cards of a rank that stands out get stranded.
    """
    below, above = _NEAR[rank]
    excess = 2 * (tally >> 3 * rank & 7) - (tally >> 3 * below & 7) - (tally >> 3 * above & 7)
    return _CARD_WORTH + excess
