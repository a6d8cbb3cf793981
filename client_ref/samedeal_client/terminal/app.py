"""The application: it follows the client's events, and puts up the screen that they call for."""

import time
from collections.abc import AsyncIterator
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import Theme

from samedeal_protocol.games import GAMES, Game
from samedeal_protocol.messages import RaceEnd, RematchOffer

from ..client import Client
from ..display import plain
from ..errors import SamedealError
from ..events import Event, Reconnected, Reconnecting
from ..race import Race
from .forms import room_code
from .home import HomePage
from .page import ACCENT, Stage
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


class SamedealApp(App[SamedealError | None]):
    """Its result is the error that ended it, if one did."""

    TITLE = "Samedeal"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, client: Client, game: Game, room: str | None = None) -> None:
        super().__init__()
        self.client = client
        self.game = game
        #: The level of the house opponent last chosen.
        self.level = "medium"
        self._room_to_join = room
        self._race: Race | None = None
        self._away_since: float | None = None
        self._offer: RematchOffer | None = None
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
            self._tell(self.client.last_result)

    def go(self, stage: Stage) -> None:
        """Put up a screen in place of all others, whose jobs end with them."""
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(stage)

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

    def cover(self, below: Stage, stage: Stage) -> None:
        """Put a screen directly over another, if that one is still up."""
        if below in self.screen_stack:
            while self.screen is not below:
                self.pop_screen()
            self.push_screen(stage)

    def next_game(self) -> None:
        games = list(GAMES.values())
        self.game = games[(games.index(self.game) + 1) % len(games)]

    def seconds_away(self) -> float:
        return time.monotonic() - self._away_since if self._away_since else 0

    def wanting_rematch(self, race: str) -> set[str]:
        """The ids of the others who have offered a rematch of this race."""
        offer = self._offer
        return (
            set(offer.players) - {self.client.player.id} if offer and offer.race == race else set()
        )

    async def _join(self, code: str) -> None:
        try:
            await self.client.join_room(room_code(code))
        except SamedealError as error:
            self.notify(plain(str(error)), severity="error", markup=False)
        else:
            if not self.client.race:
                self.go_back()

    async def _follow(self, events: AsyncIterator[Event]) -> None:
        try:
            async for event in events:
                self._take(event)
        except SamedealError as error:
            self.exit(error)

    def _take(self, event: Event) -> None:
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
                self._tell(event)
                if isinstance(self.screen, HomePage):
                    self.screen.reload()
        shown = [stage.race for stage in self.screen_stack if isinstance(stage, RaceScreen)]
        if self.client.race not in (None, *shown):
            self.bell()
            self.go_back()
        elif isinstance(self.screen, Stage) and self.screen.is_mounted:
            self.screen.redraw()

    def _tell(self, result: RaceEnd) -> None:
        said = verdict(result, self.client.player.id)
        for own in result.standings:
            if own.player.id == self.client.player.id and own.rating_change is not None:
                said += f" Rating {own.rating} ({own.rating_change:+})."
        self.notify(said, title="Your last race", markup=False, timeout=4)
