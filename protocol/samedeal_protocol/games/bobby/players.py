"""House players and hints for Bobby. They see the table, never the stock."""

from random import Random

from ..view import View
from .position import ONE, Play, linked, plays, ranks, relief, spell, tally_of

# How often the easy player passes over a card that it could play.
OVERLOOKED = 0.3
# How many cards down the waste the hard player reads.
DEPTH = 3
# What it is worth to keep the foundations one chain, which then takes any card.
LINK_WORTH = 4
REACH_WORTH = 0.2

_WHOLE_DECK = 4 * sum(ONE)


def plan(view: View, level: str, rng: Random) -> list[str]:
    """Easy never shifts a chain, medium takes the nearest play, and hard reads down the waste."""
    options = _plays(view)
    if level == "hard":
        chosen = _best(view, options, may_wait=bool(view.stock or view.redeals))
    elif level == "medium":
        chosen = options[0] if options else None
    else:
        direct = [play for play in options if not play[0]]
        chosen = rng.choice(direct) if direct and rng.random() >= OVERLOOKED else None
    return spell(*chosen[:2]) if chosen else _turn(view)


def hint(view: View) -> str | None:
    # Only the nearest plays: a far one could look different from halfway there, and turn back.
    options = _plays(view)
    nearest = [play for play in options if abs(play[0]) == abs(options[0][0])]
    chosen = _best(view, nearest, may_wait=False)
    moves = spell(*chosen[:2]) if chosen else _turn(view)
    return moves[0] if moves else None


def _plays(view: View) -> list[Play]:
    top = ranks(view.piles["w"][-1:])
    return plays(top[0], ranks(view.piles["f1"]), ranks(view.piles["f2"])) if top else []


def _turn(view: View) -> list[str]:
    """Draw, or redeal if another pass would bring up a card that can play."""
    if view.stock:
        return ["draw"]
    f1, f2 = ranks(view.piles["f1"]), ranks(view.piles["f2"])
    if view.redeals and any(plays(rank, f1, f2) for rank in set(ranks(view.piles["w"]))):
        return ["redeal"]
    return []


def _best(view: View, options: list[Play], *, may_wait: bool) -> Play | None:
    if not options:
        return None
    waste, f1, f2 = (ranks(view.piles[pile]) for pile in ("w", "f1", "f2"))
    tally = _WHOLE_DECK - tally_of(f1 + f2)
    worth, best = max((_worth_of_play(play, waste, tally, DEPTH), play) for play in options)
    return None if may_wait and worth < _worth_at_rest(f1, f2, tally) else best


def _worth_of_play(play: Play, waste: bytes, tally: int, depth: int) -> float:
    _, _, f1, f2 = play
    gain = relief(tally, waste[-1])
    waste, tally = waste[:-1], tally - ONE[waste[-1]]
    worth = _worth_at_rest(f1, f2, tally)
    if waste and depth > 1:
        for following in plays(waste[-1], f1, f2):
            worth = max(worth, _worth_of_play(following, waste, tally, depth - 1))
    return gain + worth


def _worth_at_rest(f1: bytes, f2: bytes, tally: int) -> float:
    """A link, or else the cards left that the two tops would take."""
    if linked(f1, f2):
        return LINK_WORTH + 16 * REACH_WORTH
    taken = {(top + step) % 13 for top in (f1[-1], f2[-1]) for step in (-1, 1)}
    return REACH_WORTH * sum(tally // ONE[rank] & 7 for rank in taken)
