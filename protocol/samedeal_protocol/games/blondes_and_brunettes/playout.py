"""A quick player of Blondes and Brunettes who sees only the table, for comparing positions."""

from random import Random

from ..board import Board
from .position import places
from .rules import FOUNDATIONS, FULL, KINDS, TABLEAU


def play_out(board: Board, rng: Random) -> int:
    """Send home what can go, or else empty a pile, or else build the waste's top, or else draw."""
    base = board.base
    assert base is not None
    stock = list(places(board._stock, base))
    waste, reserve = (list(places(board.piles[pile], base)) for pile in ("w", "r"))
    tableau = [list(places(board.piles[pile], base)) for pile in TABLEAU if board.piles[pile]]
    rng.shuffle(tableau)
    # How many foundations take each kind. One that takes a base card is never lacking.
    wanted = [0] * (KINDS + 1)
    wanted[0] = wanted[FULL] = len(FOUNDATIONS)
    for pile in FOUNDATIONS:
        for top in places(board.piles[pile][-1:], base):
            wanted[top + 1] += 1
    home = sum(len(board.piles[pile]) for pile in FOUNDATIONS)
    while True:
        for source in (reserve, waste, *tableau):
            if source and wanted[source[-1]]:
                card = source.pop()
                wanted[card] -= 1
                wanted[card + 1] += 1
                home += 1
                break
        else:
            takers = {(pile[-1] - 1) % KINDS: pile for pile in tableau if pile}
            for source in tableau:
                if len(source) == 1 and source[0] in takers:
                    break
            else:
                source = waste
            if source and source[-1] in takers:
                takers[source[-1]].append(source.pop())
            elif stock:
                waste.append(stock.pop())
            else:
                return max(home, board.score)
        if not source and source is not waste and source is not reserve and (stock or waste):
            source.append((stock or waste).pop())
