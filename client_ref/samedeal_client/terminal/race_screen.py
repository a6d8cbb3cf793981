"""The race: the table, the clock, everyone's progress, and the player's keys and clicks."""

import time

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from samedeal_protocol.games import STOCK, Game
from samedeal_protocol.modes import Flag, has_flag
from samedeal_protocol.printable import plain

from ..display import outcome_name
from ..errors import NotFound
from ..race import Race
from . import banner
from .base import LiveScreen
from .cards import CHOSEN, TARGET, Canvas, Size, Spot, card_name, with_suits
from .gestures import DRAW, TAKE_BACK, Gesture, GestureQueue
from .page import KeyBar
from .results import ResultPage
from .rules import RulesPage
from .table import WASTE, Table, chains, pile_keys

# Moves are ignored once the connection has been down for this long: the player can't see them.
_TYPE_AHEAD_S = 2.0
_NOTICE_S = 5.0


class CanvasWidget(Widget):
    """Shows a canvas."""

    ALLOW_SELECT = False
    canvas = Canvas(0, 0)

    def render_line(self, y: int) -> Strip:
        return Strip(self.canvas.line(y) if y < self.canvas.height else [])


class RaceScreen(LiveScreen):
    ALLOW_SELECT = False

    def __init__(self, race: Race, game: Game) -> None:
        super().__init__()
        self.race = race
        self._game = game
        self._gestures = GestureQueue(race, game, self.say)
        self._piles = {key: pile for pile, key in pile_keys(game).items()}
        self._head = Static(id="head", markup=False)
        self._table = CanvasWidget()
        self._status = Static(id="status", markup=False)
        self._bar = KeyBar()
        self._drawn: object = None
        self._notice = ("", 0.0)
        self._spent = (-1, False)
        self._hint: tuple[int, str] | None = None
        self._spread = False
        self._stopping = False
        #: The first half of a pile's name, as in f3.
        self._typed = ""
        self._choosing = False
        self._selected: Gesture | None = None
        self._pressed: Gesture | None = None

    def compose(self) -> ComposeResult:
        yield from (self._head, self._table, self._status, self._bar)

    def on_mount(self) -> None:
        self.attempt(self._await_result)

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def say(self, notice: str) -> None:
        self._notice = (with_suits(plain(notice)), time.monotonic() + _NOTICE_S)
        self.redraw()

    def redraw(self) -> None:
        me, now, width = self.client.player.id, self.client.now(), self.size.width
        self._head.update(banner.head(self.race, self._game, me, now, width), layout=False)
        self._status.update(self._status_line(), layout=False)
        self._bar.offer(self._keys())
        size, board, marks = Size(*self._table.size), banner.dealt(self.race), self._marks()
        seconds = 0 if board else max(-((now - self.race.starts_at) // 1000), 1)
        if self._drawn != (drawn := (board, size, marks, self._spread, seconds)):
            self._drawn = drawn
            self._table.canvas = (
                Table(self._game, board, size, marks, spread=self._spread).canvas
                if board
                else banner.countdown(seconds, size)
            )
            self._table.refresh()

    def on_key(self, event: events.Key) -> None:
        """Every key comes through here: a binding would reach the game later, out of order."""
        key = event.key.lower()
        stopping, self._stopping = self._stopping, False
        if key == "question_mark":
            self.app.push_screen(RulesPage(self._game))
        elif key == "s":
            self._spread = not self._spread
        elif self.race.outcome:
            if key in ("escape", "q"):
                self.samedeal.go_back()
        elif not banner.dealt(self.race):
            pass
        elif stopping and key in ("y", "q", "enter"):
            self.attempt(self._stop)
        elif key == "escape" and (stopping or self._choosing or self._selected or self._typed):
            self._deselect()
        elif key in ("escape", "q"):
            self._deselect()
            self._stopping = True
        else:
            self._play_key(key)
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._gesture_at(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        pressed, spot = self._pressed, self._spot_at(event)
        dragged = pressed and event.button and (not spot or spot.pile != pressed.source)
        if dragged and pressed != DRAW and not self._selected:
            self._selected = pressed
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        pressed, self._pressed = self._pressed, None
        spot = self._spot_at(event)
        if pressed is None and self._bar.region.contains(event.screen_x, event.screen_y):
            return
        if pressed is None or spot is None:
            self._deselect()
        elif spot.pile != pressed.source:
            self._selected = None if pressed == DRAW else pressed
            self._touch(Gesture(spot.pile) if self._selected else DRAW)
        else:
            self._choosing = self._choosing or event.button == 3
            self._touch(pressed)
        self._stopping = False
        self.redraw()

    async def _await_result(self) -> None:
        try:
            result = await self.race.result()
        except NotFound:
            self.app.notify("The server has lost this race. It counts for nothing.")
            self.samedeal.go_back()
        else:
            self.samedeal.cover(self, ResultPage(self.race, result))

    async def _stop(self) -> None:
        await self._gestures.idle()
        await self.race.stop()

    def _play_key(self, key: str) -> None:
        typed = self._typed + key if key.isdigit() else "space" if key == "d" else key
        self._typed = ""
        practice = has_flag(self.race.mode, Flag.UNDO)
        if pile := self._piles.get(typed):
            self._touch(Gesture(pile))
        elif key == "f" and "f1" in self._piles:
            self._typed = key
        elif key == "m":
            self._choosing, self._selected = not (self._choosing or self._selected), None
        elif key in ("u", "h") and not practice:
            self.say("Undo and hints are for practice.")
        elif key == "u":
            self._make(TAKE_BACK)
        elif key == "h":
            self.attempt(self._ask_hint, "hint")
        elif arrow := self._arrows().get(key):
            self._make(arrow)

    def _arrows(self) -> dict[str, Gesture]:
        if not chains(self._game):
            return {}
        upper, lower = chains(self._game)
        return {
            "up": Gesture(WASTE, upper),
            "down": Gesture(WASTE, lower),
            "right": Gesture(upper, lower),
            "left": Gesture(lower, upper),
        }

    def _touch(self, tap: Gesture) -> None:
        held = self._selected
        if held and tap.source in (held.source, STOCK):
            self._deselect()
        elif held:
            self._make(Gesture(held.source, tap.source, held.down_to))
        elif self._choosing and tap != DRAW:
            self._choosing, self._selected = False, tap
        else:
            self._make(tap)

    def _make(self, gesture: Gesture) -> None:
        self._deselect()
        self._notice = ("", 0.0)
        if self.samedeal.seconds_away() < _TYPE_AHEAD_S and self._gestures.add(gesture):
            self.attempt(self._gestures.play)

    def _deselect(self) -> None:
        self._choosing, self._selected, self._typed = False, None, ""

    async def _ask_hint(self) -> None:
        await self._gestures.idle()
        seq = self.race.seq
        move = await self.race.hint()
        if self.race.seq != seq:
            return
        if move is None:
            self.say("Nothing in sight helps. Undo with u, or stop with q.")
            return
        self._hint = (seq, move)
        source, _, target = move.partition("-")
        if card := target and self.race.board.top(source):
            keys = pile_keys(self._game)
            self.say(f"Hint: {card_name(card)} from {keys[source]} to {keys[target]}.")
        else:
            self.say(f"Hint: {move}.")

    def _spot_at(self, event: events.MouseEvent) -> Spot | None:
        x, y = self._table.region.offset
        return self._table.canvas.spots.get((event.screen_x - x, event.screen_y - y))

    def _gesture_at(self, event: events.MouseEvent) -> Gesture | None:
        spot = self._spot_at(event)
        if spot is None or self.race.outcome:
            return None
        cards = self.race.board.piles.get(spot.pile, ())
        if spot.buried is None or spot.buried >= len(cards):
            return Gesture(spot.pile)
        return Gesture(spot.pile, down_to=(spot.buried, cards[spot.buried]))

    def _marks(self) -> dict[str, str]:
        if self._selected:
            ends = (move.partition("-") for move in self.race.board.legal)
            lit = {target: TARGET for source, _, target in ends if source == self._selected.source}
            return lit | {self._selected.source: CHOSEN}
        if self._hint and self._hint[0] == self.race.seq:
            source, _, target = self._hint[1].partition("-")
            return {source: CHOSEN, target: TARGET} if target else {STOCK: CHOSEN}
        return {}

    def _status_line(self) -> Text:
        notice, until = self._notice
        if not self.client.connected:
            return _urgent("The connection is lost. Reconnecting… Your moves so far are safe.")
        if self.race.outcome:
            waiting = "" if self.race.end else " Waiting for the others…"
            return Text(f"Your run is over: {outcome_name(self.race.outcome)}.{waiting}")
        if self._stopping:
            return _urgent(f"Stop here and keep your score of {self.race.board.score}? y or n")
        if self._typed:
            return Text("Which foundation? Press its number.")
        if self._choosing or self._selected:
            return Text("To which pile?" if self._selected else "Move the card of which pile?")
        if time.monotonic() < until:
            return Text(notice, "bold")
        if not banner.dealt(self.race) or self.race.seq == 0:
            if caution := banner.caution(self.race):
                return _urgent(caution)
        elif self._is_spent():
            return _urgent(
                "The stock is spent and nothing helps. Press q to stop, keeping your score."
            )
        if chains(self._game):
            return Text(
                "w plays the waste, ↑ ↓ choose where · 1 2 slide a chain, ← → one card", "dim"
            )
        return Text("Press a pile's key or click it to play its card · drag to choose where", "dim")

    def _is_spent(self) -> bool:
        if self._spent[0] != self.race.seq:
            self._spent = (self.race.seq, self._game.spent(self.race.board))
        return self._spent[1]

    def _keys(self) -> list[tuple[str, str]]:
        if self.race.outcome:
            return [("s", "spread the waste"), ("escape", "leave")]
        if self._stopping:
            return [("y", "stop"), ("n", "play on")]
        aids = [("u", "undo"), ("h", "hint")] if has_flag(self.race.mode, Flag.UNDO) else []
        moves = [("space", "draw"), ("m", "choose a move"), ("s", "spread")]
        return [*moves, *aids, ("q", "stop"), ("question_mark", "help")]


def _urgent(text: str) -> Text:
    return Text(f" {text} ", "bold #101010 on #fde047")
