"""An operator's actions. They work on the store, so every node sees a change at once."""

from collections.abc import AsyncIterator

from pydantic import Json

from samedeal_protocol.messages import Player
from samedeal_server.races.shapes import Result
from samedeal_server.storage.shapes import Shape
from samedeal_server.storage.store import Store


class KeptResult(Shape):
    race: str
    game: str
    mode: str
    ended_at: int
    result: Json[Result]


async def rename(store: Store, player: str, name: str, lock: bool) -> Player:
    script = "moderation.moderation.rename"
    return await store.fetch(Player, script, player=player, name=name, lock=lock)


async def ban(store: Store, player: str) -> Player:
    banned = await store.fetch(Player, "moderation.moderation.ban", player=player)
    async for _ in store.scan("moderation.moderation.remove_from_boards", player=player):
        pass
    return banned


async def unban(store: Store, player: str) -> Player:
    return await store.fetch(Player, "moderation.moderation.unban", player=player)


async def strike(store: Store, race: str, player: str) -> list[str]:
    """Returns the boards that the result was on."""
    struck = await store.call("moderation.moderation.strike", race=race, player=player)
    return list(struck["boards"])


async def results(store: Store) -> AsyncIterator[KeptResult]:
    """Every settled race that is kept, in no order; a scan may give one twice."""
    async for step in store.scan("moderation.moderation.read_results"):
        for race in step["races"]:
            yield KeptResult.model_validate(race)
