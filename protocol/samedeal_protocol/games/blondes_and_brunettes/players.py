"""House players and hints for Blondes and Brunettes. They see the table, never the stock."""

from random import Random

from ..board import ends
from ..deck import card_name
from ..view import Advice, View
from .position import UNSEEN, Hop, Position, cost, key, position_of, send_home, spell, steps
from .rules import FOUNDATIONS, TABLEAU

# How often a player passes over a waste card that it could play.
OVERLOOKED = {"easy": 0.25, "medium": 0.1}
# How many positions are looked at before a move.
HARD_LOOKS = 20
HINT_LOOKS = 200
# A card that fills a space would otherwise have gone to the waste.
REFILL_WORTH = 20


def plan(view: View, level: str, rng: Random) -> list[str]:
    """Easy only moves cards forward, medium empties piles too, and hard looks ahead."""
    moves = _look_ahead(view, HARD_LOOKS) if level == "hard" else _first_fit(view, level, rng)
    return moves or _draw(view)


def hint(view: View) -> str | None:
    moves = _look_ahead(view, HINT_LOOKS) or _draw(view)
    return moves[0] if moves else None


def explain(view: View, move: str) -> Advice:
    if move == "draw":
        return Advice([move], "Nothing on the table gains anything now, so turn a card.")
    source, target = ends(move)
    card = card_name(view.piles[source][-1])
    if source == "r":
        why = f"Send {card} home: the reserve can play nowhere else, so take every chance."
    elif source in FOUNDATIONS:
        why = f"Take {card} back down, so that its foundation can take a card that is stuck."
    elif source in TABLEAU and len(view.piles[source]) == 1 and (view.stock or view.piles["w"]):
        why = f"Move {card} to empty its pile: the card that refills it stays out of the waste."
    elif target in FOUNDATIONS:
        why = f"Send {card} home: it is the next card that a foundation needs."
    elif source == "w":
        why = f"Build {card} on the tableau, where it won't be buried by the next draw."
    else:
        why = f"Move {card} aside, to get at the cards beneath it."
    return Advice([move], why)


def _draw(view: View) -> list[str]:
    return ["draw"] if view.stock else []


def _first_fit(view: View, level: str, rng: Random) -> list[str]:
    overlooks = view.stock and rng.random() < OVERLOOKED[level]
    homeward, building = [], []
    for move in view.legal:
        if move == "draw":
            continue
        source, target = ends(move)
        if source in FOUNDATIONS or (source == "w" and overlooks):
            continue
        empties_pile = len(view.piles[source]) == 1 and view.piles[target]
        if target in FOUNDATIONS:
            homeward.append((source != "r", move))
        elif source == "w" or (empties_pile and level != "easy"):
            building.append(move)
    if homeward:
        return [min(homeward)[1]]
    if building:
        return [min(building)]
    # With the waste gone, little is left but to unstack a pile into the spaces.
    return [] if all(view.piles[pile] for pile in TABLEAU) else _look_ahead(view, HARD_LOOKS)


def _look_ahead(view: View, looks: int) -> list[str]:
    """The shortest way to the best position in reach, or nothing if none is better than this.

    Reach is a whole number of steps, so that after the first of them the rest is still in
    reach. That keeps hints, which are asked for one by one, from turning back.
    """
    assert view.base is not None
    start = position_of(view.piles, bytes([UNSEEN]) * view.stock, view.base)
    if step := send_home(start, "r") or send_home(start, "w"):
        return spell(step[0], view.piles, view.base)
    best: tuple[int, tuple[Hop, ...]] = (_cost(start), ())
    edge: list[tuple[tuple[Hop, ...], Position]] = [((), start)]
    seen = {key(start)}
    while edge:
        reached = []
        for way, position in edge:
            for hops, after in steps(position):
                if (name := key(after)) not in seen:
                    seen.add(name)
                    reached.append((way + hops, after))
            if way and len(seen) > looks:
                return spell(best[1], view.piles, view.base)
        for way, position in reached:
            if (distance := _cost(position)) < best[0]:
                best = (distance, way)
        # What comes after a refill from the stock depends on a card not yet seen.
        edge = [(way, position) for way, position in reached if position.stock == start.stock]
    return spell(best[1], view.piles, view.base)


def _cost(position: Position) -> int:
    return cost(position) + REFILL_WORTH * len(position.stock)
