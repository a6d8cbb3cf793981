"""The sizes of a run. The defaults are those at which the targets are set."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from samedeal_protocol.games import GAMES


def _option(default: float, least: float, help: str) -> Any:
    return field(default=default, metadata={"help": help, "least": least})


@dataclass(frozen=True)
class Options:
    runs: int = _option(3, 1, "interleaved runs of which the median is taken")
    seconds: float = _option(6.0, 0.1, "length of each measurement")
    connections: int = _option(200, 2, "players in a closed loop")
    players: int = _option(10_000, 20, "players in a crowd; a tenth is the smaller one")
    period: float = _option(2.0, 0.01, "seconds between one player's moves in a crowd")
    reconnecting: int = _option(5_000, 2, "players who reconnect at once")
    signing_in: int = _option(300, 1, "people who sign in over and over while others race")
    entrants: int = _option(500, 4, "players in an event; a tenth is the smaller one")
    watchers: int = _option(5_000, 20, "watchers of one open table, besides 480 of them")
    hogs: int = _option(480, 16, "connections of the client beside a bystander")
    races: int = _option(200, 1, "rated races to play for each game")
    deals: int = _option(200, 1, "deals to prove for each game")
    analyses: int = _option(10, 0, "lost runs to analyse for each game")
    planted: int = _option(200, 0, "losing moves to plant in each of two games")
    endings: int = _option(10, 0, "deals of each game whose endings get a plain search")
    board: int = _option(1_000_000, 1000, "players on a leaderboard; a tenth is the smaller one")
    archived: int = _option(1_000_000, 2000, "races in an archive; the smaller has a thousandth")
    cheats: int = _option(30, 1, "simulated cheats of each kind; honest kinds have five times that")
    soak_seconds: float = _option(600.0, 1, "length of the soak")
    games: tuple[str, ...] = tuple(GAMES)
    colyseus: bool = True
    profile: Path | None = None


QUICK: dict[str, Any] = {
    "runs": 1,
    "seconds": 1.0,
    "connections": 20,
    "players": 200,
    "period": 0.2,
    "reconnecting": 100,
    "signing_in": 10,
    "entrants": 20,
    "watchers": 40,
    "hogs": 16,
    "races": 10,
    "deals": 5,
    "analyses": 1,
    "planted": 2,
    "endings": 1,
    "board": 2_000,
    "archived": 10_000,
    "cheats": 1,
    "soak_seconds": 5.0,
}
