"""Whether one node holds twice the crowd, with none dropped, and in how much memory."""

import resource

from bench.options import Options
from bench.report import Figure, note
from bench.scenarios.crowd import KIB_A_PLAYER, trial

# What a node keeps back from its connections, and a little more.
_OTHER_FILES = 300


async def measure(options: Options) -> list[Figure]:
    wanted, (_, hard) = 2 * options.players, resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted + _OTHER_FILES
    if hard != resource.RLIM_INFINITY and hard < files:
        note(f"  A process may open only {hard:,} files here, which is too few for {wanted:,}.")
        files = hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    count = (files - _OTHER_FILES) // 2 * 2
    sample = await trial("Samedeal", count, options)
    return [
        Figure("racing players", "players", [count]),
        Figure(f"short of {wanted:,}", "players", [wanted - count], 0),
        Figure("dropped", "players", [sample["dropped"]], 0),
        Figure("memory per player", "KiB", [sample["kib"]], KIB_A_PLAYER),
        Figure("moves", "a second", [sample["rate"]]),
        Figure("acknowledgement, p99", "ms", [sample["p99"]]),
    ]
