"""What stands above the table: the clock, the facts of the deal and everyone's progress."""

import textwrap

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from samedeal_protocol.games import Game, View
from samedeal_protocol.messages import Player

from ..display import clock, game_name, player_name, rating_text
from ..race import Scoreboard
from ..wording import mode_name, outcome_name
from .cards import ACCENT, FELT, LABEL, Canvas, Size, rank_name

_BESIDE_A_NAME = len("  #CODE 1500?")
_HURRY_MS = 30_000
_SHOWN = 4
_DIGITS = {
    1: ("  ██  ", "████  ", "  ██  ", "  ██  ", "██████"),
    2: ("██████", "    ██", "██████", "██    ", "██████"),
    3: ("██████", "    ██", "██████", "    ██", "██████"),
}


def title(race: Scoreboard, board: View | None, left_ms: int, width: int, note: str = "") -> Text:
    """One line: the race, the facts of its deal, and the clock."""
    number = f"round {race.header.round}" if race.header.round else None
    kind = " ".join(filter(None, [mode_name(race.mode), race.header.date, number]))
    left = Text.assemble((f" {game_name(race.game)}", "bold"), (f" · {kind}", "dim"))
    right = Text.assemble((f"{note}   " if note else "", "dim"))
    if board and board.base:
        right.append("Base ").append(rank_name(board.base), f"bold {ACCENT}").append("   ")
    if board and "w" in board.piles and board.redeals >= 0:
        passes = {0: "Last pass", 1: "1 more pass"}.get(board.redeals)
        right.append(f"{passes or f'{board.redeals} more passes'}   ")
    if not race.end:
        style = "bold #ffffff on #b91c1c" if left_ms <= _HURRY_MS else "bold"
        right.append(f" {clock(left_ms + 999)} ", style)
    left.truncate(max(width - len(right) - 1, 0), overflow="ellipsis", pad=True)
    return Text(" ").join([left, right])


def leaders(race: Scoreboard, cards: int, first: Player, label: Text, width: int) -> list[Text]:
    """Two lines: the progress of one player, under this label, and of the best of the others."""
    others = sorted(
        (p for p in race.players if p.id != first.id), key=lambda p: -race.scores[p.id]
    )[: _SHOWN - 1]
    columns = 1 if len(others) <= 1 else 2
    bars = [progress(race, cards, first, width // columns, label)]
    bars += [progress(race, cards, player, width // columns) for player in others]
    return [Text().join(bars[start : start + columns]) for start in (0, columns)]


def progress(
    race: Scoreboard, cards: int, player: Player, width: int, label: Text | None = None
) -> Text:
    """A player's bar. One with a `label` stands out, and has any text of it for a name."""
    roomy = width >= 60
    longest = max(cell_len(each.name) for each in race.players)
    room = min(max(longest + _BESIDE_A_NAME, 28), 37) if roomy else 15
    rating = (race.header.ratings or {}).get(player.id)
    rated = f" {rating_text(rating.rating, rating.provisional)}" if rating else ""
    who = label or player_name(player, room - 1 - len(rated))
    name = Text.assemble(" ", who, (rated, "not bold dim"))
    name.truncate(room, overflow="ellipsis", pad=True)
    score = race.scores[player.id]
    figures = Text(f" {score:>3}/{cards} " if roomy else f" {score:>3} ", "bold")
    figures.append(outcome_name(race.outcomes.get(player.id, "")), "not bold dim")
    figures.truncate(23 if roomy else 13, overflow="ellipsis", pad=True)
    length = max(width - name.cell_len - figures.cell_len - 1, 0)
    filled = min(-(-length * score // cards), length)
    bar = (
        ("━" * filled, ACCENT if label is not None else "#7dd3fc"),
        ("━" * (length - filled), "#2f4a3a"),
    )
    return Text.assemble(name, " ", *bar, figures)


def countdown(seconds: int, game: Game, size: Size) -> Canvas:
    canvas = Canvas(*size)
    top = size.height // 2 - 6
    for y, line in enumerate(_DIGITS.get(seconds, ("", "", str(seconds))), top):
        canvas.write((size.width - len(line)) // 2, y, line, FELT + Style(color=ACCENT))
    lines = ["Everyone gets the same deal.", "", *textwrap.wrap(game.lesson, 64)]
    for y, line in enumerate(lines, top + 6):
        canvas.write(0, y, line.center(size.width), LABEL)
    return canvas
