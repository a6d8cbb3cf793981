"""Finding an event, and organising one."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Checkbox

from samedeal_protocol.messages import EventHeader
from samedeal_protocol.printable import plain

from ..wording import counted
from .base import BaseApp
from .event_page import EventPage, stage
from .forms import Form, field
from .page import Choice, Page

_ROWS = 9
_PAUSE_S = 10


async def open_event(app: BaseApp, key: str) -> None:
    """Show the event with this id, code or link."""
    info = await app.client.event(key)
    if not app.client.race:
        app.go(EventPage(info.event, info))


class EventListPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._events: list[EventHeader] | None = None

    def reload(self) -> None:
        self.attempt(self._load, "load")

    def heading(self) -> str:
        return "Events"

    def body(self) -> RenderableType:
        none = " None is coming up." if self._events == [] else ""
        return Text(f"Many races, and one table of standings. Unrated.{none}")

    def choices(self) -> list[Choice]:
        app, game = self.samedeal, self.samedeal.game.name
        listed = [
            self.asking(
                str(key),
                plain(event.name)[:30],
                partial(open_event, app, event.event),
                f"{counted(event.total, 'player')} · {stage(event, self.client.now())}",
            )
            for key, event in enumerate(self._events or (), 1)
        ]
        return [
            *listed,
            Choice(
                "c", "Find one", lambda: app.push_screen(FindEventForm()), "by its code or link"
            ),
            self.asking("b", "Best of three", self._best_of_three, f"{game}, against a friend"),
            Choice(
                "o",
                "Organise rounds",
                lambda: app.push_screen(EventForm("rounds")),
                "all race each deal at once",
            ),
            Choice(
                "a",
                "Organise an arena",
                lambda: app.push_screen(EventForm("arena")),
                "race after race, for a set time",
            ),
            Choice("escape", "Back", app.go_back),
        ]

    async def _load(self) -> None:
        found = await self.client.list_events()
        self._events = list({each.event: each for each in found.own + found.events}.values())[
            :_ROWS
        ]

    async def _best_of_three(self) -> None:
        info = await self.client.create_event(
            "Best of three", "rounds", [self.samedeal.game.id], rounds=3, size=2, pause_s=_PAUSE_S
        )
        self.samedeal.go(EventPage(info.event, await self.client.join_event(info)))


class FindEventForm(Form):
    heading = "Find an event"
    verb = "Open"

    def fields(self) -> ComposeResult:
        yield field("Code", "code", "", "the event's code, or its link")

    async def submit(self) -> None:
        await open_event(self.samedeal, self.value("code"))


class EventForm(Form):
    heading = "Organise an event"
    verb = "Create it"

    def __init__(self, format: str) -> None:
        super().__init__()
        self._format = format

    def fields(self) -> ComposeResult:
        yield field("Name", "name", f"{self.samedeal.game.name} {self._format}", "")
        if self._format == "rounds":
            yield field("Rounds", "rounds", "3", "1 to 20")
        else:
            yield field("Minutes", "minutes", "30", "1 to 720")
        yield field("Delay", "delay", "", "minutes until it starts; none: you start it")
        yield Checkbox("List it for everyone", id="listed", compact=True)
        yield Checkbox("You play too", True, id="plays", compact=True)

    async def submit(self) -> None:
        in_rounds = self._format == "rounds"
        delay_ms = self.number("delay", 1, 10_080) * 60_000 if self.value("delay") else None
        info = await self.client.create_event(
            self.value("name"),
            self._format,
            [self.samedeal.game.id],
            rounds=self.number("rounds", 1, 20) if in_rounds else None,
            minutes=None if in_rounds else self.number("minutes", 1, 720),
            starts_at=delay_ms and self.client.now() + delay_ms,
            listed=self.is_on("listed"),
        )
        if self.is_on("plays"):
            info = await self.client.join_event(info)
        self.samedeal.go(EventPage(info.event, info))
