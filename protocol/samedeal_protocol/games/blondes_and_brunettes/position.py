"""Blondes and Brunettes cut down to what a search needs, for the solver and the players alike.

A foundation follows one of two *lines*, set by the colour of its base card. A card is coded as
16 × its line + its rank above the base, and the foundations only as how many want each code.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..deck import RANKS
from .rules import FOUNDATIONS, FULL, KIND, KINDS, TABLEAU

#: A card of the stock that the player can't see. It goes nowhere and takes nothing.
UNSEEN = 15
_LINE = 16
_CODES = range(2 * _LINE)
_CARD = [bytes([code]) for code in _CODES]
# The card that each card may lie on in the tableau. The top rank wraps to the other line's base.
_GOES_ON = [{12: _LINE, _LINE + 12: 0}.get(code, code + 1) for code in _CODES]
_GOES_ON[UNSEEN] = -1
_TAKES = {_GOES_ON[code]: code for code in _CODES if code % _LINE < FULL}

# `wanted` gives four bits to each code; the code after a line's last counts complete foundations.
_ONE = [1 << 4 * code for code in _CODES]
_WANTS = [15 * one for one in _ONE]
# Playing a card home: one foundation fewer wants it, and one more wants the next.
_ADVANCE = [(one << 4) - one for one in _ONE]
_UP_TO = [sum(_WANTS[code - code % _LINE : code + 1]) for code in _CODES]
_PAST = [sum(_WANTS[code + 1 : code - code % _LINE + _LINE]) for code in _CODES]

RESERVE_COST = 35
MISSING_RANK_COST = 3
TABLEAU_COST = 1
WASTE_COST = [20 - code % _LINE for code in _CODES]

#: A card's source, its target and its code. "f" stands for whichever foundation fits.
Hop = tuple[str, str, int]


class Position(NamedTuple):
    """Piles hold codes, tops last. `clutter` is the cost of the waste and the tableau."""

    stock: bytes
    waste: bytes
    reserve: bytes
    tableau: tuple[bytes, ...]
    wanted: int
    clutter: int


#: The hops that lead to a position, and that position.
Step = tuple[tuple[Hop, ...], Position]


def codes(cards: Iterable[str], base: str) -> bytes:
    shift = RANKS.index(base)
    lines = (divmod((KIND[card] - shift) % KINDS, FULL) for card in cards)
    return bytes([line * _LINE + height for line, height in lines])


def places(cards: Iterable[str], base: str) -> bytes:
    """Cards by their place on the circle of 26 kinds, from a base card. Each lies on the next."""
    shift = RANKS.index(base)
    return bytes([(KIND[card] - shift) % KINDS for card in cards])


def position_of(piles: Mapping[str, Sequence[str]], stock: bytes, base: str) -> Position:
    wanted = 4 * (_ONE[0] + _ONE[_LINE])
    for pile in FOUNDATIONS:
        for top in codes(piles[pile][-1:], base):
            wanted += _ONE[top + 1] - _ONE[top - top % _LINE]
    tableau = tuple(codes(piles[pile], base) for pile in TABLEAU)
    waste = codes(piles["w"], base)
    clutter = sum(WASTE_COST[code] for code in waste) + TABLEAU_COST * sum(map(len, tableau))
    return Position(stock, waste, codes(piles["r"], base), tableau, wanted, clutter)


def cost(position: Position) -> int:
    """How far a position looks from won, leaving out the stock. Zero is a bare table."""
    if not position.reserve:
        return position.clutter
    top = position.reserve[-1]
    nearest = ((position.wanted & _UP_TO[top]).bit_length() - 1) // 4
    missing = top - nearest if nearest >= 0 else 0
    return position.clutter + RESERVE_COST * len(position.reserve) + MISSING_RANK_COST * missing


def key(position: Position) -> Hashable:
    """Equal for positions that differ only in the order of the tableau's piles."""
    return position.waste, position.reserve, position.wanted, *sorted(position.tableau)


def draw(position: Position) -> Position:
    stock, waste, reserve, tableau, wanted, clutter = position
    clutter += WASTE_COST[stock[-1]]
    return Position(stock[:-1], waste + stock[-1:], reserve, tableau, wanted, clutter)


def send_home(position: Position, source: str) -> Step | None:
    """Play the top of the reserve or the waste to a foundation.

    If the foundations have passed it, an unfinished one is first taken down onto a tableau pile.
    """
    stock, waste, reserve, tableau, wanted, clutter = position
    cards = reserve if source == "r" else waste
    if not cards or (code := cards[-1]) == UNSEEN:
        return None
    hops: tuple[Hop, ...] = ()
    if not wanted & _WANTS[code]:
        if not wanted & _PAST[code] or not (way := _way_down(code, tableau, wanted)):
            return None
        index, top = way
        taken = range(top, code - 1, -1)
        hops = tuple(("f", TABLEAU[index], card) for card in taken)
        tableau = (*tableau[:index], tableau[index] + bytes(taken), *tableau[index + 1 :])
        wanted += _ONE[code] - _ONE[top + 1]
        clutter += TABLEAU_COST * len(taken)
    if source == "r":
        reserve = reserve[:-1]
    else:
        waste, clutter = waste[:-1], clutter - WASTE_COST[code]
    after = Position(stock, waste, reserve, tableau, wanted + _ADVANCE[code], clutter)
    return (*hops, (source, "f", code)), after


def _way_down(code: int, tableau: tuple[bytes, ...], wanted: int) -> tuple[int, int] | None:
    """The tableau pile and the lowest foundation top, from `code` up, that can go onto it."""
    tops = [pile[-1] if pile else None for pile in tableau]
    for top in range(code, code - code % _LINE + FULL - 1):
        if wanted & _WANTS[top + 1] and _GOES_ON[top] in tops:
            return tops.index(_GOES_ON[top]), top
    return None


def steps(position: Position) -> Iterator[Step]:
    """Everything worth trying but a draw. A reserve card that can go home is the only choice."""
    if step := send_home(position, "r"):
        yield step
        return
    if step := send_home(position, "w"):
        yield step
    stock, waste, reserve, tableau, wanted, clutter = position
    tops = [pile[-1] if pile else None for pile in tableau]
    if waste and _GOES_ON[code := waste[-1]] in tops:
        # The taller pile is the less likely to be emptied, so it loses less by growing.
        target = _tallest(tableau, _GOES_ON[code])
        piles = (*tableau[:target], tableau[target] + _CARD[code], *tableau[target + 1 :])
        left = clutter - WASTE_COST[code] + TABLEAU_COST
        yield (
            (("w", TABLEAU[target], code),),
            Position(stock, waste[:-1], reserve, piles, wanted, left),
        )
    has_space = None in tops
    for source, top in enumerate(tops):
        if top is None or top == UNSEEN:
            continue
        if wanted & _WANTS[top]:
            yield _from_tableau(position, source, None)
        if _GOES_ON[top] in tops:
            yield _from_tableau(position, source, _tallest(tableau, _GOES_ON[top]))
        elif has_space and len(tableau[source]) > 1:
            yield _from_tableau(position, source, tops.index(None))


def every_step(position: Position) -> Iterator[tuple[tuple[Hop | None, ...], Position]]:
    """Every legal move but those between foundations, which change nothing. None is a draw."""
    stock, waste, reserve, tableau, wanted, clutter = position
    if stock:
        yield (None,), draw(position)
    for source, cards in ("r", reserve), ("w", waste):
        if cards and wanted & _WANTS[cards[-1]] and (step := send_home(position, source)):
            yield step
    takers: dict[int, list[int]] = {}
    for index, pile in enumerate(tableau):
        if pile:
            takers.setdefault(_TAKES[pile[-1]], []).append(index)
    space = [tableau.index(b"")] if b"" in tableau else []
    for index, pile in enumerate(tableau):
        if pile:
            if wanted & _WANTS[pile[-1]]:
                yield _from_tableau(position, index, None)
            for target in takers.get(pile[-1], []) + space:
                yield _from_tableau(position, index, target)
    for code, targets in takers.items():
        for target in targets:
            piles = (*tableau[:target], tableau[target] + _CARD[code], *tableau[target + 1 :])
            more = clutter + TABLEAU_COST
            if waste[-1:] == _CARD[code]:
                after = Position(stock, waste[:-1], reserve, piles, wanted, more - WASTE_COST[code])
                yield (("w", TABLEAU[target], code),), after
            if wanted & _WANTS[code + 1]:
                after = Position(stock, waste, reserve, piles, wanted - _ADVANCE[code], more)
                yield (("f", TABLEAU[target], code),), after


def _tallest(tableau: tuple[bytes, ...], top: int) -> int:
    best = height = 0
    for index, pile in enumerate(tableau):
        if len(pile) > height and pile[-1] == top:
            best, height = index, len(pile)
    return best


def _from_tableau(position: Position, source: int, target: int | None) -> Step:
    """Move a tableau pile's top to another, or to a foundation if `target` is None."""
    stock, waste, reserve, tableau, wanted, clutter = position
    piles = list(tableau)
    code = piles[source][-1]
    piles[source] = piles[source][:-1]
    if target is None:
        wanted += _ADVANCE[code]
        clutter -= TABLEAU_COST
    else:
        piles[target] += _CARD[code]
    if not piles[source]:
        if stock:
            piles[source], stock = stock[-1:], stock[:-1]
            clutter += TABLEAU_COST
        elif waste:
            clutter += TABLEAU_COST - WASTE_COST[waste[-1]]
            piles[source], waste = waste[-1:], waste[:-1]
    hop = (TABLEAU[source], "f" if target is None else TABLEAU[target], code)
    return (hop,), Position(stock, waste, reserve, tuple(piles), wanted, clutter)


def spell(hops: Iterable[Hop | None], piles: Mapping[str, Sequence[str]], base: str) -> list[str]:
    """The moves for hops made from these piles, with real foundations chosen. None is a draw."""
    tops = [codes(piles[pile][-1:], base) for pile in FOUNDATIONS]
    moves = []
    for hop in hops:
        if hop is None:
            moves.append("draw")
            continue
        source, target, code = hop
        under = _CARD[code - 1] if code % _LINE else b""
        if source == "f":
            index = tops.index(_CARD[code])
            source, tops[index] = FOUNDATIONS[index], under
        elif target == "f":
            index = tops.index(under)
            target, tops[index] = FOUNDATIONS[index], _CARD[code]
        moves.append(f"{source}-{target}")
    return moves
