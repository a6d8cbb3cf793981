"""Latency, memory and CPU with a crowd of racing players on one node, in an open loop."""

from functools import partial
from statistics import median

from bench.load import playing, yardsticks
from bench.options import Options
from bench.report import Figure, Sample, interleaved, ratios

P99_MS = 25.0
P99_TIMES_THE_ECHO = 3
KIB_A_PLAYER = 20.0
TIMES_COLYSEUS = 0.8
QUIET_TIMES_BUSY = 2.5


async def measure(options: Options) -> list[Figure]:
    many, few = options.players, options.players // 10
    small = f"Samedeal with {few:,}"
    trials = {
        name: partial(trial, name, many, options) for name in [*yardsticks(options), "Samedeal"]
    }
    trials[small] = partial(trial, "Samedeal", few, options)
    results = await interleaved(options.runs, trials)
    p99 = max(P99_MS, P99_TIMES_THE_ECHO * median(results["echo"]["p99"]))
    targets = {"p99": p99, "dropped": 0, "kib": KIB_A_PLAYER}
    figures = []
    for name, result in results.items():
        # One drop in any run is a miss, whatever the median.
        result["dropped"] = [sum(result["dropped"])]
        for key, label, unit in (
            ("rate", "moves", "a second"),
            *((key, f"acknowledgement, {key}", "ms") for key in ("p50", "p99", "p99.9", "max")),
            ("dropped", "dropped, in all runs", "players"),
            ("kib", "memory per player", "KiB"),
            ("cpu_us", "CPU per move", "µs"),
            ("generator", "load generator", "% of a core"),
        ):
            target = targets.get(key) if name == "Samedeal" else None
            figures.append(Figure(f"{name}: {label}", unit, result[key], target))
    ours = results["Samedeal"]["cpu_us"]
    if "Colyseus" in results:
        against = ratios(ours, results["Colyseus"]["cpu_us"])
        figures.append(Figure("CPU per move against Colyseus", "×", against, TIMES_COLYSEUS))
    quiet = ratios(results[small]["cpu_us"], ours)
    return [
        *figures,
        Figure(f"CPU per move, {few:,} against {many:,}", "×", quiet, QUIET_TIMES_BUSY),
    ]


async def trial(name: str, count: int, options: Options) -> Sample:
    async with playing(name, count, options) as (crowd, empty), crowd.paced():
        sample = await crowd.measure(f"crowd {count}")
        return sample | {"kib": (crowd.server.memory() - empty) / count / 1024}
