"""The store as an operator's commands use it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import from_json

from samedeal_protocol.messages import Player

from .endpoint import Endpoint
from .link import Link
from .state import SettledRace


class Moderation:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def _do(self, script: str, **args: Any) -> Any:
        return from_json(await self._link.call(script, args))

    async def _scan(self, script: str, **args: Any) -> AsyncIterator[Any]:
        cursor = None
        while cursor != "0":
            step = await self._do(script, cursor=cursor or "0", **args)
            cursor = step["cursor"]
            yield step

    async def rename(self, player: str, name: str, lock: bool) -> Player:
        return Player(**await self._do("moderate", player=player, name=name, lock=lock))

    async def ban(self, player: str) -> Player:
        banned = Player(**await self._do("moderate", player=player, banned=True))
        async for _ in self._scan("scan_boards", player=player):
            pass
        return banned

    async def unban(self, player: str) -> Player:
        return Player(**await self._do("moderate", player=player, banned=False))

    async def strike(self, race: str, player: str) -> list[str]:
        """Returns the boards that the result was on."""
        return list((await self._do("strike", race=race, player=player))["boards"])

    async def results(self) -> AsyncIterator[SettledRace]:
        """Every settled race that is kept, in no order; a scan may give one twice."""
        async for step in self._scan("scan_results"):
            for race in step["races"]:
                yield SettledRace.model_validate(race)


@asynccontextmanager
async def moderating(url: str) -> AsyncIterator[Moderation]:
    endpoint = Endpoint(url)
    link = Link(endpoint, node="")
    running = asyncio.create_task(link.run())
    try:
        await link.open()
        yield Moderation(link)
    finally:
        running.cancel()
        await asyncio.wait([running])
        await link.close()
        await endpoint.close()
