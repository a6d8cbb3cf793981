"""Checking a password, within the limits on guessing that lua/guesses.lua keeps for all nodes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from samedeal_protocol.messages import ErrorCode
from samedeal_server.connection import Connection
from samedeal_server.players.finding import spelling
from samedeal_server.players.quotas import Quotas
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .passwords import Passwords
from .shapes import Guess, Owner, own_token


class Guard:
    """Each method's block runs in the turn of a right password, so it may hash a new one."""

    def __init__(self, store: Store, passwords: Passwords, quotas: Quotas) -> None:
        self._store = store
        self._passwords = passwords
        self._quotas = quotas

    async def owner(self, connection: Connection) -> Owner:
        """The connection's own player, unless they are banned or its token is signed out."""
        script = "accounts.accounts.read_owner"
        return await self._store.fetch(Owner, script, token=own_token(connection))

    @asynccontextmanager
    async def signing_in(self, address: str, handle: str, password: str) -> AsyncIterator[Owner]:
        wrong = "That handle and password don't match."
        async with self._checked(address, handle, password, wrong, None) as owner:
            yield owner

    @asynccontextmanager
    async def confirming(self, connection: Connection, password: str) -> AsyncIterator[Owner]:
        """For a change to the connection's own account."""
        handle = (await self.owner(connection)).player.handle
        if handle is None:
            raise Refusal(ErrorCode.NOT_ALLOWED, "You are a guest, and have no password yet.")
        wrong, token = "That isn't your password.", own_token(connection)
        async with self._checked(connection.address, handle, password, wrong, token) as owner:
            yield owner

    @asynccontextmanager
    async def _checked(
        self, address: str, handle: str, password: str, wrong: str, token: str | None
    ) -> AsyncIterator[Owner]:
        guess: dict[str, Any] = {
            "handle": spelling(handle),
            "address": address,
            "token": token,
            "network": await self._quotas.network(address),
        }
        # Whoever is over a limit takes no place in the queue.
        await self._store.call("accounts.guesses.read_allowed", **guess)
        async with self._passwords.turn(address):
            # Counted first and taken back if right, so that guesses made at once all count.
            found = await self._store.fetch(Guess, "accounts.guesses.count", **guess)
            if not (await self._passwords.verify(found.password, password) and found.player):
                raise Refusal(ErrorCode.BAD_CREDENTIALS, wrong)
            right = {"buckets": found.buckets, "player": found.player.id, "address": address}
            await self._store.call("accounts.guesses.take_back", **right)
            yield Owner(player=found.player, password=found.password)
