"""What a player or an address may do in a day. It is counted in the store, for all nodes."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from samedeal_server.days import DAY_MS
from samedeal_server.rates import Rate
from samedeal_server.storage.store import Store


class Quota(NamedTuple):
    #: Part of a key, so only letters and underscores.
    name: str
    #: What is counted, in the plural, as in "Too many new players".
    what: str
    per_player: Rate | None = None
    per_address: Rate | None = None


class Quotas:
    """`network_of` gives an address's hash for a day. With `lifted`, nothing is counted."""

    def __init__(
        self, store: Store, network_of: Callable[[str, int], Awaitable[str]], lifted: bool
    ) -> None:
        self._store = store
        self._network_of = network_of
        self._lifted = lifted

    async def network(self, address: str) -> str | None:
        """What stands for an address in the store today, or None if nothing is counted."""
        if self._lifted:
            return None
        return await self._network_of(address, self._store.now() // DAY_MS)

    async def take(
        self, quota: Quota, address: str, player: str | None = None, cost: int = 1
    ) -> None:
        """Count a use, or else count nothing and raise `rate_limited` with its `retry_at`."""
        if not (network := await self.network(address)):
            return
        buckets = [
            {"name": quota.name, "who": who, "too_many": too_many, **rate._asdict()}
            for who, rate, too_many in (
                (player, quota.per_player, f"Too many {quota.what}"),
                (network, quota.per_address, f"Too many {quota.what} from your address"),
            )
            if who and rate
        ]
        if buckets:
            await self._store.call("players.quotas.take", buckets=buckets, cost=cost)

    async def give_back(
        self, quota: Quota, address: str, player: str | None = None, cost: int = 1
    ) -> None:
        """Undo a `take`, for what counts only if it fails, or only if it succeeds."""
        await self.take(quota, address, player, -cost)
