"""The stages of a seat, and what its client is sent on the way from one to another."""

from enum import Enum, Flag, auto

from .shapes import RaceState


class Stage(Enum):
    # Before the race is first read: how the connection came by the seat.
    SEATED = auto()  # The race began while the connection was open.
    RESUMED = auto()  # `hello` found it.
    ASKED_ABOUT = auto()  # A request named it.

    # After that: what the store last said.
    COUNTDOWN = auto()
    PLAYING = auto()
    TAKEN_OVER = auto()  # A newer connection of the player holds the run.
    ENDED = auto()  # The player's run is over, and the race isn't settled yet.
    SETTLED = auto()


class Send(Flag):
    """The messages, in the order in which they go."""

    NOTHING = 0
    START = auto()
    PROGRESS = auto()
    BOARD = auto()
    BOARD_IF_CHANGED = auto()
    END = auto()


_SEATED = {
    Stage.COUNTDOWN: Send.START | Send.PROGRESS,
    Stage.PLAYING: Send.START | Send.PROGRESS | Send.BOARD,
    Stage.TAKEN_OVER: Send.START | Send.PROGRESS,
    Stage.ENDED: Send.START | Send.PROGRESS,
    Stage.SETTLED: Send.START | Send.PROGRESS | Send.END,
}
_RESUMED = _SEATED | {Stage.ENDED: Send.PROGRESS, Stage.SETTLED: Send.END}
_WITHOUT_BOARD = {
    Stage.COUNTDOWN: Send.PROGRESS,
    Stage.PLAYING: Send.PROGRESS | Send.BOARD,
    Stage.TAKEN_OVER: Send.PROGRESS,
    Stage.ENDED: Send.PROGRESS,
    Stage.SETTLED: Send.PROGRESS | Send.END,
}

#: `SENDS[before][now]`. Any stage can follow any other, since a failover can lose the last writes.
SENDS: dict[Stage, dict[Stage, Send]] = {
    Stage.SEATED: _SEATED,
    Stage.RESUMED: _RESUMED,
    Stage.ASKED_ABOUT: _RESUMED | {Stage.SETTLED: Send.NOTHING},
    Stage.COUNTDOWN: _WITHOUT_BOARD,
    Stage.PLAYING: _WITHOUT_BOARD | {Stage.PLAYING: Send.PROGRESS | Send.BOARD_IF_CHANGED},
    Stage.TAKEN_OVER: _WITHOUT_BOARD,
    Stage.ENDED: _WITHOUT_BOARD,
    Stage.SETTLED: dict.fromkeys(_SEATED, Send.NOTHING),
}


def stage_of(state: RaceState, player: str, conn: str) -> Stage:
    if state.result:
        return Stage.SETTLED
    run = state.runs[player]
    if run.outcome:
        return Stage.ENDED
    if not state.has_started:
        return Stage.COUNTDOWN
    return Stage.PLAYING if run.conn == conn else Stage.TAKEN_OVER
