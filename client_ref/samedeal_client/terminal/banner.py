"""What stands above the table: the clock, the facts of the deal and everyone's progress."""

from rich.style import Style
from rich.text import Text

from samedeal_protocol.games import Game, View
from samedeal_protocol.messages import Player
from samedeal_protocol.printable import plain

from ..display import clock, outcome_name, player_name, rating_text
from ..errors import NotStarted
from ..race import Race
from .cards import ACCENT, FELT, LABEL, Canvas, Size, rank_name

_HURRY_MS = 30_000
_SHOWN = 4
_MODES = {"ranked": "rated", "past_daily": "past daily"}
_DIGITS = {
    1: ("  ██  ", "████  ", "  ██  ", "  ██  ", "██████"),
    2: ("██████", "    ██", "██████", "██    ", "██████"),
    3: ("██████", "    ██", "██████", "    ██", "██████"),
}


def dealt(race: Race) -> View | None:
    try:
        return race.board
    except NotStarted:
        return None


def caution(race: Race) -> str:
    """What a player should know before the first move."""
    notes = []
    if race.header.chosen_seed and len(race.players) > 1:
        notes.append("A player chose this deal, and may know it.")
    if race.header.open_table:
        notes.append("Open table: watchers see you play.")
    return " ".join(notes)


def head(race: Race, game: Game, own_id: str, now: int, width: int) -> Text:
    """Three lines: the race, then the player's progress and that of the best of the others."""
    rivals = sorted(race.players, key=lambda p: (p.id != own_id, -race.scores[p.id]))[:_SHOWN]
    columns = 1 if len(rivals) <= 2 else 2
    bars = [_progress(race, game, p, p.id == own_id, width // columns) for p in rivals]
    lines = [Text().join(bars[start : start + columns]) for start in (0, columns)]
    return Text("\n", no_wrap=True).join([_title(race, game, now, width), *lines])


def countdown(seconds: int, size: Size) -> Canvas:
    canvas = Canvas(*size)
    top = size.height // 2 - 4
    for y, line in enumerate(_DIGITS.get(seconds, ("", "", str(seconds))), top):
        canvas.write((size.width - len(line)) // 2, y, line, FELT + Style(color=ACCENT))
    canvas.write(0, top + 6, "Everyone gets the same deal.".center(size.width), LABEL)
    return canvas


def _title(race: Race, game: Game, now: int, width: int) -> Text:
    mode = _MODES.get(race.mode) or plain(race.mode)
    left = Text.assemble((f" {game.name}", "bold"), (f" · {mode}", "dim"))
    right = Text()
    if board := dealt(race):
        if board.base:
            right.append("Base ").append(rank_name(board.base), f"bold {ACCENT}").append("   ")
        passes = {0: "Last pass", 1: "1 more pass"}.get(board.redeals)
        right.append(f"{passes or f'{board.redeals} more passes'}   ")
    if not race.end:
        left_ms = race.ends_at - max(now, race.starts_at)
        style = "bold #ffffff on #b91c1c" if left_ms <= _HURRY_MS else "bold"
        right.append(f" {clock(left_ms + 999)} ", style)
    left.truncate(max(width - len(right) - 1, 0), overflow="ellipsis", pad=True)
    return Text(" ").join([left, right])


def _progress(race: Race, game: Game, player: Player, own: bool, width: int) -> Text:
    roomy = width >= 60
    name = Text(" ") + (Text("You", "bold") if own else player_name(player))
    if rating := (race.header.ratings or {}).get(player.id):
        name.append(f" {rating_text(rating.rating, rating.provisional)}", "dim")
    name.truncate(26 if roomy else 13, overflow="ellipsis", pad=True)
    score = race.scores[player.id]
    figures = Text(f" {score:>3}/{game.cards} " if roomy else f" {score:>3} ", "bold")
    figures.append(outcome_name(race.outcomes.get(player.id, "")), "not bold dim")
    figures.truncate(21 if roomy else 13, overflow="ellipsis", pad=True)
    length = max(width - name.cell_len - figures.cell_len - 1, 0)
    filled = -(-length * score // game.cards)
    bar = ("━" * filled, ACCENT if own else "#7dd3fc"), ("━" * (length - filled), "#2f4a3a")
    return Text.assemble(name, " ", *bar, figures)
