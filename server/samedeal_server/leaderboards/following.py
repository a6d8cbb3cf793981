"""Following players, to see the boards among them."""

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.players.finding import id_of
from samedeal_server.refusals import Refusal
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store


class _Followed(Shape):
    players: Items[m.Player]


def follower(connection: Connection) -> str:
    """A tab that is only looking may follow too, so this takes no seat."""
    if connection.asker is None:
        message = "Following needs `hello`, or `identify` with a token."
        raise Refusal(m.ErrorCode.HELLO_REQUIRED, message)
    return connection.asker.id


class Following(Feature):
    def __init__(self, store: Store) -> None:
        self._store = store

    @handles(m.Follow, access=Access.VISITORS)
    async def follow(self, connection: Connection, ask: m.Follow) -> m.Followed:
        player = await id_of(self._store, ask.player)
        return await self._run("follow", connection, ask, player=player, most=m.MOST_FOLLOWED)

    @handles(m.Unfollow, access=Access.VISITORS)
    async def unfollow(self, connection: Connection, ask: m.Unfollow) -> m.Followed:
        player = await id_of(self._store, ask.player)
        return await self._run("unfollow", connection, ask, player=player)

    @handles(m.ListFollowed, access=Access.VISITORS)
    async def list_followed(self, connection: Connection, ask: m.ListFollowed) -> m.Followed:
        return await self._run("read_all", connection, ask)

    async def _run(
        self, script: str, connection: Connection, ask: m.Message, **args: object
    ) -> m.Followed:
        found = await self._store.fetch(
            _Followed, f"leaderboards.following.{script}", me=follower(connection), **args
        )
        players = sorted(found.players, key=lambda each: (each.name.casefold(), each.id))
        return m.Followed(ref=ask.ref, players=players)
