"""An operator's actions. They work on the store, so every node sees a change at once."""

from samedeal_protocol.messages import Player
from samedeal_server.storage.store import Store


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
