"""A player's profile, and lists of players that lead to theirs."""

from collections.abc import Sequence
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text

from samedeal_protocol.messages import Player, Profile

from ..naming import player_label
from ..profile_display import game_lines, record_words
from .page import Choice, Page
from .watch_list import HistoryPage


class ProfilePage(Page):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._profile: Profile | None = None

    def reload(self) -> None:
        self.attempt(self._load, "load")

    def repeats(self, press: object) -> bool:
        return press == "g" or super().repeats(press)

    def heading(self) -> str:
        return player_label(self._player)

    def body(self) -> RenderableType:
        if self._profile is None:
            return Text("Loading…")
        lines = game_lines(self._profile, self.samedeal.today())
        if record := self._profile.head_to_head:
            lines.insert(0, Text(f"You against them, in all games: {record_words(record)}"))
        return Group(*lines)

    def choices(self) -> list[Choice]:
        choices = [
            Choice("g", "Next game", self._next_game),
            Choice("y", "Races", lambda: self.app.push_screen(HistoryPage(self._player))),
        ]
        if self._player.id == self.client.player.id:
            choices.append(self.asking("f", "Players you follow", self._list_followed))
        elif self._profile:
            label = "Unfollow" if self._profile.followed else "Follow"
            choices.append(self.asking("f", label, self._follow_or_not))
        return [*choices, Choice("escape", "Back", self.samedeal.go_back)]

    async def _load(self) -> None:
        self._profile = await self.client.profile(self._player, limit=1, game=self.samedeal.game.id)
        self._player = self._profile.player

    def _next_game(self) -> None:
        self.samedeal.next_game()
        self.reload()

    async def _follow_or_not(self) -> None:
        followed = self._profile and self._profile.followed
        await (self.client.unfollow if followed else self.client.follow)(self._player)
        await self._load()

    async def _list_followed(self) -> None:
        self.app.push_screen(PlayersPage("Players you follow", await self.client.followed()))


class PlayersPage(Page):
    def __init__(self, heading: str, players: Sequence[Player]) -> None:
        super().__init__()
        self._title, self._players = heading, players

    def heading(self) -> str:
        return self._title

    def body(self) -> RenderableType:
        nobody = "Nobody yet. Open a profile from a leaderboard to follow its player."
        return Text("Open a profile." if self._players else nobody)

    def choices(self) -> list[Choice]:
        # A number of two digits is no key, so those players are picked with the cursor.
        picks = [
            Choice(str(number), player_label(each), partial(self._open, each))
            for number, each in enumerate(self._players, 1)
        ]
        return [*picks, Choice("escape", "Back", self.samedeal.go_back)]

    def _open(self, player: Player) -> None:
        self.app.switch_screen(ProfilePage(player))
