"""Where a node and its Redis spend their time under load (`--profile DIR`)."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bench.report import BenchError, note
from bench.servers import Node, Server

SAMPLES_A_SECOND = 400
ROWS = 30


@asynccontextmanager
async def profiled(server: Server, name: str, directory: Path | None) -> AsyncIterator[None]:
    """Leaves NAME.txt, a summary, and NAME.stacks, which flame graph viewers open."""
    if directory is None or not isinstance(server, Node):
        yield
        return
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    program = shutil.which("py-spy", path=path)
    if program is None:
        raise BenchError("--profile needs py-spy: pip install py-spy")
    directory.mkdir(parents=True, exist_ok=True)
    stacks = directory / (re.sub(r"\W+", "-", name) + ".stacks")
    stacks.unlink(missing_ok=True)
    server.redis.config_resetstat()
    command = [program, "record", "--nonblocking", "--format", "raw", "--output", str(stacks)]
    command += ["--rate", str(SAMPLES_A_SECOND), "--pid", str(server.process.pid)]
    spy = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    try:
        yield
    finally:
        spy.send_signal(signal.SIGINT)
        await asyncio.to_thread(spy.wait)
    if not stacks.exists():
        raise BenchError("py-spy wrote no profile. It may need root to attach to the node.")
    summary = stacks.with_suffix(".txt")
    summary.write_text("\n".join([*_node_rows(stacks), *_redis_rows(server), ""]))
    note(f"  profile: {summary}")


def _node_rows(stacks: Path) -> list[str]:
    own: Counter[str] = Counter()
    within: Counter[str] = Counter()
    for row in stacks.read_text().splitlines():
        stack, _, samples = row.rpartition(" ")
        own[stack.rpartition(";")[2]] += int(samples)
        # Every stack begins with the same frames, down to the event loop.
        callbacks = re.sub(r".*asyncio/runners.py:\d+\);?", "", stack)
        for function in set(re.sub(r":\d+\)", ")", callbacks).split(";")) - {""}:
            within[function] += int(samples)
    rows = []
    for title, counts in (("lines, by their own time", own), ("functions, with callees", within)):
        rows.append(f"The node's {title} ({own.total()} samples)")
        rows += [f"{n / own.total():7.1%}  {place}" for place, n in counts.most_common(ROWS)]
        rows.append("")
    return rows


def _redis_rows(node: Node) -> list[str]:
    stats = sorted(node.redis.info("commandstats").items(), key=lambda item: -item[1]["usec"])
    return ["Redis's commands (a script's time includes that of its calls)"] + [
        f"{cost['usec'] / 1000:7.0f} ms {cost['calls']:9,} calls  {name.removeprefix('cmdstat_')}"
        for name, cost in stats[:ROWS]
    ]
