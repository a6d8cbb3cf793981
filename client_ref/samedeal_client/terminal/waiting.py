"""Finding opponents: the queue and the house."""

import time
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from samedeal_protocol.games import LEVELS

from ..display import clock
from ..errors import SamedealError
from .cards import ACCENT
from .page import Choice, Page

HOUSE_OFFER_S = 4.0


class HousePage(Page):
    def heading(self) -> str:
        return f"{self.samedeal.game.name} · the house"

    def body(self) -> RenderableType:
        return Text(
            "A house opponent sees only what you would, and plays at a human pace. Unrated."
        )

    def choices(self) -> list[Choice]:
        return [*self._levels(), Choice("escape", "Back", self.samedeal.go_back)]

    def _levels(self) -> list[Choice]:
        return [
            Choice(level[0], f"House: {level}", partial(self.start, partial(self._race, level)))
            for level in LEVELS
        ]

    async def _race(self, level: str) -> None:
        self.samedeal.level = level
        await self.client.race_house(self.samedeal.game.id, level, wait=False)


class QueuePage(HousePage):
    def __init__(self) -> None:
        super().__init__()
        self._since = time.monotonic()

    def on_mount(self) -> None:
        self.attempt(lambda: self.client.queue(self.samedeal.game.id, wait=False))

    def heading(self) -> str:
        return f"{self.samedeal.game.name} · rated race"

    def body(self) -> RenderableType:
        waited_s = time.monotonic() - self._since
        suit = "♠♥♣♦"[int(waited_s * 2) % 4]
        text = Text.assemble(
            (suit, ACCENT), f" Looking for an opponent… {clock(int(waited_s * 1000))}"
        )
        if waited_s >= HOUSE_OFFER_S:
            text.append("\n\nNobody yet. Wait on, or race the house now, unrated.")
        return text

    def choices(self) -> list[Choice]:
        offered = self._levels() if time.monotonic() - self._since >= HOUSE_OFFER_S else []
        return [*offered, Choice("escape", "Leave the queue", self.samedeal.go_back)]

    def failed(self, error: SamedealError) -> None:
        super().failed(error)
        self.samedeal.go_back()

    async def _race(self, level: str) -> None:
        if not await self.client.leave_queue():
            await super()._race(level)
