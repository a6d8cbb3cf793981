"""Measure Samedeal against its speed and memory targets, on servers started on loopback."""

import argparse
import json
import os
import platform
import resource
import signal
import sys
import time
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import psutil
import uvloop

from bench.options import QUICK, Options
from bench.report import BenchError, note, show
from bench.scenarios import (
    analysis,
    archive,
    bystander,
    capacity,
    crowd,
    deals,
    events,
    fair_play,
    first_visit,
    lag,
    leaderboards,
    moves,
    pairing,
    races,
    reconnect,
    sign_ins,
    soak,
    start,
    storage,
    watchers,
)
from samedeal_protocol.games import GAMES
from samedeal_server import logs
from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.binary import find_redis, release_of

SCENARIOS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        moves,
        crowd,
        capacity,
        pairing,
        races,
        reconnect,
        sign_ins,
        deals,
        analysis,
        start,
        first_visit,
        leaderboards,
        events,
        watchers,
        bystander,
        storage,
        archive,
        lag,
        soak,
        fair_play,
    )
}
ONLY_BY_NAME = ("analysis", "lag", "soak", "fair_play")
SPARE_FILES = 1000


def main() -> None:
    given = _arguments()
    names = given.pop("scenarios") or [name for name in SCENARIOS if name not in ONLY_BY_NAME]
    as_json = given.pop("json")
    sizes = QUICK if given.pop("quick") else {}
    given["games"] = tuple(given["games"] or GAMES)
    options = Options(**sizes | {key: value for key, value in given.items() if value is not None})
    logs.configure("warning")
    # Unwind as on Ctrl-C, so that no server outlives us.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    results = {}
    try:
        machine = _machine()
        note(machine)
        _allow_files(max(options.players, options.reconnecting, options.watchers) + SPARE_FILES)
        for name in names:
            note(name)
            began = time.monotonic()
            figures = uvloop.run(SCENARIOS[name].measure(options))
            note(f"  took {time.monotonic() - began:.0f} s")
            results[name] = [asdict(f) | {"value": f.value, "met": f.met} for f in figures]
            if not as_json:
                show(f"{name}: {SCENARIOS[name].__doc__}", figures)
    except (BenchError, StartupError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        if as_json and results:
            report = {"machine": machine, "options": asdict(options), "scenarios": results}
            print(json.dumps(report, indent=2, default=str, ensure_ascii=False))


def _arguments() -> dict[str, Any]:
    listing = "\n".join(f"  {name:13}{module.__doc__}" for name, module in SCENARIOS.items())
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog=f"scenarios:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "scenarios",
        nargs="*",
        metavar="SCENARIO",
        help=f"by default, all but {', '.join(ONLY_BY_NAME)}",
    )
    add("--quick", action="store_true", help="tiny sizes, to see that everything runs")
    add("--json", action="store_true", help="print JSON in place of tables")
    add("--game", dest="games", action="append", choices=list(GAMES), help="only this game")
    add("--no-colyseus", dest="colyseus", action="store_false", help="leave out Colyseus")
    add("--profile", type=Path, metavar="DIR", help="profile the node with py-spy, and Redis")
    sizes = [option for option in fields(Options) if option.metadata]
    for option in sizes:
        text = f"{option.metadata['help']} ({option.default:,})"
        add(f"--{option.name.replace('_', '-')}", type=type(option.default), metavar="N", help=text)
    given = vars(parser.parse_args())
    for name in given["scenarios"]:
        if name not in SCENARIOS:
            parser.error(f"there is no scenario {name!r}; choose from {', '.join(SCENARIOS)}")
    for option in sizes:
        value, least = given[option.name], option.metadata["least"]
        if value is not None and value < least:
            parser.error(f"--{option.name.replace('_', '-')} must be at least {least}")
    return given


def _allow_files(needed: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        if soft != resource.RLIM_INFINITY and soft < needed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    except (ValueError, OSError):
        raise BenchError(
            f"These sizes need {needed:,} open files. Raise `ulimit -n`, or lower --players."
        ) from None


def _machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    rows = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [row.partition(":")[2].strip() for row in rows if row.startswith("model name")]
    return (
        f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}, {release_of(find_redis())}"
    )


if __name__ == "__main__":
    main()
