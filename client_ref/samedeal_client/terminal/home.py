"""The first screen."""

from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events

from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import DailyInfo, Profile
from samedeal_protocol.printable import plain

from .cards import ACCENT, FACE, card_name, ink
from .forms import JoinForm, NameForm, RoomForm
from .leaderboards import LeaderboardPage
from .page import Choice, Page
from .rules import RulesPage
from .waiting import HousePage, QueuePage

_REFRESH_S = 60


class HomePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._profile: Profile | None = None
        self._dailies: dict[str, DailyInfo] = {}

    def on_mount(self) -> None:
        self.reload()
        self.set_interval(_REFRESH_S, self.reload)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("left", "right", "tab"):
            self.samedeal.next_game()
            self.redraw()

    def on_click(self, click: events.Click) -> None:
        if game := click.style.meta.get("game"):
            self.samedeal.game = GAMES[game]
            self.redraw()

    def heading(self) -> str:
        return "Samedeal"

    def body(self) -> RenderableType:
        aces = (Text(f" {card_name(ace)} ", ink(ace, FACE)) for ace in ("AS", "AH", "AC", "AD"))
        games = [Text(f" {game.name} ", "dim") for game in GAMES.values()]
        for tab, game in zip(games, GAMES.values(), strict=True):
            if game is self.samedeal.game:
                tab.style = f"bold #101010 on {ACCENT}"
            tab.apply_meta({"game": game.id})
        return Group(
            Text(" ").join([*aces, Text(" Solitaire as a race, on the same deal.")]),
            Text(),
            Text("  ").join(games),
        )

    def choices(self) -> list[Choice]:
        app, game = self.samedeal, self.samedeal.game
        practice = partial(self.start, partial(self.client.practice, game.id))
        return [
            Choice("r", "Race now", lambda: app.go(QueuePage()), self._rating_note()),
            Choice("f", "Race friends", lambda: app.go(RoomForm()), "open a room, share its code"),
            Choice("j", "Join a room", lambda: app.go(JoinForm())),
            Choice("d", "Today's daily", self._daily, self._daily_note()),
            Choice("h", "Race the house", lambda: app.go(HousePage()), "easy, medium or hard"),
            Choice("p", "Practice", practice, "with undo and hints"),
            Choice("l", "Leaderboards", lambda: app.go(LeaderboardPage())),
            Choice("g", "Change the game", app.next_game, "or ← →"),
            Choice("question_mark", "How to play", lambda: app.push_screen(RulesPage(game))),
            Choice("n", "Your name", lambda: app.go(NameForm()), plain(self.client.player.name)),
            Choice("q", "Quit", app.exit),
        ]

    def reload(self) -> None:
        self.attempt(self._load, "load")

    async def _load(self) -> None:
        self._profile = await self.client.profile(limit=1)
        for game in GAMES:
            self._dailies[game] = await self.client.daily_info(game)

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
        hours, minutes = divmod(max(daily.closes_at - self.client.now(), 0) // 60_000, 60)
        left = f"{hours} h {minutes} min" if hours else f"{minutes} min"
        streak = f" · streak {daily.streak}" if daily.streak else ""
        if daily.own:
            return f"rank {daily.own.rank} of {daily.total}{streak} · next in {left}"
        return f"one attempt{streak} · {left} left"

    def _daily(self) -> None:
        game = self.samedeal.game.id
        daily = self._dailies.get(game)
        if daily and daily.own and self.client.now() < daily.closes_at:
            self.samedeal.go(LeaderboardPage("daily"))
        else:
            self.start(partial(self.client.daily, game))
