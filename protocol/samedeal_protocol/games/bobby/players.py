"""House players and hints for Bobby. They see the table, never the stock."""

from random import Random

from ..board import ends
from ..deck import card_name
from ..view import Advice, View
from .position import ONE, Play, linked, plays, ranks, relief, spell, tally_of

# How often a player passes over a card that it could play.
OVERLOOKED = {"easy": 0.3, "medium": 0.15}
# How many cards down the waste the hard player reads.
DEPTH = 3
# Foundations that are one chain take any card. Keeping that is worth about two cards played.
LINK_WORTH = 11
# The worth of each card left that one of the two tops would take.
REACH_WORTH = 0.2

_WHOLE_DECK = 4 * sum(ONE)


def plan(view: View, level: str, rng: Random) -> list[str]:
    """Easy never shifts a chain, medium takes the nearest play, and hard reads down the waste."""
    if level == "hard":
        return _look_ahead(view)
    options = [play for play in _plays(view) if level != "easy" or not play[0]]
    if options and (not view.stock or rng.random() >= OVERLOOKED[level]):
        return spell(*options[0][:2])
    return _turn(view)


def hint(view: View) -> str | None:
    moves = _look_ahead(view)
    return moves[0] if moves else None


def explain(view: View, move: str) -> Advice:
    if move == "redeal":
        return Advice([move], "Another pass will bring up a card that you can play.")
    top = view.top("w")
    if top is None:
        return Advice([move], "The waste is empty, so turn a card.")
    card, options = card_name(top), _plays(view)
    if move == "draw":
        if not options:
            return Advice([move], f"Neither foundation takes {card}, so turn the next card.")
        if any(linked(*play[2:]) for play in options):
            return Advice([move], f"Keep {card} for later: other cards will need its rank.")
        return Advice([move], f"Pass over {card}: playing it would leave worse cards on top.")
    *slide, play = _look_ahead(view)
    f1, f2 = next(option[2:] for option in options if spell(*option[:2]) == [*slide, play])
    kept = ", and the foundations stay one chain" if linked(f1, f2) else ""
    if not slide:
        return Advice([play], f"Play {card}: it scores a card{kept}.")
    last = card_name(view.piles[ends(move)[0]][-len(slide)])
    return Advice(slide, f"Slide to {last}: then {card} can be played{kept}.")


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


def _look_ahead(view: View) -> list[str]:
    """The play that is worth most, unless it is better to keep the foundations as they are.

    A play's worth is the same from anywhere along the chain, and of equals the nearest is taken.
    So hints, which are asked for one by one, never turn back for ever.
    """
    options = _plays(view)
    if not options:
        return _turn(view)
    waste, f1, f2 = (ranks(view.piles[pile]) for pile in ("w", "f1", "f2"))
    tally = _WHOLE_DECK - tally_of(f1 + f2)
    worths = [worth_of_play(play, waste, tally, DEPTH) for play in options]
    if (view.stock or view.redeals) and max(worths) < worth_at_rest(f1, f2, tally):
        return _turn(view)
    return spell(*options[worths.index(max(worths))][:2])


def worth_of_play(play: Play, waste: bytes, tally: int, depth: int) -> float:
    _, _, f1, f2 = play
    gain = relief(tally, waste[-1])
    waste, tally = waste[:-1], tally - ONE[waste[-1]]
    worth = worth_at_rest(f1, f2, tally)
    if waste and depth > 1:
        for following in plays(waste[-1], f1, f2):
            worth = max(worth, worth_of_play(following, waste, tally, depth - 1))
    return gain + worth


def worth_at_rest(f1: bytes, f2: bytes, tally: int) -> float:
    """A link, or else the cards left that the two tops would take."""
    if linked(f1, f2):
        return LINK_WORTH
    taken = {(top + step) % 13 for top in (f1[-1], f2[-1]) for step in (-1, 1)}
    return REACH_WORTH * sum(tally // ONE[rank] & 7 for rank in taken)
