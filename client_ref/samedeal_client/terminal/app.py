"""The application: it follows the client's events, and puts up the screen that they call for."""

import time
from collections.abc import AsyncIterator
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.theme import Theme

from samedeal_protocol.games import GAMES, Game
from samedeal_protocol.messages import RaceEnd, RematchOffer
from samedeal_protocol.printable import plain

from ..client import Client
from ..errors import SamedealError
from ..events import Event, Reconnected, Reconnecting
from ..race import Race
from .base import BaseApp, LiveScreen
from .cards import ACCENT
from .home import HomePage
from .race_screen import RaceScreen
from .results import verdict
from .waiting import RoomPage

_THEME = Theme(
    name="felt",
    primary="#1a6439",
    accent=ACCENT,
    foreground="#ecfdf3",
    background="#14532d",
    surface="#0b2416",
    panel="#0b2416",
    error="#f87171",
    dark=True,
)


class SamedealApp(BaseApp):
    """Its result is the error that ended it, if one did."""

    TITLE = "Samedeal"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, client: Client, game: Game, room: str | None = None) -> None:
        super().__init__(client, game)
        self._room_to_join = room
        self._race: Race | None = None
        self._left_early: set[str] = set()

    def on_mount(self) -> None:
        self.register_theme(_THEME)
        self.theme = _THEME.name
        self.run_worker(self._follow(self.client.events()))
        self.go_back()
        if isinstance(self.screen, RaceScreen):
            self.call_after_refresh(self.screen.say, "Your run has resumed where you left it.")
        elif self._room_to_join:
            self.run_worker(self._join(self._room_to_join))
        elif self.client.last_result:
            self._announce(self.client.last_result)

    def go_back(self) -> None:
        """Go to where the player is: a run, a room, or else home."""
        race = self.client.race
        if self._race and not self._race.end:
            self._left_early.add(self._race.id)
        if race and race.game not in GAMES:
            self.exit(SamedealError(f"Your race is of {race.game}, which needs a newer Samedeal."))
        elif race:
            self._race, self.game = race, GAMES[race.game]
            self.go(RaceScreen(race, self.game))
        else:
            self.go(RoomPage() if self.client.room else HomePage())

    async def _join(self, code: str) -> None:
        try:
            await self.client.join_room(code)
        except SamedealError as error:
            self.notify(plain(str(error)), severity="error", markup=False)
        else:
            if not self.client.race:
                self.go_back()

    async def _follow(self, events: AsyncIterator[Event]) -> None:
        try:
            async for event in events:
                self._apply(event)
        except SamedealError as error:
            self.exit(error)

    def _apply(self, event: Event) -> None:
        match event:
            case Reconnecting():
                self._away_since = time.monotonic()
            case Reconnected():
                self._away_since = None
                if isinstance(self.screen, RaceScreen):
                    self.screen.say("Connected again: your run has resumed.")
            case RematchOffer():
                self._offer = event
            case RaceEnd() if event.race in self._left_early:
                self._left_early.remove(event.race)
                self._announce(event)
                if isinstance(self.screen, HomePage):
                    self.screen.reload()
        shown = [screen.race for screen in self.screen_stack if isinstance(screen, RaceScreen)]
        if self.client.race not in (None, *shown):
            self.bell()
            self.go_back()
        elif isinstance(self.screen, LiveScreen) and self.screen.is_mounted:
            self.screen.redraw()

    def _announce(self, result: RaceEnd) -> None:
        said = verdict(result, self.client.player.id)
        for own in result.standings:
            if own.player.id == self.client.player.id and own.rating_change is not None:
                said += f" Rating {own.rating} ({own.rating_change:+})."
        self.notify(said, title="Your last race", markup=False, timeout=4)
