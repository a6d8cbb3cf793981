"""Telling all who follow a race of its changes, and keeping a connection up to date on scores."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection
from typing import NamedTuple, Protocol

from samedeal_protocol.messages import CloseCode
from samedeal_server.connection import Connection
from samedeal_server.feature import Feature, notified
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from . import views
from .replayer import Replayer
from .shapes import RaceState


class Progress(NamedTuple):
    score: int
    outcome: str | None = None


class Follower(Protocol):
    """A seat, or the view that a race's watchers share."""

    race: str

    @property
    def player(self) -> str | None: ...

    def refresh_soon(self) -> None: ...

    def score_rose(self, player: str, score: int) -> None: ...


class Subscribers(Feature):
    """Who on this node is kept up to date on which race."""

    def __init__(self, store: Store, replayer: Replayer) -> None:
        self.store = store
        self.replayer = replayer
        self._by_race: dict[str, dict[Follower, None]] = {}

    def of(self, race: str) -> Collection[Follower]:
        return self._by_race.get(race, ())

    def add(self, subscriber: Follower) -> None:
        self._by_race.setdefault(subscriber.race, {})[subscriber] = None

    def discard(self, subscriber: Follower) -> None:
        others = self._by_race.get(subscriber.race, {})
        others.pop(subscriber, None)
        if not others:
            self._by_race.pop(subscriber.race, None)

    @notified("race")
    def race_changed(self, race: str) -> None:
        for subscriber in self.of(race):
            subscriber.refresh_soon()

    @notified("score")
    def score_rose(self, race: str, player: str, score: int) -> None:
        for subscriber in self.of(race):
            if subscriber.player != player:
                subscriber.score_rose(player, score)

    def recover(self) -> None:
        for race in self._by_race:
            self.race_changed(race)


class Subscriber(ABC):
    """It compares what is stored with what it has sent, so a notification may be lost or double."""

    __slots__ = (
        "_early_scores",
        "_timer",
        "active",
        "connection",
        "player",
        "race",
        "sent",
        "subscribers",
    )

    def __init__(
        self, subscribers: Subscribers, connection: Connection, race: str, player: str | None
    ) -> None:
        self.subscribers = subscribers
        self.connection = connection
        self.race = race
        #: The player whose rises this connection learns from `moved`, if any.
        self.player = player
        #: Each run's progress as last sent. None until the race has been announced.
        self.sent: dict[str, Progress] | None = None
        self._early_scores: dict[str, int] = {}
        self._timer: asyncio.TimerHandle | None = None
        self.active = True
        subscribers.add(self)

    def leave(self) -> None:
        self.active = False
        self._cancel_timer()
        self.subscribers.discard(self)

    @abstractmethod
    async def _update(self) -> None:
        """Read the race and send what is new."""

    async def refresh(self) -> None:
        if not self.active:
            return
        try:
            await self._update()
        except Refusal as refusal:
            # A failover has lost the race, or this node is too old for it.
            self.connection.close(CloseCode.RESTARTING, str(refusal))

    def refresh_soon(self) -> None:
        self.connection.update_soon(self.refresh)

    async def _read_subscribed(self, read: Callable[[], Awaitable[RaceState]]) -> RaceState:
        """The race, read while this node is subscribed to it, so that no later change is missed."""
        while not (state := await read()).subscribed:
            await self.subscribers.store.call("races.state.subscribe", race=self.race)
        return state

    def score_rose(self, player: str, score: int) -> None:
        if self.sent is None:
            # It may be newer than the read that is on its way back.
            self._early_scores[player] = score
        else:
            self._send_if_new(player, score, None)

    def _send_progress(self, state: RaceState) -> None:
        """Send each run's progress that is new, and set a timer for what the clock brings next."""
        assert self.sent is not None
        for player, (score, outcome) in views.scores(state).items():
            if outcome is None and player in self.sent and self.sent[player].outcome:
                # A failover has lost the end of this run.
                del self.sent[player]
            early = self._early_scores.pop(player, 0)
            self._send_if_new(player, score if outcome else max(score, early), outcome)
        self._cancel_timer()
        if (ms := state.next_change_ms) is not None:
            # A timer may fire up to a millisecond early, and would then find nothing to do.
            self._timer = asyncio.get_running_loop().call_later((ms + 1) / 1000, self.refresh_soon)

    def _send_if_new(self, player: str, score: int, outcome: str | None) -> None:
        assert self.sent is not None
        sent = self.sent.get(player, Progress(-1))
        has_just_ended = outcome and outcome != sent.outcome
        has_risen = not sent.outcome and score > sent.score and player != self.player
        if has_just_ended or has_risen:
            self.sent[player] = Progress(score, outcome)
            self.connection.send_frame(views.progress(self.race, player, score, outcome))

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
