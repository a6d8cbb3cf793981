"""Finding something to watch: the public races under way, and a player's own past races."""

import datetime
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from samedeal_protocol.messages import ListedRace, PastRace, Player, Profile, Races

from ..display import game_name
from ..naming import player_label
from ..wording import counted, mode_name
from .forms import Form, field
from .page import Choice, Page
from .watch_screen import WatchScreen, watch_pasted

_ROWS = 9
_REFRESH_S = 3


class WatchListPage(Page):
    def __init__(self, *, may_play: bool = True) -> None:
        super().__init__()
        self._may_play = may_play
        self._listed: Races | None = None
        #: The race behind each key, which keeps its key for as long as it is listed.
        self._keys: dict[str, str] = {}

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_S, self.reload)

    def reload(self) -> None:
        if self.is_current:
            self.attempt(self._load, "load")

    def heading(self) -> str:
        return "Watch"

    def body(self) -> RenderableType:
        if self._listed is None:
            return Text("Loading…")
        total = self._listed.total
        return Text(
            f"Under way: {counted(total, 'public race')}."
            if total
            else "No public race is under way."
        )

    def choices(self) -> list[Choice]:
        races = {race.race: race for race in self._listed.races} if self._listed else {}
        form = partial(WatchForm, may_play=self._may_play)
        return [
            *(self._choice(key, races[race]) for key, race in sorted(self._keys.items())),
            Choice(
                "c", "A room or a race", lambda: self.app.push_screen(form()), "by code or link"
            ),
            Choice("escape", "Back" if self._may_play else "Quit", self.samedeal.go_back),
        ]

    async def _load(self) -> None:
        self._listed = await self.client.list_races(limit=_ROWS)
        listed = [race.race for race in self._listed.races]
        self._keys = {key: race for key, race in self._keys.items() if race in listed}
        free = [key for key in "123456789" if key not in self._keys]
        new = [race for race in listed if race not in self._keys.values()]
        self._keys |= zip(free, new, strict=False)

    def _choice(self, key: str, race: ListedRace) -> Choice:
        scores = (f"{player_label(p, 15)} {race.scores.get(p.id, 0)}" for p in race.players)
        watch = partial(self.start, partial(self._watch, race.race))
        return Choice(key, game_name(race.game), watch, " · ".join(scores))

    async def _watch(self, race: str) -> None:
        self.app.push_screen(WatchScreen(await self.client.watch(race), may_play=self._may_play))


class WatchForm(Form):
    heading = "Watch a room or a race"
    verb = "Watch"

    def __init__(self, *, may_play: bool) -> None:
        super().__init__()
        self._may_play = may_play

    def fields(self) -> ComposeResult:
        yield field("Code", "code", "", "a room's code, a race's id, or a link")

    async def submit(self) -> None:
        watching = await watch_pasted(self.client, self.value("code"), may_play=self._may_play)
        self.app.switch_screen(watching)


class HistoryPage(Page):
    def __init__(self, player: Player | None = None) -> None:
        super().__init__()
        self._player = player
        self._profile: Profile | None = None
        self._offset = 0

    def reload(self) -> None:
        self.attempt(self._load, "load")

    def heading(self) -> str:
        return f"Races of {player_label(self._player)}" if self._player else "Your races"

    def body(self) -> RenderableType:
        if self._profile is None:
            return Text("Loading…")
        if not self._profile.total:
            return Text("No finished race yet.")
        return Text("Open one to see its boards, or to race a ghost on its deal.")

    def choices(self) -> list[Choice]:
        races, total = (self._profile.races, self._profile.total) if self._profile else ([], 0)
        choices = [self._choice(str(key), race) for key, race in enumerate(races, 1)]
        if self._offset + _ROWS < total:
            choices.append(Choice("n", "Older races", partial(self._turn, _ROWS)))
        if self._offset:
            choices.append(Choice("p", "Newer races", partial(self._turn, -_ROWS)))
        return [*choices, Choice("escape", "Back", self.samedeal.go_back)]

    async def _load(self) -> None:
        self._profile = await self.client.profile(self._player, offset=self._offset, limit=_ROWS)

    def _turn(self, rows: int) -> None:
        self._offset += rows
        self.reload()

    def _choice(self, key: str, race: PastRace) -> Choice:
        day = datetime.datetime.fromtimestamp(race.ended_at / 1000)
        against = f"v {player_label(race.opponent, 14)}" if race.opponent else mode_name(race.mode)
        place = f" · {race.place} of {race.players}" if race.players > 1 else ""
        struck = " · struck" if race.struck else ""
        note = f"{day.day} {day:%b} · score {race.score}{place}{struck} · {against}"
        return Choice(
            key, game_name(race.game), partial(self.start, partial(self._watch, race.race)), note
        )

    async def _watch(self, race: str) -> None:
        self.app.push_screen(WatchScreen(await self.client.watch(race)))
