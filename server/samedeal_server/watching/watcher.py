"""One connection watching one race. A board would give away the deal, so it waits for the end."""

from samedeal_protocol import messages as m
from samedeal_protocol.games import Run, get_game
from samedeal_protocol.messages.fields import Ref
from samedeal_server.connection import Connection
from samedeal_server.races import views
from samedeal_server.races.records import read_record
from samedeal_server.races.shapes import RaceState
from samedeal_server.races.subscriber import Subscriber, Subscribers
from samedeal_server.refusals import Refusal, check_release_has


class Watcher(Subscriber):
    __slots__ = ("_runs",)

    def __init__(self, subscribers: Subscribers, connection: Connection, race: str) -> None:
        super().__init__(subscribers, connection, race, None)
        self._runs: dict[str, Run] = {}

    async def read(self) -> tuple[RaceState, m.Record | None]:
        state = await self._read_subscribed(self._read_once)
        if state.why_sealed:
            raise Refusal(m.ErrorCode.NOT_REVEALED, state.why_sealed)
        check_release_has(state.game, state.mode)
        return state, await read_record(self.subscribers.store, self.race) if state.result else None

    async def _read_once(self) -> RaceState:
        store = self.subscribers.store
        return await store.fetch_shared(RaceState, "races.state.read_for_watcher", race=self.race)

    async def _update(self) -> None:
        self.show(*await self.read())

    def show(self, state: RaceState, record: m.Record | None, ref: Ref | None = None) -> None:
        if self.sent is None:
            self.connection.send(m.Watching(ref=ref, **views.header(state)))
            self.sent = {}
        self._send_progress(state)
        if record:
            self.leave()
            self._runs.clear()
            for finished in record.runs:
                self._send_board(state, finished.player.id, finished.moves)
            self.connection.send(views.race_end(state))
        elif state.open_table and state.has_started:
            for player, run in state.runs.items():
                self._send_board(state, player, run.moves())

    def _send_board(self, state: RaceState, player: str, moves: list[str]) -> None:
        run = self._runs.get(player)
        if not (run and run.moves == moves):
            run = self._runs[player] = played_on(run, state, moves)
            self.connection.send(m.WatchBoard(player=player, **views.table(self.race, run)))


def played_on(run: Run | None, state: RaceState, moves: list[str]) -> Run:
    """The run with these moves. If `run` has the first of them, only the rest are played."""
    if not (run and run.moves == moves[: run.seq]):
        return Run(get_game(state.game), state.seed, moves)
    for move in moves[run.seq :]:
        run.play(move)
    return run
