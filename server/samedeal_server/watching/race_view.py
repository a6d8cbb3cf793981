"""What the watchers of a race see. A board would give away the deal, so it waits for the end."""

import asyncio
from collections import OrderedDict
from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.games import Run, get_game
from samedeal_protocol.messages.fields import Ref
from samedeal_server.background import Background
from samedeal_server.connection import Connection
from samedeal_server.feature import Feature, notified
from samedeal_server.races import views
from samedeal_server.races.records import read_record
from samedeal_server.races.replayer import Replayer
from samedeal_server.races.shapes import RaceState
from samedeal_server.races.subscriber import Subscribers
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .runs import WatchedRuns
from .view import View, Watcher

_FINISHED_RACES_KEPT = 500


class RaceViews(Feature):
    """A view for each race that someone on this node watches."""

    def __init__(
        self, store: Store, background: Background, subscribers: Subscribers, replayer: Replayer
    ) -> None:
        self.store = store
        self.background = background
        self.subscribers = subscribers
        self.replayer = replayer
        self.by_race: dict[str, RaceView] = {}
        # By race and its players, whose ids change if one of them is deleted.
        self._last_boards: OrderedDict[tuple[str, ...], list[bytes]] = OrderedDict()

    def of(self, race: str) -> "RaceView":
        """The caller must add a watcher to it."""
        if race not in self.by_race:
            self.by_race[race] = RaceView(self, race)
        return self.by_race[race]

    @notified("table")
    def table_changed(self, race: str) -> None:
        if view := self.by_race.get(race):
            view.refresh_soon()

    def recover(self) -> None:
        self._last_boards.clear()
        for view in self.by_race.values():
            view.runs.forget()

    async def last_boards(
        self, state: RaceState, known: dict[str, Run], asker: Connection | None
    ) -> list[bytes]:
        """A settled race's `watch_board` frames. The `known` runs needn't be played again."""
        assert state.result is not None
        key = state.race, *(standing.player.id for standing in state.result.standings)
        if not (frames := self._last_boards.get(key)):
            frames = []
            for finished in (await read_record(self.store, state.race)).runs:
                run = known.pop(finished.player.id, None)
                if not (run and run.moves == finished.moves[: run.seq]):
                    run = Run(get_game(state.game), state.seed)
                run = await self.replayer.play_on(asker, run, finished.moves[run.seq :])
                frames.append(views.watch_board(state.race, finished.player.id, run))
                await asyncio.sleep(0)
        self._last_boards[key] = frames
        self._last_boards.move_to_end(key)
        if len(self._last_boards) > _FINISHED_RACES_KEPT:
            self._last_boards.popitem(last=False)
        return frames


class RaceView(View):
    player = None

    def __init__(self, all: RaceViews, race: str) -> None:
        super().__init__(all.background)
        self.race = race
        self.runs = WatchedRuns(all.store, all.replayer, race)
        self._all = all
        self._header: dict[str, Any] = {}
        self._timer: asyncio.TimerHandle | None = None
        all.subscribers.add(self)

    def answer(self, watcher: Watcher, ref: Ref | None) -> None:
        watcher.connection.send(m.Watching(ref=ref, **self._header))
        self.begin(watcher, seen=1)

    def score_rose(self, player: str, score: int) -> None:
        self.refresh_soon()

    async def _read(self, asker: Connection | None) -> None:
        while not (state := await self.runs.read(asker)).subscribed:
            await self._all.store.call("races.state.subscribe", race=self.race)
        if state.why_sealed:
            raise Refusal(m.ErrorCode.NOT_REVEALED, state.why_sealed)
        if state.result:
            await self._show_end(state, asker)
            return
        self._show_scores(state)
        for player, run in self.runs.by_player.items():
            self._put(("board", player), views.watch_board(self.race, player, run))
        self._wait_for_clock(state)

    async def _show_end(self, state: RaceState, asker: Connection | None) -> None:
        known = self.runs.by_player
        self.runs.forget()
        boards = [] if state.voided else await self._all.last_boards(state, known, asker)
        self._show_scores(state)
        for number, frame in enumerate(boards):
            self._put(("last board", number), frame)
        self._put("end", m.encode(views.race_end(state)))
        self.ended = True

    def _show_scores(self, state: RaceState) -> None:
        if not self._header:
            self._header = views.header(state)
            self._put("header", m.encode(m.Watching(**self._header)))
        for player, (score, outcome) in views.scores(state).items():
            self._put(("progress", player), views.progress(self.race, player, score, outcome))

    def _wait_for_clock(self, state: RaceState) -> None:
        if self._timer:
            self._timer.cancel()
        if self.watchers and (ms := state.next_change_ms) is not None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later((ms + 1) / 1000, self.refresh_soon)

    def _lost(self, refusal: Refusal) -> None:
        for watcher in list(self.watchers):
            # A failover has lost the race, or this node is too old for it. But a room's last race
            # may simply be too old.
            if watcher.seen or (watcher.seen == 0 and refusal.code != m.ErrorCode.NOT_FOUND):
                watcher.connection.close(m.CloseCode.RESTARTING, str(refusal))
            if watcher.seen is not None:
                watcher.leave()

    def _close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        self._all.subscribers.discard(self)
        del self._all.by_race[self.race]
