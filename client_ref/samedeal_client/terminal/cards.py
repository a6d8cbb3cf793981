"""Cards drawn in character cells, on a canvas that remembers what lies where."""

from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset
from textual.strip import Strip
from textual.widget import Widget

from samedeal_protocol.games import card_name

ACCENT = "#fde047"
FELT = Style(color="#d5ecdc", bgcolor="#14532d")
LABEL = FELT + Style(color="#9cc9aa")
KEY = FELT + Style(color=ACCENT, bold=True)
FACE = "#ffffff"
BURIED = "#d9dde0"
CHOSEN = "#fde68a"
TARGET = "#a5f3fc"

_BACK = Style(color="#ffffff", bgcolor="#1e40af", bold=True)


class Spot(NamedTuple):
    """A pile, and a buried card's place in it from the bottom."""

    pile: str
    buried: int | None = None


class Size(NamedTuple):
    width: int
    height: int


def rank_name(card: str) -> str:
    return card[0].replace("T", "10")


def ink(card: str, paper: str) -> Style:
    return Style(color="#c81020" if card[1] in "DH" else "#101010", bgcolor=paper, bold=True)


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.spots: dict[tuple[int, int], Spot] = {}
        self._cells = [[(" ", FELT)] * width for _ in range(height)]

    def write(self, x: int, y: int, text: str, style: Style, spot: Spot | None = None) -> int:
        """Write what fits, and give the column after the text."""
        for column, char in enumerate(text, x):
            if 0 <= column < self.width and 0 <= y < self.height:
                self._cells[y][column] = (char, style)
                if spot:
                    self.spots[column, y] = spot
        return x + len(text)

    def line(self, y: int) -> list[Segment]:
        runs = groupby(self._cells[y], key=lambda cell: cell[1])
        return [Segment("".join(char for char, _ in cells), style) for style, cells in runs]

    def card(self, x: int, y: int, size: Size, card: str, paper: str, spot: Spot) -> None:
        lines = [""] * size.height
        lines[0] = f" {card_name(card)}"
        if size.height > 2:
            lines[-1] = f"{card_name(card)} ".rjust(size.width)
        self._block(x, y, size, lines, ink(card, paper), spot)

    def edge(self, x: int, y: int, height: int, card: str, paper: str, spot: Spot) -> None:
        """The three columns of a card that show beside the one on top of it."""
        shadow = Style(color="#64748b", bgcolor=paper)
        lines = [rank_name(card), card_name(card)[-1], *[""] * (height - 2)]
        for row, text in enumerate(lines, y):
            rule = Style(underline=height == 2 and row > y)
            self.write(x, row, "▏", shadow + rule, spot)
            self.write(x + 1, row, text.ljust(2), ink(card, paper) + rule, spot)

    def back(
        self, x: int, y: int, size: Size, count: int | None, paper: str | None, spot: Spot
    ) -> None:
        style = _BACK + Style(color="#101010", bgcolor=paper) if paper else _BACK
        lines = ["░" * size.width] * size.height
        if count is not None:
            lines[(size.height - 1) // 2] = f" {count} ".center(size.width, "░")
        self._block(x, y, size, lines, style, spot)

    def space(self, x: int, y: int, size: Size, sign: str, paper: str | None, spot: Spot) -> None:
        inner = size.width - 2
        lines = [f"╭{'─' * inner}╮", *[f"│{' ' * inner}│"] * (size.height - 2), f"╰{'─' * inner}╯"]
        lines[(size.height - 1) // 2] = f"│{sign.center(inner)}│"
        style = FELT + Style(color=paper or "#6fae84", bold=bool(paper))
        self._block(x, y, size, lines, style, spot)

    def _block(
        self, x: int, y: int, size: Size, lines: list[str], style: Style, spot: Spot
    ) -> None:
        for row, text in enumerate(lines, y):
            self.write(x, row, text.ljust(size.width), style, spot)


class CanvasWidget(Widget):
    ALLOW_SELECT = False
    canvas = Canvas(0, 0)

    def show(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.refresh()

    def spot_at(self, on_screen: Offset) -> Spot | None:
        return self.canvas.spots.get(on_screen - self.region.offset)

    def render_line(self, y: int) -> Strip:
        return Strip(self.canvas.line(y) if y < self.canvas.height else [])
