"""The guided minute: a few moves at the real table, with no server and no clock."""

import re
from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from samedeal_protocol.games import GAMES, STOCK, Game, View, card_move
from samedeal_protocol.games.lessons import LESSONS

from .base import BaseApp
from .cards import ACCENT, CHOSEN, TARGET, Spot
from .gestures import Gesture, NoMove, moves_for
from .page import LiveText
from .table import chains, pile_keys
from .table_screen import TableScreen


def after_lesson(app: BaseApp, game: str, start: Callable[[], object]) -> Callable[[], None]:
    """A menu's action that first gives the guided minute, if the game is new to the player."""

    def action() -> None:
        if game in app.untaught:
            app.push_screen(LessonScreen(GAMES[game], start))
        else:
            start()

    return action


class LessonScreen(TableScreen):
    """`onward` is called if the player finishes or skips it, and not if they back out."""

    def __init__(self, game: Game, onward: Callable[[], object] | None = None) -> None:
        self._board = LESSONS[game.id].opening(game)
        super().__init__(game, self._board.view, self._make)
        self._onward = onward
        self._steps = LESSONS[game.id].steps
        self._done = 0
        self._words = LiveText("head")
        self._missed = False

    def compose(self) -> ComposeResult:
        yield from (self._words, self._table, self._status, self._bar)

    def redraw(self) -> None:
        if not self.is_attached:
            return
        view, moves = self._board.view(), self._asked()
        if moves:
            title = f"{self._game.name} in a minute · step {self._done + 1} of {len(self._steps)}"
            words = _clicked(self._steps[self._done].words)
            keys = f"Or press {_keys_for(self._game, view, moves)}."
            status = f"Not that move yet. Click what is lit. {keys}" if self._missed else keys
        else:
            title, words, status = "The idea to remember", self._game.lesson, ""
        self._words.show(Text.assemble((title, f"bold {ACCENT}"), "\n", words))
        self._status.show(Text(self._controls.prompt() if self._controls.half_made else status))
        onward = "skip" if moves else "play" if self._onward else "done"
        self._bar.offer([("enter", onward), ("escape", "back")])
        self.draw_table(view, self._controls.marks() or _lit(view, moves))

    def on_key(self, event: events.Key) -> None:
        if event.key == "escape" and self._controls.half_made:
            self._controls.cancel()
        elif not self._controls.key(event.key) and event.key in ("enter", "escape"):
            self._close(onward=event.key == "enter")
        self.redraw()

    def _asked(self) -> list[str]:
        return self._steps[self._done].moves.split() if self._done < len(self._steps) else []

    def _make(self, gesture: Gesture) -> None:
        try:
            moves = moves_for(self._game, self._board.view(), gesture)
        except NoMove:
            moves = []
        self._missed = moves != self._asked()
        if moves and not self._missed:
            for move in moves:
                self._board.play(move)
            self._done += 1

    def _close(self, *, onward: bool) -> None:
        if self.is_active:
            self.samedeal.untaught.discard(self._game.id)
            self.app.pop_screen()
            if onward and self._onward:
                self._onward()


def _clicked(words: str) -> str:
    return re.sub(r"\btap\b", "click", re.sub(r"\bTap\b", "Click", words))


def _lit(view: View, moves: list[str]) -> dict[Spot, str]:
    if not moves:
        return {}
    if not (move := card_move(moves[0])):
        return {Spot(STOCK): CHOSEN}
    index = len(view.piles[move.source]) - move.count * len(moves)
    return {Spot(move.source, index): CHOSEN, Spot(move.target): TARGET}


def _keys_for(game: Game, view: View, moves: list[str]) -> str:
    """The fewest keys that make a step's moves."""
    keys = pile_keys(game)
    if not (move := card_move(moves[0])):
        return keys[STOCK]
    if move.source in chains(game):
        return f"{keys[move.source]} {view.piles[move.source][-len(moves)][0].lower()}"
    if game.obvious(view, move.source) == moves:
        return keys[move.source]
    return f"m {keys[move.source]} {keys[move.target]}"
