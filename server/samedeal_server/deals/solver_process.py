"""A node's child process, which does the work that is too slow for the event loop.

It answers one line of JSON with another, and ends when its input does, so it can't outlive a
node that is killed.
"""

import hmac
import itertools
import json
import os
import secrets
import sys
from collections.abc import Iterable
from typing import Any

from samedeal_protocol.games import GAMES, Game, Run, house_run


def first_winnable(game: Game, seeds: Iterable[str]) -> tuple[str, str]:
    """The first seed whose solution holds when it is replayed through the rules."""
    for seed in seeds:
        line = game.solve(seed)
        if line and Run(game, seed, line).outcome == "cleared":
            return seed, " ".join(line)
    raise LookupError("no seed was solved")


def answer(job: str, game: Game, *args: str) -> Any:
    if job == "house":
        return house_run(game, *args)
    if job == "daily":
        secret, date = args
        texts = (f"daily:{game.id}:{date}:{attempt}".encode() for attempt in itertools.count())
        return first_winnable(
            game, (hmac.digest(secret.encode(), t, "sha256").hex() for t in texts)
        )
    return first_winnable(game, iter(lambda: secrets.token_hex(32), None))


def main() -> None:
    for done, line in enumerate(sys.stdin):
        # The node waits for its first deal of each game. After that, moves come first.
        if done == len(GAMES) and hasattr(os, "nice"):
            os.nice(10)
        job, game, *args = json.loads(line)
        try:
            os.write(1, json.dumps(answer(job, GAMES[game], *args)).encode() + b"\n")
        except BrokenPipeError:
            return


if __name__ == "__main__":
    main()
