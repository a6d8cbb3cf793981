"""The players who are connected to this node, and keeping each of them up to date.

A first join, a resume and a gap in the notifications all take one path: read what is stored of the
player, and let each feature send what the connection lacks.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from samedeal_protocol.messages import CloseCode, Hello, Player, Renamed
from samedeal_server.background import Background
from samedeal_server.connection import Connection
from samedeal_server.feature import Feature, notified
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .shapes import Greeted, PlayerState

#: One feature's part in catching up. The last argument is true just after `welcome`.
CatchUp = Callable[[Connection, PlayerState, bool], Awaitable[None]]


@dataclass(slots=True, eq=False)
class _Present:
    presence: "Presence"
    connection: Connection
    #: When the store made this connection the player's.
    since: int = 0
    #: From a break with the store until the next read. A player who is missing then was lost in
    #: a failover; at any other time they were deleted.
    may_be_lost: bool = False

    async def refresh(self) -> None:
        await self.presence.catch_up(self.connection, await self.presence.read(self.connection))


def _tell_if_renamed(connection: Connection, state: PlayerState) -> None:
    was = connection.player
    if state.name and was and (was.name, was.handle) != (state.name, state.handle):
        connection.player = was.model_copy(update={"name": state.name, "handle": state.handle})
        connection.send(Renamed(player=connection.player))


class Presence(Feature):
    def __init__(self, store: Store, background: Background) -> None:
        #: In the order in which their messages are sent.
        self.catch_up_steps: list[CatchUp] = []
        self._store = store
        self._background = background
        # By connection id, from the moment that its hello is on its way to the store.
        self._present: dict[str, _Present] = {}

    async def connect(
        self,
        connection: Connection,
        token_hash: str,
        hello: Hello,
        new: Player | None,
        network: str | None,
    ) -> PlayerState:
        """Make this the connection of the token's player, who is made first if `new` is given."""
        present = self._present[connection.id] = _Present(self, connection)
        try:
            greeted = await self._store.fetch(
                Greeted,
                "players.requests.hello",
                conn=connection.id,
                token=token_hash,
                name=hello.name,
                client=hello.client,
                gives_way=hello.take_over is False,
                new=new and new.model_dump(),
                network=network,
                asked_at=connection.asked_at,
            )
            connection.player, present.since = greeted.player, greeted.since
            connection.token_hash = token_hash
            return await self.read(connection)
        except Refusal:
            del self._present[connection.id]
            raise
        except Exception:
            # The hello may have been stored.
            connection.player = None
            self.connection_closed(connection, on_purpose=False)
            raise

    async def read(self, connection: Connection) -> PlayerState:
        return await self._store.fetch(
            PlayerState,
            "players.requests.read_state",
            player=connection.player_id,
            token=connection.token_hash,
        )

    async def catch_up(
        self, connection: Connection, state: PlayerState, arriving: bool = False
    ) -> None:
        present = self._present[connection.id]
        is_lost, present.may_be_lost = present.may_be_lost and not state.name, False
        if state.conn == connection.id:
            _tell_if_renamed(connection, state)
            for step in self.catch_up_steps:
                await step(connection, state, arriving)
        elif state.signed_out and not is_lost:
            connection.close(CloseCode.SIGNED_OUT, "signed out")
        elif state.banned:
            connection.close(CloseCode.BANNED, "banned")
        elif state.since > present.since:
            connection.close(CloseCode.REPLACED, "a newer connection has taken over")
        else:
            # This node's lease ran out, or a failover lost the hello.
            connection.close(CloseCode.RESTARTING, "the store has lost this connection")

    @notified("conn")
    def refresh_soon(self, conn: str) -> None:
        present = self._present.get(conn)
        if present and present.connection.player:
            present.connection.update_soon(present.refresh)

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        if self._present.pop(connection.id, None):
            self._say_goodbye(connection.id, on_purpose)

    def recover(self) -> None:
        for conn, present in self._present.items():
            present.may_be_lost = True
            self.refresh_soon(conn)
        self._background.start("lost_goodbyes", self._say_lost_goodbyes)

    def _say_goodbye(self, conn: str, on_purpose: bool) -> None:
        self._background.start(
            f"goodbye:{conn}",
            lambda: self._store.call("players.requests.goodbye", conn=conn, on_purpose=on_purpose),
        )

    async def _say_lost_goodbyes(self) -> None:
        for conn in (await self._store.call("players.presence.read_connections"))["conns"]:
            if conn not in self._present:
                self._say_goodbye(conn, on_purpose=False)
