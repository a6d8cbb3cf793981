"""Watching a race or a room. A board would give away the deal, so it waits for the end."""

from typing import TYPE_CHECKING

from samedeal_protocol import messages as m
from samedeal_protocol.games import Run, get_game
from samedeal_protocol.messages.fields import Ref
from samedeal_server.storage.link import Refused
from samedeal_server.storage.state import RaceState, RoomState

from . import views
from .follower import Follower
from .line import Line

if TYPE_CHECKING:
    from .hall import Hall


class Watcher(Follower):
    __slots__ = ("_runs",)

    def __init__(self, hall: "Hall", line: Line, race: str) -> None:
        super().__init__(hall, line, race, None)
        self._runs: dict[str, Run] = {}

    async def read(self) -> tuple[RaceState, m.Record | None]:
        state = await self.hall.store.watched_race(self.race)
        if state.sealed:
            raise Refused("daily_open")
        return state, await self.hall.store.record(self.race) if state.result else None

    async def _update(self) -> None:
        self.show(*await self.read())

    def show(self, state: RaceState, record: m.Record | None, ref: Ref | None = None) -> None:
        if self.told is None:
            self.line.send(m.Watching(ref=ref, **views.header(state)))
            self.told = {}
        self._report(state)
        if record:
            self.leave()
            self._runs.clear()
            for finished in record.runs:
                self._show_board(state, finished.player.id, finished.moves)
            self.line.send(views.race_end(state))
        elif state.open_table and state.now >= state.starts_at:
            for player, run in state.runs.items():
                self._show_board(state, player, run.moves())

    def _show_board(self, state: RaceState, player: str, moves: list[str]) -> None:
        run = self._runs.get(player)
        if run and run.moves == moves:
            return
        if run and run.moves == moves[: run.seq]:
            for move in moves[run.seq :]:
                run.play(move)
        else:
            run = self._runs[player] = Run(get_game(state.game), state.seed, moves)
        self.line.send(m.WatchBoard(player=player, **views.table(self.race, run)))


class Watch:
    """What one connection watches: a race, or a room and the races in it."""

    __slots__ = ("_code", "_hall", "_latest", "_line", "_shown", "_watchers")

    def __init__(self, hall: "Hall", line: Line) -> None:
        self._hall = hall
        self._line = line
        self._code: str | None = None
        self._shown: m.WatchingRoom | None = None
        self._latest: str | None = None
        # A room's next race can start before the end of the last has been sent.
        self._watchers: list[Watcher] = []

    def stop(self) -> None:
        for watcher in self._watchers:
            watcher.leave()
        self._watchers = []
        self._leave_room()

    async def race(self, race: str, ref: Ref | None) -> None:
        watcher = Watcher(self._hall, self._line, race)
        try:
            state, record = await watcher.read()
        except BaseException:
            watcher.leave()
            raise
        self.stop()
        self._watchers = [watcher]
        watcher.show(state, record, ref)

    async def room(self, code: str, ref: Ref | None) -> None:
        room = await self._hall.store.watched_room(code)
        self.stop()
        self._code = code
        self._hall.room_watches.setdefault(code, set()).add(self)
        self._show(room, ref)
        # A hint may have come before this watch was there to hear it.
        self.poke()

    def poke(self) -> None:
        self._line.later(self._refresh)

    async def _refresh(self) -> None:
        if (code := self._code) is None:
            return
        try:
            self._show(await self._hall.store.watched_room(code))
        except Refused:
            self._leave_room()
            self._line.send(m.RoomClosed(code=code))

    def _show(self, room: RoomState, ref: Ref | None = None) -> None:
        shown = m.WatchingRoom(**views.room(room))
        first = self._shown is None
        if shown != self._shown:
            self._line.send(shown.model_copy(update={"ref": ref}))
            self._shown = shown
        # A race that began and ended between two reads is shown too.
        race = room.live if first else room.latest
        if race and race != self._latest:
            self._watchers = [watcher for watcher in self._watchers if watcher.active]
            self._watchers.append(Watcher(self._hall, self._line, race))
            self._watchers[-1].poke()
        self._latest = room.latest

    def _leave_room(self) -> None:
        code, self._code, self._shown, self._latest = self._code, None, None, None
        if code is not None:
            self._hall.room_watches[code].discard(self)
            if not self._hall.room_watches[code]:
                del self._hall.room_watches[code]
