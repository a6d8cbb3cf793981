"""Playing an earlier day's daily, unranked."""

import datetime
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from .forms import Form, field
from .page import Choice, Page

_DAYS = 7


class PastDailiesPage(Page):
    def heading(self) -> str:
        return f"{self.samedeal.game.name} · earlier dailies"

    def body(self) -> RenderableType:
        return Text("Play any earlier day's deal, unranked and as often as you like.")

    def choices(self) -> list[Choice]:
        choices = []
        for ago in range(1, _DAYS + 1):
            day = self.samedeal.today() - datetime.timedelta(ago)
            play = partial(self.client.past_daily, self.samedeal.game.id, day)
            choices.append(Choice(str(ago), f"{day:%A}", partial(self.start, play), str(day)))
        return [
            *choices,
            Choice("a", "Another day", lambda: self.app.push_screen(DayForm())),
            Choice("escape", "Back", self.samedeal.go_back),
        ]


class DayForm(Form):
    heading = "An earlier daily"
    verb = "Play"

    def fields(self) -> ComposeResult:
        yield field("Day", "day", "", "year-month-day")

    async def submit(self) -> None:
        await self.client.past_daily(self.samedeal.game.id, self.value("day"))
