"""House players and hints for Spider. They see the table, never a card that is face down."""

from itertools import islice
from random import Random

from ..deck import card_name
from ..moves import parsed
from ..trail import line_of
from ..view import Advice, View
from . import solver
from .position import (
    RUN_COST,
    UNSEEN,
    Position,
    cost,
    filling,
    needs_filling,
    position_of,
    shape,
    shows_unseen,
    steps,
)
from .rules import ABOVE, TABLEAU

# How often a player draws though it has a good move.
OVERLOOKED = {"easy": 0.12, "medium": 0.04}
# How many moves ahead a hint looks, and how many positions the hard player looks at.
HINT_DEPTH = 3
HARD_LOOKS = 150


def plan(view: View, level: str, rng: Random) -> list[str]:
    """Easy makes any move that gains, medium the one that gains most, and hard looks ahead."""
    position = _position(view)
    if level == "hard":
        best = min(islice(solver.explore([solver.start_at(position)]), HARD_LOOKS))
        moves = line_of(best.trail)
    elif "draw" in view.legal and rng.random() < OVERLOOKED[level]:
        moves = []
    else:
        gains = sorted((change, move) for move, change, _ in steps(position) if change < 0)
        moves = [(rng.choice(gains) if level == "easy" else gains[0])[1]] if gains else []
    return moves or _fill_and_draw(view, position)


def advise(view: View) -> Advice | None:
    position = _position(view)
    if way := _best_in_reach(position, keep_ten=view.stock > 0):
        return Advice([way[0]], _reason(view, way[0]))
    moves = _fill_and_draw(view, position)
    if moves == ["draw"]:
        return Advice(moves, "Nothing on the table gains anything now, so deal the next row.")
    return (
        Advice(moves[:1], "Fill the empty pile: a row can't be dealt until then.")
        if moves
        else None
    )


def _position(view: View) -> Position:
    return position_of(view.piles, {pile: [UNSEEN] * count for pile, count in view.hidden.items()})


def _fill_and_draw(view: View, position: Position) -> list[str]:
    moves = []
    while view.stock and needs_filling(position):
        move, _, position = filling(position)
        moves.append(move)
        if shows_unseen(position):
            return moves
    return [*moves, "draw"] if view.stock else []


def _best_in_reach(start: Position, keep_ten: bool) -> tuple[str, ...]:
    """The shortest way to the best position within `HINT_DEPTH` moves, if any beats this one.

    After its first move the rest is still in reach, so hints asked for one by one don't turn back.
    While a draw needs ten piles, fewer than ten runs count as ten. Otherwise the hint would be to
    join a run that the hint before had parted to fill a space.
    """

    def worth(position: Position, its_cost: int) -> int:
        if not keep_ten or not needs_filling(position):
            return its_cost
        runs = sum([shape(pile).runs for pile in position])
        return its_cost + RUN_COST * max(len(TABLEAU) - runs, 0)

    edge: list[tuple[tuple[str, ...], int, Position]] = [((), cost(start), start)]
    least, best, seen = worth(start, cost(start)), edge[0][0], {start}
    for _ in range(HINT_DEPTH):
        reached = []
        for way, so_far, position in edge:
            for move, change, after in () if shows_unseen(position) else steps(position):
                if after not in seen:
                    seen.add(after)
                    reached.append(((*way, move), so_far + change, after))
        for way, its_cost, position in reached:
            if its_cost < least and (its_worth := worth(position, its_cost)) < least:
                least, best = its_worth, way
        edge = reached
    return best


def _reason(view: View, text: str) -> str:
    move = parsed(text)
    cards, onto = view.piles[move.source], view.top(move.target)
    card, whole = card_name(cards[-move.count]), move.count == len(cards)
    if onto and onto == ABOVE[cards[-move.count]]:
        return f"Put {card} on {card_name(onto)}: cards of one suit score, and move as one."
    if whole and view.hidden[move.source]:
        return f"Move {card}: that turns up a card."
    if whole:
        return f"Move {card}: that empties a pile, and an empty pile takes any card."
    return f"Move {card} aside, to free {card_name(cards[-move.count - 1])}."
