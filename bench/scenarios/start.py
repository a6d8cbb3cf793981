"""Time from starting the server to its "ready", against release 1.0.0 from the git history."""

import asyncio
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from bench.options import Options
from bench.report import BenchError, Figure, Sample, interleaved, ratios
from bench.servers import ROOT, SCRATCH, START_S

RELEASE_COMMIT = "a778aee"
TIMES_THE_RELEASE = 1.5
# A start is short, so it takes more of them to see through the noise.
STARTS_A_RUN = 3
_PACKAGE_FOLDERS = ("protocol", "server", "client_ref")


async def measure(options: Options) -> list[Figure]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as release:
        _unpack_release(release)
        trials = {"1.0.0": partial(_start, Path(release)), "now": partial(_start, ROOT)}
        # The first start of each compiles its bytecode.
        await interleaved(1, trials)
        results = await interleaved(options.runs * STARTS_A_RUN, trials)
    figures = []
    for name, result in results.items():
        figures.append(Figure(f"{name}: start to ready", "s", result["seconds"]))
        figures.append(Figure(f"{name}: CPU until then", "s", result["cpu"]))
    against = ratios(results["now"]["seconds"], results["1.0.0"]["seconds"])
    return [*figures, Figure("now against 1.0.0", "×", against, TIMES_THE_RELEASE)]


def _unpack_release(folder: str) -> None:
    command = ["git", "archive", RELEASE_COMMIT, *_PACKAGE_FOLDERS]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise BenchError(f"This needs a git clone that has commit {RELEASE_COMMIT}.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")


async def _start(source: Path) -> Sample:
    """One start of the code in `source`, with the defaults and an empty embedded Redis."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("SAMEDEAL_")}
    environment["PYTHONPATH"] = os.pathsep.join(str(source / name) for name in _PACKAGE_FOLDERS)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as data:
        flags = ["--port", "0", "--data-dir", data, "--log-level", "warning"]
        began = time.perf_counter()
        with psutil.Popen(
            [sys.executable, "-m", "samedeal_server", *flags],
            env=environment,
            stdout=subprocess.PIPE,
        ) as server:
            try:
                line = await asyncio.wait_for(asyncio.to_thread(server.stdout.readline), START_S)
                if b"ready" not in line:
                    raise BenchError(f"The server in {source} didn't start.")
                seconds = time.perf_counter() - began
                family = [server, *server.children(recursive=True)]
                return {"seconds": seconds, "cpu": sum(sum(p.cpu_times()[:4]) for p in family)}
            finally:
                server.terminate()
