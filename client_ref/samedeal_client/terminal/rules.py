"""A game's rules, and how to play it with keys and mouse."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from samedeal_protocol.games import Game

from .cards import ACCENT
from .page import Choice, Page
from .table import chains

_RACE = (
    "Most cards home wins, and then whoever got there first. The server's deals are winnable "
    "with the whole deck known."
)
_CHAIN_KEYS = (
    ("w, or ↑ ↓", "play the waste, or play it to foundation 1 or 2"),
    ("1 2", "slide a chain across, until the waste can play"),
    ("→ ←", "move one card from 1 to 2, or back"),
    ("click", "play a pile; a buried card slides the chain up to it"),
)
_PILE_KEYS = (
    ("w r 1-9", "play the waste, the reserve or a tableau pile"),
    ("f, 1-8", "bring a foundation's card back down"),
    ("click", "play a pile's card to the obvious place"),
)


class RulesPage(Page):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game

    def heading(self) -> str:
        return f"How to play {self._game.name}"

    def body(self) -> RenderableType:
        keys = Table.grid(padding=(0, 2))
        keys.add_column(style=f"bold {ACCENT}", no_wrap=True)
        for row in (
            ("space", "draw from the stock"),
            *(_CHAIN_KEYS if chains(self._game) else _PILE_KEYS),
            ("m, or drag", "choose a move: its source, then its target"),
        ):
            keys.add_row(*row)
        return Group(Text(self._game.summary), Text(), Text(_RACE), Text(), keys)

    def choices(self) -> list[Choice]:
        return [Choice("escape", "Back", self.app.pop_screen)]
