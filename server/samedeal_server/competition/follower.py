"""Keeping one connection up to date on one race."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from pydantic_core import to_json

from samedeal_protocol.messages import CloseCode
from samedeal_server.storage.link import Refused
from samedeal_server.storage.state import Ghost, RaceState

from .line import Line

if TYPE_CHECKING:
    from .hall import Hall

Mark = tuple[int, str | None]
START: Mark = (1, None)


class Follower(ABC):
    """It compares what is stored with what it has sent, so a hint may be lost or come twice."""

    __slots__ = ("_early", "_timer", "hall", "line", "own", "race", "told")

    def __init__(self, hall: "Hall", line: Line, race: str, own: str | None) -> None:
        self.hall = hall
        self.line = line
        self.race = race
        # The player whose rises this connection learns from `moved`.
        self.own = own
        # Each run's score and outcome as last sent. None until the race has been announced.
        self.told: dict[str, Mark] | None = None
        self._early: dict[str, int] = {}
        self._timer: asyncio.TimerHandle | None = None
        hall.followers.setdefault(race, {})[self] = None

    @abstractmethod
    async def _update(self) -> None:
        """Read the race and send what is new."""

    async def refresh(self) -> None:
        if not self.active:
            return
        try:
            await self._update()
        except Refused:
            # Only a failover loses a race. Coming back tells the client what is left.
            self.line.close(CloseCode.RESTARTING, "the store has lost this race")

    def poke(self) -> None:
        self.line.later(self.refresh)

    @property
    def active(self) -> bool:
        return self in self.hall.followers.get(self.race, ())

    def leave(self) -> None:
        self._cancel_timer()
        if self.active:
            del self.hall.followers[self.race][self]
            if not self.hall.followers[self.race]:
                del self.hall.followers[self.race]

    def rise(self, player: str, score: int) -> None:
        if self.told is None:
            # It may be newer than the read that is on its way back.
            self._early[player] = score
        else:
            self._tell(player, score, None)

    def _tell(self, player: str, score: int, outcome: str | None) -> None:
        assert self.told is not None
        best, ended = self.told.get(player, (0, None))
        just_ended = outcome and outcome != ended
        rose = not ended and score > best and player != self.own
        if not (just_ended or rose):
            return
        self.told[player] = score, outcome
        # The commonest frame after `moved`, so it skips its model too.
        frame = {"type": "progress", "race": self.race, "player": player}
        self.line.send_frame(to_json(frame | {"score": score, "outcome": outcome}))

    def _report(self, state: RaceState) -> None:
        """Send the progress that is news, and see to what comes next."""
        assert self.told is not None
        if state.result:
            for standing in state.result.standings:
                self._tell(standing.player.id, standing.score, standing.outcome)
            return
        for player, run in state.runs.items():
            if run.outcome is None and self.told.get(player, START)[1]:
                # A failover has lost the end of this run.
                del self.told[player]
            early = self._early.pop(player, 0)
            self._tell(player, run.score if run.outcome else max(run.score, early), run.outcome)
        if state.ended_at is not None:
            self._cancel_timer()
            self.hall.settle(state.race, state)
        elif state.now < state.starts_at:
            self._after(state.starts_at - state.now, self.poke)
        elif state.ghost:
            self._haunt(state.ghost, state.starts_at)

    def _haunt(self, ghost: Ghost, starts_at: int) -> None:
        steps, elapsed_ms = ghost.steps, self.hall.store.now() - starts_at
        passed = ghost.steps_by(elapsed_ms)
        self._tell(ghost.player.id, steps[passed - 1].score, steps[passed - 1].outcome)
        if passed < len(steps):
            self._after(steps[passed].at_ms - elapsed_ms, lambda: self._haunt(ghost, starts_at))

    def _after(self, ms: int, callback: Callable[[], None]) -> None:
        self._cancel_timer()
        # A timer may fire up to a millisecond early, and would then find nothing to do.
        self._timer = asyncio.get_running_loop().call_later((ms + 1) / 1000, callback)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
