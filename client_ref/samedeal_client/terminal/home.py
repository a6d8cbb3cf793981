"""The first screen."""

import asyncio
import datetime
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events

from samedeal_protocol.games import GAMES, Game, card_name
from samedeal_protocol.messages import DailyInfo, Profile
from samedeal_protocol.printable import plain

from ..display import game_name
from ..naming import player_label
from .account import AccountPage
from .cards import ACCENT, FACE, ink
from .event_list import EventListPage
from .forms import RoomForm
from .leaderboards import LeaderboardPage
from .lesson import after_lesson
from .links import JoinForm
from .page import Choice, Page
from .past_dailies import PastDailiesPage
from .profile import ProfilePage
from .rematch import RematchChoices
from .rules import RulesPage
from .waiting import HousePage, QueuePage
from .watch_list import HistoryPage, WatchListPage

_REFRESH_S = 5


class HomePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._rematch = RematchChoices(self)
        self._profile: Profile | None = None
        #: How many people wait for a rated race, in each game where any do.
        self._waiting: dict[str, int] = {}
        self._dailies: dict[str, DailyInfo] = {}

    def repeats(self, press: object) -> bool:
        return press == "g" or super().repeats(press)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("left", "right", "tab", "g"):
            self.samedeal.next_game(-1 if event.key == "left" else 1)
            self.reload()
            self.redraw()

    def on_click(self, click: events.Click) -> None:
        if game := click.style.meta.get("game"):
            self.samedeal.game = GAMES[game]
            self.reload()
            self.redraw()

    def heading(self) -> str:
        return "Samedeal"

    def body(self) -> RenderableType:
        aces = (Text(f" {card_name(ace)} ", ink(ace, FACE)) for ace in ("AS", "AH", "AC", "AD"))
        chosen, games = self.samedeal.game, self.samedeal.games
        families = {game.family: game for game in reversed(games)}
        order = dict.fromkeys(game.family for game in games)
        relatives = [game for game in games if game.family == chosen.family and game.variant]
        return Group(
            Text(" ").join([*aces, Text(" Solitaire as a race, on the same deal.")]),
            Text(self._waiting_note(), "dim", no_wrap=True, overflow="ellipsis"),
            _tabs([(name, families[name], name == chosen.family) for name in order], "←", "→"),
            _tabs([(str(game.variant), game, game is chosen) for game in relatives], " ", " "),
        )

    def choices(self) -> list[Choice]:
        app, game = self.samedeal, self.samedeal.game
        practice = partial(self.start, partial(self.client.practice, game.id))
        taught = partial(after_lesson, app, game.id)
        return [
            *self._rematch.of(None),
            Choice("r", "Race now", taught(lambda: app.go(QueuePage())), self._rating_note()),
            Choice(
                "f",
                "Race friends",
                taught(lambda: app.push_screen(RoomForm())),
                "open a room, share its code",
            ),
            Choice(
                "j",
                "Join a room",
                lambda: app.push_screen(JoinForm()),
                "by its code, or open any link",
            ),
            Choice(
                "v", "Events", lambda: app.go(EventListPage()), "club nights, arenas, best of three"
            ),
            Choice("d", "Today's daily", taught(self._daily), self._daily_note()),
            Choice("e", "Earlier dailies", lambda: app.go(PastDailiesPage()), "unranked"),
            Choice(
                "h", "Race the house", taught(lambda: app.go(HousePage())), "easy, medium or hard"
            ),
            Choice("p", "Practice", taught(practice), "with undo and hints"),
            Choice("w", "Watch", lambda: app.go(WatchListPage()), "a public race, or a room"),
            Choice("y", "Your races", lambda: app.go(HistoryPage()), "see them, race their ghosts"),
            Choice("o", "Your profile", lambda: app.go(ProfilePage(self.client.player))),
            Choice("l", "Leaderboards", lambda: app.go(LeaderboardPage())),
            Choice("question_mark", "How to play", lambda: app.push_screen(RulesPage(game))),
            Choice(
                "n",
                "Name and account",
                lambda: app.push_screen(AccountPage()),
                self._account_note(),
            ),
            Choice("q", "Quit", app.exit),
        ]

    def reload(self) -> None:
        self.attempt(self._load, "load")

    async def _load(self) -> None:
        self._profile = await self.client.profile(limit=1)
        queues = await self.client.queues()
        self._waiting = {each.game: each.people for each in queues if each.people}
        game = self.samedeal.game.id
        self._dailies[game] = await self.client.daily_info(game)
        await asyncio.sleep(_REFRESH_S)
        self.reload()

    def _waiting_note(self) -> str:
        places = [f"{count} for {game_name(game)}" for game, count in self._waiting.items()]
        return f"Waiting to race: {' · '.join(places)}" if places else ""

    def _account_note(self) -> str:
        player = self.client.player
        if player.handle:
            return player_label(player)
        has_results = self._profile and self._profile.total
        return f"{plain(player.name)} · {'claim your player' if has_results else 'sign in'}"

    def _rating_note(self) -> str:
        for rating in self._profile.ratings if self._profile else ():
            if rating.game == self.samedeal.game.id:
                return f"your rating is {rating.rating}" + (
                    ", provisional" if rating.provisional else ""
                )
        return "rated"

    def _daily_note(self) -> str:
        daily = self._dailies.get(self.samedeal.game.id)
        if daily is None:
            return ""
        next_at = datetime.datetime.fromtimestamp(daily.closes_at / 1000)
        streak = f" · streak {daily.streak}" if daily.streak else ""
        if daily.struck:
            return f"your result was struck · next at {next_at:%H:%M}"
        if daily.own:
            return f"rank {daily.own.rank} of {daily.total}{streak} · next at {next_at:%H:%M}"
        if daily.streak and daily.streak_ends_at and daily.streak_ends_at <= daily.closes_at:
            ends_at = datetime.datetime.fromtimestamp(daily.streak_ends_at / 1000)
            return f"play by {ends_at:%H:%M} to keep a streak of {daily.streak}"
        return f"one attempt{streak} · until {next_at:%H:%M}"

    def _daily(self) -> None:
        game = self.samedeal.game.id
        daily = self._dailies.get(game)
        if daily and (daily.own or daily.struck) and self.client.now() < daily.closes_at:
            self.samedeal.go(LeaderboardPage("daily"))
        else:
            self.start(partial(self.client.daily, game))


def _tabs(tabs: list[tuple[str, Game, bool]], before: str, after: str) -> Text:
    """Each tab is a name, the game that a click on it chooses, and whether it is the chosen one."""
    line = Text.assemble((before, f"bold {ACCENT}"), " ")
    for name, game, chosen in tabs:
        tab = Text(f" {name} ", f"bold #101010 on {ACCENT}" if chosen else "dim")
        tab.apply_meta({"game": game.id})
        line.append_text(tab).append(" ")
    return line.append(after, f"bold {ACCENT}")
