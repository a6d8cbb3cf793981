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

_REFRESH_S = 3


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
    """Waits for the chosen game, and for any others that the player adds."""

    def __init__(self) -> None:
        super().__init__()
        self._since = time.monotonic()
        self._wanted = [self.samedeal.game.id]
        #: How many other people wait for each game.
        self._waiting: dict[str, int] = {}

    def on_mount(self) -> None:
        self._queue()
        self.set_interval(_REFRESH_S, self.reload)

    def reload(self) -> None:
        self.attempt(self._count, "count")

    def heading(self) -> str:
        return "Rated race"

    def body(self) -> RenderableType:
        waited_s = time.monotonic() - self._since
        suit = "♠♥♣♦"[int(waited_s * 2) % 4]
        more = "Add games to be paired sooner" if len(self.samedeal.games) > 1 else "Wait on"
        house = ", or race the house now, unrated" if waited_s >= HOUSE_OFFER_S else ""
        return Text.assemble(
            (suit, ACCENT),
            f" Looking for an opponent… {clock(int(waited_s * 1000))}\n",
            (f"{more}{house}.", "dim"),
        )

    def choices(self) -> list[Choice]:
        games = [
            Choice(
                str(key),
                f"{'■' if game.id in self._wanted else '□'} {game.name:23}",
                partial(self._toggle, game.id),
                f"{waiting} waiting" if (waiting := self._waiting.get(game.id)) else "",
            )
            for key, game in enumerate(self.samedeal.games[:9], 1)
        ]
        offered = self._levels() if time.monotonic() - self._since >= HOUSE_OFFER_S else []
        return [*games, *offered, Choice("escape", "Leave the queue", self.samedeal.go_back)]

    def failed(self, error: SamedealError) -> None:
        super().failed(error)
        self.samedeal.go_back()

    def _toggle(self, game: str) -> None:
        if self._wanted == [game]:
            return
        self._wanted = (
            [each for each in self._wanted if each != game]
            if game in self._wanted
            else [*self._wanted, game]
        )
        self._queue()

    def _queue(self) -> None:
        """A new wait replaces the one before, which then ends as withdrawn."""
        self.attempt(partial(self.client.queue_any, self._wanted, wait=False))

    async def _count(self) -> None:
        self._waiting = {each.game: each.people for each in await self.client.queues()}

    async def _race(self, level: str) -> None:
        if not await self.client.leave_queue():
            await super()._race(level)
