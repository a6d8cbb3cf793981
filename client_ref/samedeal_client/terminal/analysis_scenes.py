"""An analysis as positions to look at, each with its marked cards and its words."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from samedeal_protocol.analysis.steps import first_step
from samedeal_protocol.games import STOCK, UNDO, Game, Run, View, get_game
from samedeal_protocol.messages import Analysis, Record, Step
from samedeal_protocol.printable import plain

from ..wording import counted
from .cards import CHOSEN, Spot
from .table import pile_keys

PLAYED = "#fca5a5"


class Scene(NamedTuple):
    view: View
    marks: dict[Spot, str]
    #: A line that names each marked step, and a sentence.
    key: Text
    text: str
    #: As `practice_from` takes them.
    seq: int
    line_moves: int | None = None


def topics_of(analysis: Analysis, record: Record) -> dict[str, list[Scene]]:
    """The scenes of each topic that has some, by its name."""
    game = get_game(record.game)
    moves = next(run.moves for run in record.runs if run.player.id == analysis.player)

    def choice(seq: int, text: str, played: Step | None, other: Step | None, label: str) -> Scene:
        view = Run(game, record.seed, moves[:seq]).view()
        steps = [("Played", played, PLAYED), (label, other, CHOSEN)]
        marks: dict[Spot, str] = {}
        key = Text(f"Move {seq + 1}" if played else "The end", "bold")
        for name, step, colour in steps:
            if step:
                marks |= _marks(view, step, colour)
                key.append("  ").append(f" {name}: {_way(game, step)} ", f"#101010 on {colour}")
        return Scene(view, marks, key, plain(text), seq)

    def winning_line(seq: int) -> Iterator[Scene]:
        run = Run(game, record.seed, moves[:seq])
        start = f"after move {seq}" if seq else "from the deal"
        text = f"One way to win {start}. It was found with every card known."
        for step in analysis.steps:
            view = run.view()
            key = Text(f" {plain(step.text)} ", f"bold #101010 on {CHOSEN}")
            yield Scene(view, _marks(view, step, CHOSEN), key, text, seq, run.seq - seq)
            for move in step.moves:
                run.play(move)

    def replay() -> Iterator[Scene]:
        run = Run(game, record.seed)
        for seq, move in enumerate(moves):
            key = Text(f"After {counted(seq, 'move')}, with a score of {run.score}", "bold")
            view, step = run.view(), first_step(game, run.board, [move])
            marks = {} if move == UNDO else _marks(view, step, PLAYED)
            yield Scene(view, marks, key, f"Next: {step.text}", seq)
            if move == UNDO:
                run.undo()
            else:
                run.play(move)
        yield Scene(
            run.view(), {}, Text(f"The end, with a score of {run.score}", "bold"), "", run.seq
        )

    point, seq = analysis.turning_point, analysis.winnable_until
    parting = analysis.opponent.parting if analysis.opponent else None
    topics = {
        "Turning point": [choice(point.seq, point.text, point.played, point.better, "Wins")]
        if point
        else [],
        "Better moves": [
            choice(each.seq, each.text, each.played, each.better, "Better")
            for each in analysis.moments
        ],
        "Opponent": [
            choice(parting.seq, parting.text, parting.played, parting.opponent_played, "Opponent")
        ]
        if parting
        else [],
        "Winning line": [] if seq is None else list(winning_line(seq)),
        "Replay": list(replay()),
    }
    return {name: scenes for name, scenes in topics.items() if scenes}


def _marks(view: View, step: Step, colour: str) -> dict[Spot, str]:
    if step.source == STOCK:
        return {Spot(STOCK): colour}
    marks = {Spot(step.source, len(view.piles[step.source]) - step.cards): colour}
    return marks | ({Spot(step.target): colour} if step.target else {})


def _way(game: Game, step: Step) -> str:
    """A step in a few characters, with the piles named as the table labels them."""
    if step.source == STOCK or game.kinds[step.source] == "chain":
        return plain(step.text[:1].lower() + step.text[1:])
    labels = pile_keys(game)
    return plain(" → ".join(labels.get(pile, pile) for pile in (step.source, step.target or "")))
