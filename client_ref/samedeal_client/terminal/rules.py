"""A game's rules, and how to play it with keys and mouse."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from samedeal_protocol.games import Game
from samedeal_protocol.games.lessons import LESSONS

from .cards import ACCENT
from .lesson import LessonScreen
from .page import Choice, Page
from .table import WASTE, chains, pile_keys

_RACE = "The highest score wins, and then whoever reached it first."
_CHAIN_KEYS = (
    ("w, or ↑ ↓", "play the waste, or play it to foundation 1 or 2"),
    ("1 2, a rank", "slide that chain across, up to that card: 1 7, 2 q, 1 t"),
    ("→ ←", "move one card from 1 to 2, or back"),
    ("click", "play the waste, or slide a chain up to the card clicked"),
)


def reminder(game: Game) -> str:
    """The keys in one line."""
    if chains(game):
        return "w plays the waste, ↑ ↓ choose where · 1 or 2 and a rank slides a chain"
    return "A pile's key or a click plays it · m and two piles, or a drag, chooses where"


class RulesPage(Page):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game

    def heading(self) -> str:
        return f"How to play {self._game.name}"

    def body(self) -> RenderableType:
        game, keys = self._game, Table.grid(padding=(0, 2))
        keys.add_column(style=f"bold {ACCENT}", no_wrap=True)
        for row in (
            ("space", "draw from the stock"),
            *(_CHAIN_KEYS if chains(game) else _pile_keys(game)),
            ("m, or drag", "choose a move: its source, then its target"),
        ):
            keys.add_row(*row)
        return Group(Text(game.summary), Text(_RACE), Text(game.lesson, "bold"), Text(), keys)

    def choices(self) -> list[Choice]:
        back = Choice("escape", "Back", self.app.pop_screen)
        if self.client.race or self._game.id not in LESSONS:
            return [back]
        learn = Choice(
            "l", "Learn it in a minute", lambda: self.app.push_screen(LessonScreen(self._game))
        )
        return [back, learn]


def _pile_keys(game: Game) -> list[tuple[str, str]]:
    keys = pile_keys(game)
    named = [pile for pile, kind in game.kinds.items() if kind in ("waste", "reserve")]
    rows = [
        (
            " ".join([*named, f"1…{keys[game.layout[-1][-1]]}"]),
            "play that pile to the obvious place",
        ),
        ("click", "play a card, with any that lie on it"),
    ]
    if WASTE in keys:
        rows.append(("f, a number", "bring a foundation's card back down"))
    return rows
