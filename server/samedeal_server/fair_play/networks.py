"""Telling that two players share a network, without keeping its address."""

import hmac
import secrets

from samedeal_server.storage.store import Store


async def network_of(store: Store, address: str, day: int) -> str:
    """A hash of the address, under a random key that the store forgets when the day ends."""
    agreed = await store.call("fair_play.networks.agree_key", day=day, key=secrets.token_hex(32))
    return hmac.digest(agreed["key"].encode(), address.encode(), "sha256")[:16].hex()
