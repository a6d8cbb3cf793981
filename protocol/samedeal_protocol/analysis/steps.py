"""Moves gathered into the steps that a person takes, each with its words."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..games import STOCK, UNDO, Board, Game, card_name
from ..games.moves import parsed
from ..messages import Step

TURNS = ("draw", "redeal")


def steps_of(game: Game, board: Board, line: Sequence[str]) -> Iterator[Step]:
    """A line from this board, with each slide and each spell of drawing as one step."""
    board, done = board.copy(), 0
    while done < len(line):
        step = _step(game, board, line[done:], draws_together=True)
        for move in step.moves:
            board.play(move)
        done += len(step.moves)
        yield step


def first_step(game: Game, board: Board, moves: Sequence[str]) -> Step:
    """The step with which these moves begin. It names no card that the board doesn't show."""
    return _step(game, board, moves, draws_together=False)


def lowered(step: Step) -> str:
    """A step's words, for the middle of a sentence."""
    return step.text[0].lower() + step.text[1:]


def _step(game: Game, board: Board, moves: Sequence[str], draws_together: bool) -> Step:
    move = moves[0]
    alike = list(takewhile(move.__eq__, moves))
    waste = "w" if "w" in board.piles else None
    if move in (*TURNS, UNDO):
        made = alike if draws_together and waste else [move]
        text = {"draw": "Draw" if waste else "Deal a row", "redeal": "Redeal", UNDO: "Undo"}[move]
        if len(made) > 1:
            text += " twice" if len(made) == 2 else f" {len(made)} times"
        return Step(moves=made, source=STOCK, target=waste, cards=0, text=text)
    carried = parsed(move)
    source, target = carried.source, carried.target
    cards, onto = board.piles[source], board.piles[target]
    if game.kinds[source] == "chain":
        text = f"Slide to {card_name(cards[-len(alike)])}"
        return Step(moves=alike, source=source, target=target, cards=len(alike), text=text)
    card = card_name(cards[-carried.count])
    if carried.count > 1:
        card = f"the run from {card}"
    if game.kinds[target] == "foundation":
        text = f"Send {card} home"
    elif onto:
        text = f"{'Play' if source == 'w' else 'Move'} {card} onto {card_name(onto[-1])}"
    else:
        text = f"Move {card} to an empty pile"
    return Step(moves=[move], source=source, target=target, cards=carried.count, text=text)
