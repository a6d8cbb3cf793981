"""An operator's changes. Each is one step in the store, so every node sees it at once."""

from typing import Any

from samedeal_protocol.messages import Player
from samedeal_server.leaderboards.boards import board_dates
from samedeal_server.storage.shapes import Shape
from samedeal_server.storage.store import Store

from .actions import Operator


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
        dates = await board_dates(self._store)
        return await self._change("moderation.moderation.ban", player, dates=dates)

    async def unban(self, player: str) -> Change:
        dates = await board_dates(self._store)
        return await self._change("moderation.moderation.unban", player, dates=dates)

    async def strike(self, player: str, race: str) -> Change:
        dates = await board_dates(self._store)
        return await self._change("moderation.moderation.strike", player, race=race, dates=dates)

    async def unstrike(self, player: str, race: str) -> Change:
        return await self._change("moderation.moderation.unstrike", player, race=race)

    async def _change(self, script: str, player: str, **args: Any) -> Change:
        operator = self._operator.model_dump()
        return await self._store.fetch(Change, script, player=player, operator=operator, **args)
