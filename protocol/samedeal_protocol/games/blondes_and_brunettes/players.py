"""House players and hints for Blondes and Brunettes."""

from random import Random

from ..view import View


def plan(view: View, level: str, rng: Random) -> list[str]:
    move = hint(view)
    return [move] if move else []


def hint(view: View) -> str | None:
    moves = [move for move in view.legal if move[0] != "f" and ("-f" in move or move[0] == "w")]
    return moves[0] if moves else "draw" if view.stock else None
