"""Coming in: `hello` and `identify`, a private server's invite key, and a player's name."""

import hmac
from contextlib import suppress

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.errors import StoreUnavailable
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.ids import new_id
from samedeal_server.rates import AddressLimit, Rate
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .presence import Presence
from .quotas import Quota, Quotas
from .tokens import new_token, token_hash

NEW_PLAYERS = Quota("players", "new players", per_address=Rate(1000, 0.25))


class Guests(Feature):
    def __init__(
        self,
        store: Store,
        presence: Presence,
        invite_key: str | None,
        quotas: Quotas,
        wrong_codes: AddressLimit,
    ) -> None:
        self._store = store
        self._presence = presence
        self._invite_key = invite_key
        self._quotas = quotas
        self._wrong_codes = wrong_codes

    @handles(m.Hello, access=Access.ANYONE)
    async def hello(self, connection: Connection, ask: m.Hello) -> None:
        if connection.player:
            raise Refusal(m.ErrorCode.BAD_MESSAGE, "This connection has said `hello` already.")
        token, new = ask.token, None
        if token is None:
            self._check_invite(connection.address, ask.invite)
            await self._quotas.take(NEW_PLAYERS, connection.address)
            token, id = new_token(), new_id()
            new = m.Player(id=id, name=ask.name or f"Guest {id[:4].upper()}", bot=bool(ask.bot))
        network = await self._quotas.network(connection.address)
        state = await self._presence.connect(connection, token_hash(token), ask, new, network)
        assert connection.player is not None
        doing = state.welcome.model_dump()
        connection.send(
            m.Welcome(ref=ask.ref, player=connection.player, token=token, now=state.now, **doing)
        )
        # The hello has had its answer. If Redis goes now, the recovery sends the rest.
        with suppress(StoreUnavailable):
            await self._presence.catch_up(connection, state, arriving=True)

    @handles(m.Identify, access=Access.ANYONE)
    async def identify(self, connection: Connection, ask: m.Identify) -> m.Identified:
        connection.admitted, connection.identified = False, None
        if not connection.player:
            connection.token_hash = None
        if ask.token is None:
            self._check_invite(connection.address, ask.invite)
            answer = m.Identified()
        else:
            answer = await self._store.fetch(
                m.Identified, "players.requests.identify", token=token_hash(ask.token)
            )
            connection.token_hash = connection.token_hash or token_hash(ask.token)
        connection.admitted, connection.identified = True, answer.player
        return answer.model_copy(update={"ref": ask.ref})

    def _check_invite(self, address: str, invite: str | None) -> None:
        if not self._invite_key:
            return
        self._wrong_codes.check(address)
        if not hmac.compare_digest((invite or "").encode(), self._invite_key.encode()):
            if invite:
                self._wrong_codes.count(address)
            problem = "That invite key is wrong." if invite else "Joining needs an invite key."
            raise Refusal(m.ErrorCode.INVITE_REQUIRED, f"This server is private. {problem}")

    @handles(m.SetName)
    async def set_name(self, connection: Connection, ask: m.SetName) -> m.Renamed:
        connection.player = await self._store.fetch(
            m.Player, "players.requests.set_name", **connection.caller, name=ask.name
        )
        return m.Renamed(ref=ask.ref, player=connection.player)
