"""What every screen may ask of the application, and what every screen has in common."""

import datetime
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import ClassVar, cast

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme
from textual.widgets import Input
from textual.worker import Worker

from samedeal_protocol.games import GAMES, Game
from samedeal_protocol.messages import SignedIn

from ..address import parse_addresses
from ..client import Client
from ..errors import Disconnected, SamedealError, Withdrawn
from ..events import Event, Reconnected, Reconnecting
from ..identities import Identity, TokenFile
from ..wording import refusal_words
from .cards import ACCENT
from .keyboard import shortcut

#: A key or a click that follows another within this time belongs to the same burst.
DOUBLE_PRESS_S = 0.4

_REDRAW_S = 0.2
_MOVING_KEYS = ("up", "down", "left", "right", "tab", "shift+tab", "pageup", "pagedown")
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


class BaseApp(App[SamedealError | None]):
    """The state that screens share, and moving between them. It knows no screen in particular.

    Its result is the error that ended it, if one did.
    """

    TITLE = "Samedeal"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, client: Client, game: Game) -> None:
        super().__init__()
        self.client = client
        self.game = game
        #: The games that the server offers and this client can play.
        self.games = list(GAMES.values())
        #: The ids of the games whose guided minute comes before their first start.
        self.untaught: set[str] = set()
        #: The level of the house opponent last chosen.
        self.level = "medium"
        #: The id of the event whose page the player comes back to.
        self.event: str | None = None
        #: When the server was last heard from, on the monotonic clock.
        self.heard_at = time.monotonic()
        #: The latest key or place clicked, the screen that was up, and when.
        self.last_press: tuple[object, object, float] = (None, None, 0.0)
        #: Where the player's token is kept, and whether the app has ended to be someone else.
        self.token_file = TokenFile(parse_addresses(client.server)[0])
        self.changed_player = False
        self._ignoring_click = False

    def on_mount(self) -> None:
        self.register_theme(_THEME)
        self.theme = _THEME.name
        self.run_worker(self._follow(self.client.events()))
        self.run_worker(self._learn_games())

    async def on_event(self, event: events.Event) -> None:
        """Every key and click passes here first, on its way from the terminal to a screen."""
        if isinstance(event, events.Key) and not event.is_forwarded:
            if not isinstance(self.focused, Input):
                event.key = shortcut(event.key, event.character)
            if event.key != "ctrl+c" and self._is_unmeant(event.key):
                return
        elif isinstance(event, events.MouseDown | events.MouseUp) and not event.is_forwarded:
            if isinstance(event, events.MouseDown):
                self._ignoring_click = self._is_unmeant(event.screen_offset)
            if self._ignoring_click:
                return
        await super().on_event(event)

    def go(self, screen: Screen[None]) -> None:
        """Put up a screen in place of all others, whose jobs end with them."""
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(screen)

    def go_back(self) -> None:
        """Go to where the player is: a run, an event, a room, or else the first screen."""
        raise NotImplementedError

    def cover(self, below: Screen[None], screen: Screen[None]) -> None:
        """Put a screen directly over another, if that one is still up."""
        if below in self.screen_stack:
            while self.screen is not below:
                self.pop_screen()
            self.push_screen(screen)

    def keep_token(self, new: SignedIn) -> None:
        self.token_file.save(Identity(new.token, new.player.id))

    def become(self, new: SignedIn | None) -> None:
        """End, as a client is one player's. `samedeal play` starts again if there is a new one."""
        if new:
            self.keep_token(new)
        else:
            self.token_file.forget()
        self.changed_player = True
        self.exit()

    def today(self) -> datetime.date:
        """The server's UTC day, by which dailies go."""
        return datetime.datetime.fromtimestamp(self.client.now() / 1000, datetime.UTC).date()

    def next_game(self, step: int = 1) -> None:
        at = self.games.index(self.game) + step if self.game in self.games else 0
        self.game = self.games[at % len(self.games)]

    def complain(self, error: SamedealError) -> None:
        self.notify(refusal_words(error), severity="error", markup=False)

    def apply(self, event: Event) -> None:
        """Bring the screen up to date with what the client has just learnt."""
        if not isinstance(event, Reconnecting):
            self.heard_at = time.monotonic()
        if isinstance(event, Reconnected):
            self.run_worker(self._learn_games())
        for screen in self.screen_stack:
            if isinstance(screen, LiveScreen):
                screen.hear(event)
        if isinstance(self.screen, LiveScreen) and self.screen.is_mounted:
            if isinstance(event, Reconnected):
                self.screen.reload()
            self.screen.redraw()

    async def _follow(self, events: AsyncIterator[Event]) -> None:
        try:
            async for event in events:
                self.apply(event)
        except SamedealError as error:
            self.exit(error)

    async def _learn_games(self) -> None:
        try:
            offered = [each.id for each in await self.client.games()]
        except SamedealError:
            return  # A server too old to list its games refuses a start of one that it lacks.
        self.games = [GAMES[game] for game in offered if game in GAMES] or self.games
        if self.game not in self.games and not self.client.race:
            self.game = self.games[0]
            if isinstance(self.screen, LiveScreen):
                self.screen.reload()

    def _is_unmeant(self, press: object) -> bool:
        """Whether this is the second half of a double press, or was aimed at the screen before."""
        before, screen, at = self.last_press
        now = time.monotonic()
        if now - at >= DOUBLE_PRESS_S or not isinstance(self.screen, LiveScreen):
            unmeant = False
        elif screen is self.screen:
            unmeant = press == before and not self.screen.repeats(press)
        else:
            unmeant = press == before or self.screen.OPENS_UNASKED
        self.last_press = (press, screen if unmeant else self.screen, now)
        return unmeant


class LiveScreen(Screen[None]):
    """A screen that is drawn from the client's state, whenever that or the clock changes."""

    #: Whether it may open while the player is still typing, and so waits for a pause.
    OPENS_UNASKED: ClassVar[bool] = False

    _starting: Worker[None] | None = None

    @property
    def samedeal(self) -> BaseApp:
        return cast(BaseApp, self.app)

    @property
    def client(self) -> Client:
        return self.samedeal.client

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_S, self.redraw)
        self.reload()
        self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        """Ask for what the screen shows and the server doesn't push. It runs after a gap too."""

    def hear(self, event: Event) -> None:
        """Take what the screen shows and the client doesn't keep."""

    def repeats(self, press: object) -> bool:
        """Whether this key or click is meant twice if it comes twice in quick succession."""
        return press in _MOVING_KEYS

    def attempt(self, job: Callable[[], Awaitable[object]], group: str = "") -> Worker[None]:
        """Do something for as long as this screen lasts, in place of any job of the same group."""

        async def run() -> None:
            try:
                await job()
            except (Withdrawn, Disconnected):
                pass  # The player called the job off, or the app is about to end and say why.
            except SamedealError as error:
                self.failed(error)
            self.redraw()

        return self.run_worker(run, group=group, exclusive=bool(group))

    def start(self, request: Callable[[], Awaitable[object]]) -> None:
        """Ask for a race or a room, once however often the key is pressed."""
        if self._starting is None or self._starting.is_finished:
            self._starting = self.attempt(request)

    def failed(self, error: SamedealError) -> None:
        self.samedeal.complain(error)
