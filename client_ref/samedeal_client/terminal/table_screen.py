"""A screen with a table that is played by mouse and keys: a race, or the guided minute."""

from collections.abc import Callable, Mapping

from textual import events
from textual.geometry import Offset

from samedeal_protocol.games import Game, View

from .base import LiveScreen
from .cards import CanvasWidget, Size, Spot
from .controls import Controls
from .gestures import Gesture
from .page import KeyBar, LiveText
from .table import Table


class TableScreen(LiveScreen):
    ALLOW_SELECT = False

    def __init__(
        self, game: Game, board: Callable[[], View], make: Callable[[Gesture], None]
    ) -> None:
        super().__init__()
        self._game = game
        self._controls = Controls(game, board, make)
        self._table = CanvasWidget()
        self._status = LiveText("status")
        self._bar = KeyBar()
        self._drawn: object = None

    def draw_table(self, board: View, marks: Mapping[Spot, str], *, spread: bool = False) -> None:
        size = Size(*self._table.size)
        if self._drawn != (drawn := (board, size, marks, spread)):
            self._drawn = drawn
            self._table.show(Table(self._game, board, size, marks, spread=spread).canvas)

    def repeats(self, press: object) -> bool:
        if isinstance(press, Offset):
            return self._table.region.contains_point(press)
        return press not in ("escape", "s")

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._controls.press(self._spot_at(event))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._controls.drag(self._spot_at(event))
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if not self._bar.region.contains_point(event.screen_offset):
            self._controls.release(self._spot_at(event), choose=event.button == 3)
            self.redraw()

    def _spot_at(self, event: events.MouseEvent) -> Spot | None:
        return self._table.spot_at(event.screen_offset)
