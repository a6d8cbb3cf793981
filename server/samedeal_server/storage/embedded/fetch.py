"""Installs conda-forge's Redis: `python -m samedeal_server.storage.embedded.fetch PREFIX SPEC`.

It is a process of its own so that the server never carries rattler's threads and memory.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path


async def _install(prefix: Path, spec: str) -> None:
    import rattler

    # The channel's index is several times the size of Redis, and is needed only now.
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix="download-") as downloads:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=rattler.Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=Path(downloads, "packages"), show_progress=False
        )


if __name__ == "__main__":
    try:
        asyncio.run(_install(Path(sys.argv[1]), sys.argv[2]))
    except Exception as error:
        root_cause = str(error).rpartition("Caused by:")[2]
        print(" ".join(root_cause.split()) or type(error).__name__, flush=True)
        os._exit(1)
    # Skip the interpreter's shutdown, which rattler's threads would race with.
    os._exit(0)
