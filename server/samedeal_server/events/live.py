"""What an event's watchers see of its races while they run."""

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES
from samedeal_protocol.messages.events import PUSHED_STANDINGS
from samedeal_server.races.replayer import Replayer
from samedeal_server.storage.store import Store
from samedeal_server.watching.runs import WatchedRuns

from .scoring import CountedRun
from .shapes import UnsettledRun, UnsettledRuns
from .standings import Standings

_BOARDS = 4


class LiveView:
    def __init__(self, store: Store, replayer: Replayer) -> None:
        self._store = store
        self._replayer = replayer
        # The leaders' runs as last shown, by race and player.
        self._runs: dict[tuple[str, str], WatchedRuns] = {}

    def forget(self) -> None:
        self._runs = {}

    async def read(self, standings: Standings) -> m.EventLive:
        event = standings.event
        live = await self._store.fetch(
            UnsettledRuns, "events.state.read_live", event=event.event, known=standings.runs_seen
        )
        # A round's races settle one by one, and their runs stay in its ranking.
        runs: list[UnsettledRun | CountedRun] = [*live.runs]
        if not event.is_arena:
            runs += [run for run in standings.waiting + live.settled if run.round == event.round]
        runs = [run for run in runs if run.player in standings.ranks]
        runs.sort(key=lambda run: (-run.score, run.time_ms, standings.ranks[run.player]))
        leaders = [run for run in runs if isinstance(run, UnsettledRun) and run.game in GAMES]
        return m.EventLive(
            event=event.event,
            round=event.round,
            starts_at=live.starts_at,
            running=sum(run.outcome is None for run in runs),
            ranking=[
                m.LiveRun(
                    **run.model_dump(include={"race", "game", "score", "outcome"}),
                    player=standings.players[run.player],
                )
                for run in runs[:PUSHED_STANDINGS]
            ],
            boards=await self._boards(leaders[:_BOARDS]) if event.open_table else [],
        )

    async def _boards(self, leaders: list[UnsettledRun]) -> list[m.LiveBoard]:
        before, self._runs, boards = self._runs, {}, []
        for leader in leaders:
            key = leader.race, leader.player
            runs = before.get(key) or WatchedRuns(self._store, self._replayer, *key)
            self._runs[key] = runs
            state = await runs.read()
            if not state.result and (run := runs.by_player.get(leader.player)):
                shown = {"seq": run.seq, "base": run.board.base, "score": run.score}
                fields = {"player": leader.player, "game": leader.game, **run.board.visible()}
                boards.append(m.LiveBoard.model_validate(fields | shown))
        return boards
