"""The one kind of damage to Redis's files that is mended without asking."""

import os
import re

import structlog

from samedeal_server.storage.embedded.data_dir import DataDir

# More than any one write. So many zeros are other damage, which may have hit acknowledged moves.
_MOST_ZEROS = 1 << 20

log = structlog.get_logger()


def drop_trailing_zeros(directory: DataDir) -> None:
    """A power cut can leave zeros in place of the last write, which was never acknowledged.

    No whole command ends in a zero, and Redis drops a last command that is cut short.
    """
    manifest = directory.manifest.read_bytes() if directory.manifest.exists() else b""
    names = re.findall(rb"^file ([\w.]+) seq \d+ type i\b", manifest, re.MULTILINE)
    if not names or not (last := directory.append_only / names[-1].decode()).exists():
        return
    with last.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _MOST_ZEROS, 0))
        tail = file.read()
        zeros = len(tail) - len(tail.rstrip(b"\0"))
        if 0 < zeros < _MOST_ZEROS:
            file.truncate(size - zeros)
            log.warning("embedded_redis_repaired", file=last.name, zero_bytes_dropped=zeros)
