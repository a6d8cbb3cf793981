"""Telling that two players share a network, without keeping its address."""

import hmac
import secrets

from samedeal_server.storage.store import Store


class Networks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._day, self._key = 0, b""

    async def of(self, address: str, day: int) -> str:
        """A hash of the address, under a random key that the store forgets when the day ends."""
        if day != self._day:
            offer = secrets.token_hex(32)
            agreed = await self._store.call("fair_play.networks.agree_key", day=day, key=offer)
            self._day, self._key = day, agreed["key"].encode()
        return hmac.digest(self._key, address.encode(), "sha256")[:16].hex()
