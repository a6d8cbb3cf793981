"""Play on a Samedeal server from Python.

async with connect("localhost:8765", name="Ada", bot=True) as client:
    race = await client.queue("bobby")
    while race.playing:
        await race.move(choose(race.board))
    print((await race.result()).standings)
"""

from samedeal_protocol.games import Board, Memory, View, get_game

from .client import Client, connect
from .errors import (
    AlreadyPlayed,
    AnalysisFailed,
    BadAddress,
    BadCredentials,
    BadRequest,
    BadToken,
    Banned,
    Busy,
    Disconnected,
    HandleTaken,
    HelloRequired,
    IllegalMove,
    InviteRequired,
    NotAllowed,
    NotFound,
    NotRevealed,
    NotStarted,
    RateLimited,
    Refused,
    Replaced,
    RoomFull,
    SamedealError,
    SeatTaken,
    Unavailable,
    Unreachable,
    UnsupportedProtocol,
    Withdrawn,
)
from .events import Event, Reconnected, Reconnecting
from .race import Race
from .watching import WatchedRace, WatchedRoom

__all__ = [
    "AlreadyPlayed",
    "AnalysisFailed",
    "BadAddress",
    "BadCredentials",
    "BadRequest",
    "BadToken",
    "Banned",
    "Board",
    "Busy",
    "Client",
    "Disconnected",
    "Event",
    "HandleTaken",
    "HelloRequired",
    "IllegalMove",
    "InviteRequired",
    "Memory",
    "NotAllowed",
    "NotFound",
    "NotRevealed",
    "NotStarted",
    "Race",
    "RateLimited",
    "Reconnected",
    "Reconnecting",
    "Refused",
    "Replaced",
    "RoomFull",
    "SamedealError",
    "SeatTaken",
    "Unavailable",
    "Unreachable",
    "UnsupportedProtocol",
    "View",
    "WatchedRace",
    "WatchedRoom",
    "Withdrawn",
    "connect",
    "get_game",
]
