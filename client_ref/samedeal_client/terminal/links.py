"""Opening a pasted code or link in the terminal, as the browser would open it."""

from textual.app import ComposeResult

from samedeal_protocol import pasted
from samedeal_protocol.modes import Flag, has_flag

from ..errors import BadRequest
from .analysis_screen import AnalysisScreen
from .base import BaseApp
from .event_list import EventListPage, open_event
from .forms import Form, field
from .leaderboards import LeaderboardPage
from .watch_list import WatchListPage
from .watch_screen import names_a_room, names_an_event, watch_pasted


async def open_pasted(app: BaseApp, text: str) -> None:
    """A room's code joins it, an event's code shows it, and a bare id shows its race."""
    link = pasted.page_link(text)
    bare = "room" if names_a_room(text) else "event" if names_an_event(text) else "replay"
    match link.page if link else (bare, text):
        case ("event", _, *_) | ("watch", "event", _, *_):
            await open_event(app, text)
        case ("events",):
            app.go(EventListPage())
        case ("room", _, *_):
            await app.client.join_room(text, yields=True)
            app.event = None
            if not app.client.race:
                app.go_back()
            elif has_flag(app.client.race.mode, Flag.YIELDS):
                app.notify("You are in the room. Your practice goes on until its race starts.")
        case ("ghost", race, *player):
            ghost = pasted.unwrapped(player[0]) if player else None
            await app.client.race_ghost(race, ghost, wait=False)
        case ("replay", _, *_) | ("watch", _, _, *_):
            watching = await watch_pasted(app.client, text, may_play=True)
            app.go_back()
            app.push_screen(watching)
        case ("analysis", race, *player):
            app.go_back()
            app.push_screen(AnalysisScreen(race, pasted.unwrapped(player[0]) if player else None))
        case ("watch",):
            app.go(WatchListPage())
        case ("boards",):
            app.go(LeaderboardPage())
        case ("daily", *named):
            app.game = next((game for game in app.games if game.id in named), app.game)
            app.go_back()
        case ("key", *_):
            raise BadRequest("That is a player's private link. Use `samedeal token --import`.")
        case () | ("invite", *_):
            app.go_back()
        case _:
            raise BadRequest("That page opens only in a browser.")


class JoinForm(Form):
    heading = "Join a room"
    verb = "Join"

    def fields(self) -> ComposeResult:
        yield field("Code", "code", "", "a room's code, or a link to a room or a challenge")

    async def submit(self) -> None:
        await open_pasted(self.samedeal, self.value("code"))
