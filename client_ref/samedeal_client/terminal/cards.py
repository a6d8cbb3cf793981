"""Cards drawn in character cells, on a canvas that remembers what lies where."""

import re
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

ACCENT = "#fde047"
FELT = Style(color="#d5ecdc", bgcolor="#14532d")
LABEL = FELT + Style(color="#9cc9aa")
KEY = FELT + Style(color=ACCENT, bold=True)
FACE = "#ffffff"
BURIED = "#d9dde0"
CHOSEN = "#fde68a"
TARGET = "#a5f3fc"

_BACK = Style(color="#ffffff", bgcolor="#1e40af", bold=True)
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


class Spot(NamedTuple):
    """A pile, and a buried card's place in it from the bottom."""

    pile: str
    buried: int | None = None


class Size(NamedTuple):
    width: int
    height: int


def rank_name(card: str) -> str:
    return card[0].replace("T", "10")


def card_name(card: str) -> str:
    return rank_name(card) + _SUITS[card[1]]


def with_suits(sentence: str) -> str:
    """A server's sentence, with its cards written as the table shows them."""
    return re.sub(r"\b[2-9ATJQK][CDHS]\b", lambda card: card_name(card[0]), sentence)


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
        lines[-1] = f"{card_name(card)} ".rjust(size.width)
        self._block(x, y, size, lines, ink(card, paper), spot)

    def edge(self, x: int, y: int, height: int, card: str, spot: Spot) -> None:
        """The three columns of a card that show beside the one on top of it."""
        shadow = Style(color="#64748b", bgcolor=BURIED)
        lines = [rank_name(card), _SUITS[card[1]], *[""] * (height - 2)]
        for row, text in enumerate(lines, y):
            rule = Style(underline=height == 2 and row > y)
            self.write(x, row, "▏", shadow + rule, spot)
            self.write(x + 1, row, text.ljust(2), ink(card, BURIED) + rule, spot)

    def back(self, x: int, y: int, size: Size, count: int, paper: str | None, spot: Spot) -> None:
        style = _BACK + Style(color="#101010", bgcolor=paper) if paper else _BACK
        self._block(x, y, size, ["░" * size.width] * size.height, style, spot)
        self.write(x, y + (size.height - 1) // 2, str(count).center(size.width), style, spot)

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
