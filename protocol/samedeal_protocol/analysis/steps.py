"""Moves gathered into the steps that a person takes, each with its words."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..games import STOCK, UNDO, Board, CardMove, Game, card_move, card_name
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


def told(game: Game, board: Board, moves: Sequence[str]) -> str:
    """A move, or a slide and the move after it, in words for the middle of a sentence."""
    steps = [step.text for step in steps_of(game, board, moves)]
    # However a chain went to and fro, its last slide says where it ended up.
    return " and ".join(text[0].lower() + text[1:] for text in steps[-2:])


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
    if game.kinds[source] == "chain":
        text = f"Slide to {card_name(board.piles[source][-len(alike)])}"
        return Step(moves=alike, source=source, target=target, cards=len(alike), text=text)
    return Step(
        moves=[move],
        source=source,
        target=target,
        cards=carried.count,
        text=_instruction(game, board, carried),
    )


def _instruction(game: Game, board: Board, move: CardMove) -> str:
    """A move in words. Where another legal move has the same cards, it names the piles too."""

    def moved(one: CardMove) -> str:
        return board.piles[one.source][-one.count]

    onto, kind = board.piles[move.target][-1:], game.kinds[move.target]
    twins = [
        other
        for other in map(card_move, board.legal())
        if other and moved(other) == moved(move) and game.kinds[other.target] == kind
        if kind == "foundation" or board.piles[other.target][-1:] == onto
    ]
    card = ("the run from " if move.count > 1 else "") + card_name(moved(move))
    if any(other.source != move.source for other in twins):
        card += f" ({_place(game, move.source)})"
    if kind == "foundation":
        return f"Send {card} home"
    place = (
        card_name(onto[0]) if onto else f"an empty {'foundation' if kind == 'chain' else 'pile'}"
    )
    if any(other.target != move.target for other in twins):
        place += f" ({_place(game, move.target)})"
    return f"{'Play' if move.source == 'w' else 'Move'} {card} onto {place}"


def _place(game: Game, pile: str) -> str:
    """A pile as a player would name it, counting from the left."""
    kind = game.kinds[pile]
    word = {"tableau": "column", "chain": "foundation"}.get(kind, kind)
    return f"{word} {pile[1:]}".strip()
