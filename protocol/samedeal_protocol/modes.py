"""What each mode of race allows and counts for. Code asks for a flag, never for a mode's name.

A race is stored with its mode's flags, so it ends under the rules that it started with.
"""

from enum import StrEnum, auto


class Flag(StrEnum):
    #: The race changes ratings, and a clear goes on the `fastest` board.
    RATED = auto()
    #: The run is a player's one attempt at a daily, for the `daily` and `season` boards.
    DAILY = auto()
    #: `list_races` shows the race while it runs.
    LISTED = auto()
    #: The seed, boards and record stay secret after the race, while others can play its deal.
    SEALED = auto()
    #: The deal is always the server's choice, so a record must hold a winning line.
    PROVED = auto()
    #: The boards are sent after a countdown.
    COUNTDOWN = auto()
    #: In a race of two, a clear ends the other run as `beaten`.
    CLEAR_BEATS = auto()
    #: A player who makes no first move in time is `absent`.
    FIRST_MOVE_DUE = auto()
    #: A player who stays disconnected is `absent`.
    PRESENCE_DUE = auto()
    #: Its host or organiser can stop the runs once nobody has moved for a while.
    ENDS_IF_IDLE = auto()
    #: The clock stands still while no node is serving.
    OUTAGE_PAUSES = auto()
    #: Moves can be taken back, and hints asked for.
    UNDO = auto()
    #: Starting something else stops the run, where it would otherwise be refused.
    YIELDS = auto()
    #: The players can agree to race each other again.
    REMATCH = auto()
    #: If no move is made, the race enters no history and is soon forgotten.
    KEPT_IF_PLAYED = auto()
    #: The player can't have known the deal, unless its seed was chosen, so it is in their totals.
    COUNTED = auto()


_AGAINST_OTHERS = frozenset({Flag.COUNTDOWN, Flag.CLEAR_BEATS, Flag.PRESENCE_DUE})

MODES: dict[str, frozenset[Flag]] = {
    "ranked": _AGAINST_OTHERS
    | {Flag.RATED, Flag.FIRST_MOVE_DUE, Flag.LISTED, Flag.PROVED, Flag.REMATCH, Flag.COUNTED},
    "rematch": _AGAINST_OTHERS | {Flag.LISTED, Flag.PROVED, Flag.REMATCH, Flag.COUNTED},
    "room": _AGAINST_OTHERS | {Flag.ENDS_IF_IDLE, Flag.REMATCH, Flag.COUNTED},
    "house": _AGAINST_OTHERS | {Flag.LISTED, Flag.PROVED, Flag.COUNTED},
    "ghost": _AGAINST_OTHERS,
    # An arena's races have CLEAR_BEATS and FIRST_MOVE_DUE in place of ENDS_IF_IDLE.
    "event": (_AGAINST_OTHERS - {Flag.CLEAR_BEATS})
    | {Flag.ENDS_IF_IDLE, Flag.SEALED, Flag.PROVED, Flag.COUNTED},
    "daily": frozenset({Flag.DAILY, Flag.SEALED, Flag.OUTAGE_PAUSES, Flag.PROVED, Flag.COUNTED}),
    "past_daily": frozenset({Flag.PROVED}),
    "practice": frozenset({Flag.UNDO, Flag.YIELDS, Flag.KEPT_IF_PLAYED}),
}


def has_flag(mode: str | None, flag: Flag) -> bool:
    """A mode that this release doesn't know has no flags."""
    return flag in MODES.get(mode or "", ())
