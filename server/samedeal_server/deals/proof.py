"""Proving a deal winnable. This runs in a solver process, so it imports only the games."""

import time
from typing import NamedTuple

from samedeal_protocol.games import Game, Run


class Proof(NamedTuple):
    # A winning line with spaces between its moves, or None if the search gave up.
    solution: str | None
    cpu_s: float


def prove(game: Game, seed: str) -> Proof:
    """A line counts only if it wins when it is replayed through the rules."""
    began = time.process_time()
    line = game.solve(seed) or []
    wins = bool(line) and Run(game, seed, line).outcome == "cleared"
    return Proof(" ".join(line) if wins else None, time.process_time() - began)
