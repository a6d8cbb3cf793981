"""The table: any game's piles, laid out from its `layout` and the kind of each pile."""

from collections.abc import Mapping, Sequence

from rich.style import Style

from samedeal_protocol.games import STOCK, Game, View, card_name

from .cards import BURIED, FACE, KEY, LABEL, Canvas, Size, Spot, ink, rank_name
from .cascade import Line, fitted, follows, run_start
from .forecast import UNKNOWN

WASTE = "w"

_EDGE = 3
_WIDEST = 110
_NAMES = {"waste": "· waste", "reserve": "· reserve", "chain": "· foundation"}
_RESERVE_WIDTH = 36
#: Below this height, a game whose foundations aren't played to gives their row to the tableau.
_TALL = 30


def pile_keys(game: Game) -> dict[str, str]:
    """What is typed for each pile. The last row has the bare digits, with 0 for the tenth."""
    keys = {pile: pile for row in game.layout for pile in row}
    return keys | {pile: pile[-1] for pile in game.layout[-1]} | {STOCK: "space"}


def chains(game: Game) -> tuple[str, ...]:
    """The piles that slide, which are fanned out on a line each."""
    return tuple(pile for pile, kind in game.kinds.items() if kind == "chain")


class Table:
    """One drawing of a board. A mark colours a card and those on top of it."""

    def __init__(
        self, game: Game, view: View, size: Size, marks: Mapping[Spot, str], *, spread: bool
    ) -> None:
        self.canvas = Canvas(*size)
        self._view = view
        self._marks = marks
        self._keys = pile_keys(game)
        self._kinds = game.kinds
        self._bottom = size.height
        sliding, columns = chains(game), len(game.layout[-1])
        if sliding:
            self._card, self._pitch = Size(7, 4), 9
            width = min(size.width, _WIDEST) - 6
        else:
            self._pitch = 10 if columns <= 7 else 8
            self._card = Size(6 if "r" in view.piles else 7, 3)
            width = min(size.width, self._pitch * columns + (2 if "r" in view.piles else 0))
        self._left = (size.width - width) // 2 + (width < size.width)
        self._right = self._left + width
        if spread and WASTE in view.piles:
            self._spread(view.piles[WASTE])
        rows = [*game.layout[:-1], *([[pile] for pile in sliding] or game.layout[-1:])]
        y = gap = int(size.height >= 24)
        if WASTE not in view.piles and size.height < _TALL:
            self._summary(rows.pop(0), y, columns)
            y += 1 + gap
        for row in rows:
            self._row(row, y)
            y += self._card.height + 1 + gap

    def _row(self, piles: Sequence[str], y: int) -> None:
        x = self._left
        for place, pile in enumerate(piles):
            kind, after = self._kinds.get(pile), piles[place + 1 :]
            room = self._pitch
            if kind == "reserve":
                room = _RESERVE_WIDTH
            elif kind in ("waste", "chain"):
                taken = _RESERVE_WIDTH if "r" in after else self._pitch * len(after)
                room = self._right - x - taken
            self._label(pile, x, y)
            if pile == STOCK:
                self._stock(x, y + 1)
            elif not self._view.piles[pile]:
                starts = kind == "foundation" and WASTE in self._view.piles
                sign = rank_name(self._view.base or "A") if starts else ""
                mark = self._marks.get(Spot(pile))
                self.canvas.space(x, y + 1, self._card, sign, mark, Spot(pile))
            elif kind == "tableau":
                self._cascade(pile, x, y + 1)
            else:
                self._fan(pile, x, y + 1, 0 if kind == "foundation" else room - bool(after))
            x += room

    def _summary(self, piles: Sequence[str], y: int, columns: int) -> None:
        """The stock and the foundations on one line."""
        view, homes = self._view, [pile for pile in piles if pile != STOCK]
        x = self.canvas.write(self._left, y, self._keys[STOCK], KEY, Spot(STOCK)) + 3
        if view.stock:
            mark = self._marks.get(Spot(STOCK))
            self.canvas.back(x, y, Size(self._card.width, 1), view.stock, mark, Spot(STOCK))
        draws = view.stock // columns
        left = {0: "No draws left", 1: "1 draw left"}.get(draws, f"{draws} draws left")
        self.canvas.write(x + (self._pitch if view.stock else 0), y, left, LABEL, Spot(STOCK))
        x = self._right - 4 * len(homes)
        self.canvas.write(x - 10, y, "Runs home", LABEL)
        for pile in homes:
            top = view.top(pile)
            self.canvas.write(
                x, y, f" {card_name(top)[-1] if top else '·'} ", ink(top, FACE) if top else LABEL
            )
            x += 4

    def _label(self, pile: str, x: int, y: int) -> None:
        kind = self._kinds.get(pile, "")
        if kind == "foundation" and WASTE not in self._view.piles:
            return
        indent = 3 if kind == "tableau" and self._view.hidden else 0
        x = self.canvas.write(x + indent, y, self._keys[pile], KEY, Spot(pile))
        count = len(self._view.piles.get(pile, ()))
        if name := _NAMES.get(kind):
            self.canvas.write(x + 1, y, f"{name} ({count})", LABEL, Spot(pile))
        elif count and kind == "foundation":
            self.canvas.write(x + 1, y, f"({count})", LABEL, Spot(pile))

    def _stock(self, x: int, y: int) -> None:
        view, mark = self._view, self._marks.get(Spot(STOCK))
        if view.stock:
            self.canvas.back(x, y, self._card, view.stock, mark, Spot(STOCK))
        else:
            sign = "↻" if "redeal" in view.legal else "0"
            self.canvas.space(x, y, self._card, sign, mark, Spot(STOCK))

    def _paper(self, pile: str, index: int, unmarked: str) -> str:
        top = len(self._view.piles[pile]) - 1
        for spot, colour in self._marks.items():
            if spot.pile == pile and index >= (top if spot.buried is None else spot.buried):
                return colour
        return unmarked

    def _top(self, pile: str, x: int, y: int, height: int) -> None:
        cards, size = self._view.piles[pile], Size(self._card.width, height)
        if cards[-1] == UNKNOWN:
            self.canvas.back(x, y, size, None, None, Spot(pile))
        else:
            paper = self._paper(pile, len(cards) - 1, FACE)
            self.canvas.card(x, y, size, cards[-1], paper, Spot(pile))

    def _fan(self, pile: str, x: int, y: int, room: int) -> None:
        """Buried cards trail to the right, and wrap to a second tier if the card is tall enough."""
        self._top(pile, x, y, self._card.height)
        buried = list(enumerate(self._view.piles[pile][:-1]))[::-1]
        fitting = (room - self._card.width) // _EDGE
        if fitting < 1:
            return
        tiers = 1 if len(buried) <= fitting else self._card.height // 2
        height = self._card.height // tiers
        corners = [
            (x + self._card.width + column * _EDGE, y + tier * height)
            for tier in range(tiers)
            for column in range(fitting)
        ]
        if len(buried) > len(corners):
            left, top = corners.pop()
            self.canvas.write(left, top + 1, f"+{len(buried) - len(corners)}", LABEL)
        for (left, top), (place, card) in zip(corners, buried, strict=False):
            if card == UNKNOWN:
                self.canvas.back(left, top, Size(_EDGE, height), None, None, Spot(pile))
            else:
                paper = self._paper(pile, place, BURIED)
                self.canvas.edge(left, top, height, card, paper, Spot(pile, place))

    def _cascade(self, pile: str, x: int, y: int) -> None:
        """Each card takes a line, until the pile is too long and cards must share lines."""
        cards, hidden = self._view.piles[pile], self._view.hidden.get(pile, 0)
        width, room = self._card.width, self._bottom - y
        roomy = hidden + len(cards) - 1 + self._card.height <= room
        if backs := hidden if roomy else min(hidden, 1):
            self.canvas.back(x, y, Size(width, backs), hidden, None, Spot(pile, 0))
            y += backs
        for line in fitted(cards[:-1], max(self._bottom - y - 1, 1)):
            self._line(pile, line, x, y)
            y += 1
        self._top(pile, x, y, max(min(self._bottom - y, self._card.height), 1))

    def _line(self, pile: str, line: Line, x: int, y: int) -> None:
        """The run on top is white. A rule parts cards, unless one continues the other's suit."""
        cards, width = self._view.piles[pile], self._card.width
        first, last = cards[line.start], cards[line.stop - 1]
        is_run = run_start(cards, line.stop - 1) <= line.start
        if UNKNOWN in (first, last):
            self.canvas.back(x, y, Size(width, 1), None, None, Spot(pile))
            return
        if line.stop - line.start == 1:
            parts = [(line.start, f" {card_name(first)}".ljust(width))]
        elif is_run:
            parts = [(line.start, f" {rank_name(first)}-{card_name(last)}".ljust(width))]
        elif line.stop - line.start == 2:
            parts = [
                (line.start, card_name(first).rjust(3)),
                (line.start + 1, card_name(last).rjust(width - 3)),
            ]
        else:
            self.canvas.write(x, y, f" +{line.stop - line.start}", LABEL, Spot(pile, line.start))
            return
        on_top = run_start(cards, len(cards) - 1)
        rule = Style(underline=not follows(cards[line.stop], last))
        for index, text in parts:
            paper = self._paper(pile, index, FACE if index >= on_top else BURIED)
            x = self.canvas.write(x, y, text, ink(cards[index], paper) + rule, Spot(pile, index))

    def _spread(self, waste: Sequence[str]) -> None:
        per_line = max((self._right - self._left) // 4, 1)
        self._bottom -= 1 + -(-len(waste) // per_line)
        title = "The waste, from its bottom card to its top" if waste else "The waste is empty"
        self.canvas.write(self._left, self._bottom, title, LABEL)
        for number, card in enumerate(card for card in waste if card != UNKNOWN):
            line, column = divmod(number, per_line)
            x, y = self._left + 4 * column, self._bottom + 1 + line
            self.canvas.write(x, y, card_name(card).rjust(3), ink(card, FACE))
