"""The applications: they follow the client's events, and put up the screen that these call for."""

from samedeal_protocol import pasted
from samedeal_protocol.games import GAMES, Game
from samedeal_protocol.messages import LeftRoom, RaceEnd, RematchOffer, Watching
from samedeal_protocol.modes import Flag, has_flag

from ..client import Client
from ..errors import SamedealError
from ..events import Event
from ..race import Race
from ..wording import result_notes, verdict
from .base import BaseApp
from .event_page import EventPage
from .home import HomePage
from .links import open_pasted
from .race_screen import RaceScreen
from .rematch import offered_by
from .results import ResultPage
from .room import RoomPage
from .watch_list import WatchListPage
from .watch_screen import watch_pasted


class SamedealApp(BaseApp):
    """`samedeal play`. `link` is a room's code or any link, to be opened first."""

    def __init__(self, client: Client, game: Game, link: str | None = None) -> None:
        super().__init__(client, game)
        self._link = link
        #: The races whose result the player has been shown.
        self._announced: set[str] = set()

    def on_ready(self) -> None:
        self.go_back()
        race = self.client.race
        busy = race and not has_flag(race.mode, Flag.YIELDS)
        if isinstance(self.screen, RaceScreen):
            unopened = " Open your link once it is over." if self._link and busy else ""
            self.call_after_refresh(
                self.screen.say, f"Your run has resumed where you left it.{unopened}"
            )
        if self._link and not busy:
            self.run_worker(self._open(self._link))
        if self.client.last_result:
            self._announce(self.client.last_result)

    def go_back(self) -> None:
        race = self.client.race
        if race and race.game not in GAMES:
            self.exit(SamedealError(f"Your race is of {race.game}, which needs a newer Samedeal."))
        elif race:
            self.game, self.event = GAMES[race.game], race.header.event
            self.go(RaceScreen(race, self.game))
        elif self.event:
            self.go(EventPage(self.event))
        else:
            self.go(RoomPage() if self.client.room else HomePage())

    def apply(self, event: Event) -> None:
        if isinstance(event, Watching):
            self._announced.add(event.race)
        elif isinstance(event, LeftRoom) and event.reason == "removed":
            self.notify("The host has removed you from the room.", timeout=8)
            if not self._shown():
                self.go_back()
        elif isinstance(event, RematchOffer) and not self.client.room:
            names = offered_by(self.client)
            if names and not isinstance(self.screen, HomePage | ResultPage):
                self.notify(f"{names} offers a rematch. Answer on the home page.", markup=False)
        elif isinstance(event, RaceEnd):
            self._announce(event)
            if isinstance(self.screen, HomePage):
                self.screen.reload()
        if len(self.screen_stack) > 1 and self.client.race not in (None, *self._shown()):
            self.bell()
            self.go_back()
        super().apply(event)

    async def _open(self, link: str) -> None:
        try:
            await open_pasted(self, link)
        except SamedealError as error:
            self.complain(error)

    def _shown(self) -> list[Race]:
        return [screen.race for screen in self.screen_stack if isinstance(screen, RaceScreen)]

    def _announce(self, result: RaceEnd) -> None:
        """Tell a result of the player's own, once, unless a screen is about to."""
        own_id = self.client.player.id
        own = next((each for each in result.standings if each.player.id == own_id), None)
        told = result.race in self._announced or result.race in [race.id for race in self._shown()]
        self._announced.add(result.race)
        if own is None or told or has_flag(result.mode, Flag.YIELDS):
            return
        said = [verdict(result, own_id), *result_notes(result, own_id)]
        if own.rating_change is not None:
            said.append(f"Rating {own.rating} ({own.rating_change:+}).")
        self.notify(" ".join(said), title="Your last race", markup=False, timeout=8)


class WatchApp(BaseApp):
    """`samedeal watch`: the watcher's screens alone, for a client that is no player."""

    def __init__(self, client: Client, game: Game, link: str | None = None) -> None:
        super().__init__(client, game)
        self._link = link

    def on_ready(self) -> None:
        self.go(WatchListPage(may_play=False))
        page = pasted.page_link(self._link or "")
        if self._link and (page is None or (len(page.page) > 1 and not page.after("invite"))):
            self.run_worker(self._open(self._link))

    def go_back(self) -> None:
        self.exit()

    async def _open(self, link: str) -> None:
        try:
            self.push_screen(await watch_pasted(self.client, link, may_play=False))
        except SamedealError as error:
            self.exit(error)
