"""What every screen may ask of the application, and what every screen has in common."""

import time
from collections.abc import Awaitable, Callable
from typing import cast

from textual.app import App
from textual.screen import Screen
from textual.worker import Worker

from samedeal_protocol.games import GAMES, Game
from samedeal_protocol.messages import RematchOffer
from samedeal_protocol.printable import plain

from ..client import Client
from ..errors import Disconnected, SamedealError, Withdrawn

_REDRAW_S = 0.2


class BaseApp(App[SamedealError | None]):
    """The state that screens share, and moving between them. It knows no screen in particular."""

    def __init__(self, client: Client, game: Game) -> None:
        super().__init__()
        self.client = client
        self.game = game
        #: The level of the house opponent last chosen.
        self.level = "medium"
        self._away_since: float | None = None
        self._offer: RematchOffer | None = None

    def go(self, screen: Screen[None]) -> None:
        """Put up a screen in place of all others, whose jobs end with them."""
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(screen)

    def go_back(self) -> None:
        """Go to where the player is: a run, a room, or else home."""
        raise NotImplementedError

    def cover(self, below: Screen[None], screen: Screen[None]) -> None:
        """Put a screen directly over another, if that one is still up."""
        if below in self.screen_stack:
            while self.screen is not below:
                self.pop_screen()
            self.push_screen(screen)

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


class LiveScreen(Screen[None]):
    """A screen that is drawn from the client's state, whenever that or the clock changes."""

    @property
    def samedeal(self) -> BaseApp:
        return cast(BaseApp, self.app)

    @property
    def client(self) -> Client:
        return self.samedeal.client

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_S, self.redraw)
        self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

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

    def failed(self, error: SamedealError) -> None:
        self.app.notify(plain(str(error)), severity="error", markup=False)
