"""The boards of an open table, kept current by reading only the moves that are new."""

from samedeal_protocol.games import MoveError, Run, get_game
from samedeal_server.connection import Connection
from samedeal_server.races.replayer import Replayer
from samedeal_server.races.shapes import RaceState
from samedeal_server.races.voiding import voiding_if_damaged
from samedeal_server.refusals import check_release_has
from samedeal_server.storage.store import Store


class WatchedRuns:
    """The runs of one race, or that of its player `only`. It takes one read at a time."""

    def __init__(
        self, store: Store, replayer: Replayer, race: str, only: str | None = None
    ) -> None:
        #: Empty unless the table is open and the race has started.
        self.by_player: dict[str, Run] = {}
        self._store = store
        self._replayer = replayer
        self._race = race
        self._only = only
        self._bytes_read: dict[str, int] = {}

    def forget(self) -> None:
        """A failover may have replaced moves."""
        self.by_player, self._bytes_read = {}, {}

    async def read(self, asker: Connection | None = None) -> RaceState:
        return await voiding_if_damaged(self._store, self._race, lambda: self._read(asker))

    async def _read(self, asker: Connection | None) -> RaceState:
        runs, bytes_read = self.by_player, self._bytes_read
        is_first = not runs
        state = await self._store.fetch(
            RaceState,
            "races.state.read_for_watcher",
            race=self._race,
            only=self._only,
            known=bytes_read,
        )
        check_release_has(state.game, state.mode)
        for player, stored in state.runs.items():
            if stored.log is None or (player in runs and runs[player].seq == stored.seq):
                continue
            # Both are out while the moves are played, in case that fails or is cancelled.
            run = runs.pop(player, None) or Run(get_game(state.game), state.seed)
            read = bytes_read.pop(player, 0) + len(stored.log)
            try:
                run = await self._replayer.play_on(asker, run, stored.moves(after=run.seq))
            except MoveError:
                if is_first:
                    raise
                self.forget()
                break
            runs[player], bytes_read[player] = run, read
        return state if runs is self.by_player else await self._read(asker)
