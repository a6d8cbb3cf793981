"""A quick, slightly careless player of Bobby who sees only the table, for comparing positions."""

from random import Random

from ..board import Board
from ..deck import DECK
from .players import worth_at_rest, worth_of_play
from .position import ONE, plays, ranks, tally_of

DEPTH = 2
# Up to this much is added at random to the worth of each choice.
WHIM = 3


def play_out(board: Board, rng: Random) -> int:
    stock, redeals = ranks(board._stock), board.redeals
    waste, f1, f2 = (ranks(board.piles[pile]) for pile in ("w", "f1", "f2"))
    tally = tally_of(stock + waste)
    while tally:
        chosen = None
        if waste and (options := plays(waste[-1], f1, f2)):
            best = worth_at_rest(f1, f2, tally) + WHIM * rng.random() if stock or redeals else None
            for play in options:
                worth = worth_of_play(play, waste, tally, DEPTH) + WHIM * rng.random()
                if best is None or worth > best:
                    best, chosen = worth, play
        if chosen:
            _, _, f1, f2 = chosen
            waste, tally = waste[:-1], tally - ONE[waste[-1]]
        elif stock:
            stock, waste = stock[:-1], waste + stock[-1:]
        elif redeals:
            stock, waste, redeals = waste[::-1], b"", redeals - 1
        else:
            break
    return len(DECK) - len(stock) - len(waste)
