"""The table: any game's piles, laid out from its `layout` and the kind of each pile."""

from collections.abc import Mapping, Sequence

from rich.style import Style

from samedeal_protocol.games import STOCK, Game, View

from .cards import BURIED, FACE, KEY, LABEL, Canvas, Size, Spot, card_name, ink, rank_name

WASTE = "w"

_PITCH = 8
_EDGE = 3
_WIDEST = 110
_NAMES = {STOCK: "", WASTE: "· waste", "r": "· reserve"}
_RESERVE_WIDTH = 34


def pile_keys(game: Game) -> dict[str, str]:
    """What is typed for each pile. The last row has the bare digits."""
    keys = {pile: pile for row in game.layout for pile in row}
    return keys | {pile: pile[1:] for pile in game.layout[-1]} | {STOCK: "space"}


def chains(game: Game) -> tuple[str, ...]:
    """The piles that are long enough, and few enough, to be fanned out on a line each."""
    return game.layout[-1] if len(game.layout[-1]) == 2 else ()


class Table:
    """One drawing of a board. A pile's top card keeps its place, with the rest behind it."""

    def __init__(
        self, game: Game, view: View, size: Size, marks: Mapping[str, str], *, spread: bool
    ) -> None:
        self.canvas = Canvas(*size)
        self._view = view
        self._marks = marks
        self._keys = pile_keys(game)
        self._chains = chains(game)
        self._card = Size(7, 4) if self._chains else Size(6, 3)
        width = min(size.width, _WIDEST) if self._chains else min(size.width, 80)
        self._left = (size.width - width) // 2 + 4
        self._right = self._left + width - 6
        self._bottom = size.height
        if spread:
            self._spread(view.piles[WASTE])
        rows = [*game.layout[:-1], *([[pile] for pile in self._chains] or game.layout[-1:])]
        gap = int(size.height >= 24)
        for number, row in enumerate(rows):
            self._row(row, gap + number * (self._card.height + 1 + gap))

    def _row(self, piles: Sequence[str], y: int) -> None:
        x = self._left
        for pile in piles:
            room = self._card.width
            if pile == WASTE or pile in self._chains:
                room = self._right - x - (_RESERVE_WIDTH + 1 if "r" in piles else 0)
            elif pile == "r":
                room = _RESERVE_WIDTH
            self._label(pile, x, y)
            if pile == STOCK:
                self._stock(x, y + 1)
            elif not self._view.piles[pile]:
                sign = rank_name(self._view.base) if self._view.base and pile[0] == "f" else ""
                self.canvas.space(x, y + 1, self._card, sign, self._marks.get(pile), Spot(pile))
            elif pile[0] == "t":
                self._cascade(pile, x, y + 1)
            else:
                self._fan(pile, x, y + 1, room)
            x += max(room + 1, _PITCH + self._card.width - 6)

    def _label(self, pile: str, x: int, y: int) -> None:
        x = self.canvas.write(x, y, self._keys[pile], KEY, Spot(pile))
        name = "· foundation" if pile in self._chains else _NAMES.get(pile, "")
        count = len(self._view.piles.get(pile, ()))
        if name:
            self.canvas.write(x + 1, y, f"{name} ({count})", LABEL, Spot(pile))
        elif count and pile[0] == "f":
            self.canvas.write(x + 1, y, f"({count})", LABEL, Spot(pile))

    def _stock(self, x: int, y: int) -> None:
        view, mark = self._view, self._marks.get(STOCK)
        if view.stock:
            self.canvas.back(x, y, self._card, view.stock, mark, Spot(STOCK))
        else:
            sign = "↻" if "redeal" in view.legal else "0"
            self.canvas.space(x, y, self._card, sign, mark, Spot(STOCK))

    def _top(self, pile: str, x: int, y: int) -> None:
        paper = self._marks.get(pile, FACE)
        self.canvas.card(x, y, self._card, self._view.piles[pile][-1], paper, Spot(pile))

    def _fan(self, pile: str, x: int, y: int, room: int) -> None:
        """Buried cards trail to the right, and wrap to a second tier if the card is tall enough."""
        self._top(pile, x, y)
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
            self.canvas.edge(left, top, height, card, Spot(pile, place))

    def _cascade(self, pile: str, x: int, y: int) -> None:
        """Buried cards take a line each; the deepest go two to a line when the pile is long."""
        buried = list(self._view.piles[pile][:-1])
        lines = max(self._bottom - y - self._card.height, 1)
        if len(buried) > 2 * lines:
            hidden = len(buried) - 2 * (lines - 1)
            self.canvas.write(x, y, f"+{hidden}", LABEL, Spot(pile))
            buried, lines, y = buried[hidden:], lines - 1, y + 1
        while buried:
            count = 2 if len(buried) > lines else 1
            for offset, card in enumerate(buried[:count]):
                text = f" {card_name(card)}".ljust(6) if count == 1 else card_name(card).rjust(3)
                style = ink(card, BURIED) + Style(underline=True)
                self.canvas.write(x + 3 * offset, y, text, style, Spot(pile))
            buried, lines, y = buried[count:], lines - 1, y + 1
        self._top(pile, x, y)

    def _spread(self, waste: Sequence[str]) -> None:
        per_line = max((self._right - self._left) // 4, 1)
        self._bottom -= 1 + -(-len(waste) // per_line)
        title = "The waste, from its bottom card to its top" if waste else "The waste is empty"
        self.canvas.write(self._left, self._bottom, title, LABEL)
        for number, card in enumerate(waste):
            line, column = divmod(number, per_line)
            x, y = self._left + 4 * column, self._bottom + 1 + line
            self.canvas.write(x, y, card_name(card).rjust(3), ink(card, FACE))
