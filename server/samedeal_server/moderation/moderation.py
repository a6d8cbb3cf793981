"""An operator's changes. Each is one step in the store, so every node sees it at once."""

from typing import Any

from samedeal_protocol.messages import Player
from samedeal_server.days import DAY_MS, date_of
from samedeal_server.storage.shapes import Shape
from samedeal_server.storage.store import Store

from .actions import Operator

# A day's board is kept for 732 days from its last result, which may come on the next day.
_BOARD_DAYS = 733


class Change(Shape):
    #: As they are after it.
    player: Player
    #: False if there was nothing to do.
    changed: bool
    #: The boards that a result has left or returned to.
    boards: tuple[str, ...] = ()


class Moderator:
    def __init__(self, store: Store, operator: Operator) -> None:
        self._store = store
        self._operator = operator

    async def rename(self, player: str, name: str, lock: bool) -> Change:
        return await self._change("moderation.moderation.rename", player, name=name, lock=lock)

    async def ban(self, player: str) -> Change:
        return await self._change("moderation.moderation.ban", player, dates=await self._dates())

    async def unban(self, player: str) -> Change:
        return await self._change("moderation.moderation.unban", player, dates=await self._dates())

    async def strike(self, player: str, race: str) -> Change:
        dates = await self._dates()
        return await self._change("moderation.moderation.strike", player, race=race, dates=dates)

    async def unstrike(self, player: str, race: str) -> Change:
        return await self._change("moderation.moderation.unstrike", player, race=race)

    async def _change(self, script: str, player: str, **args: Any) -> Change:
        operator = self._operator.model_dump()
        return await self._store.fetch(Change, script, player=player, operator=operator, **args)

    async def _dates(self) -> list[str]:
        """The days that may have boards, up to tomorrow, since midnight may come first."""
        today = await self._store.exact_now() // DAY_MS
        return [date_of(day) for day in range(today - _BOARD_DAYS, today + 2)]
