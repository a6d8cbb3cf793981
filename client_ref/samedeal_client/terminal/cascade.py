"""Fitting a tableau pile into the lines that the screen has for it."""

from collections.abc import Sequence
from typing import NamedTuple

_RANKS = "A23456789TJQK"


class Line(NamedTuple):
    """The cards from `start` up to `stop`: one, two side by side, or a longer span in short."""

    start: int
    stop: int


def follows(card: str, under: str) -> bool:
    """Whether a card continues a run of one suit downwards."""
    return card[1] == under[1] and card[0] + under[0] in _RANKS


def run_start(cards: Sequence[str], index: int) -> int:
    """Where the run of one suit begins that the card at `index` is part of."""
    while index and follows(cards[index], cards[index - 1]):
        index -= 1
    return index


def fitted(cards: Sequence[str], room: int) -> list[Line]:
    """At most `room` lines, if that is one or more. The deepest cards are squeezed first.

    A run of one suit shrinks to its two ends, which hides nothing. Then cards go two to a line.
    Only if that isn't enough does the first line stand for cards that can't be read.
    """
    lines = [Line(index, index + 1) for index in range(len(cards))]
    for runs in (True, False):
        at = 0
        while len(lines) > room and at + 1 < len(lines):
            first, second = lines[at : at + 2]
            if runs:
                joins = follows(cards[second.start], cards[first.stop - 1])
            else:
                joins = second.stop - first.start == 2
            if joins:
                lines[at : at + 2] = [Line(first.start, second.stop)]
            else:
                at += 1
    if len(lines) > room:
        lines = _fewest_lines(cards)
    if len(lines) > room > 0:
        over = len(lines) - room
        lines[: over + 1] = [Line(0, lines[over].stop)]
    return lines


def _fewest_lines(cards: Sequence[str]) -> list[Line]:
    """Each line takes a whole run or two cards, whichever is more."""
    lines: list[Line] = []
    stop = len(cards)
    while stop:
        start = max(min(run_start(cards, stop - 1), stop - 2), 0)
        lines.insert(0, Line(start, stop))
        stop = start
    return lines
