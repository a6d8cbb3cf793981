"""One process of a pool. It reads jobs from the socket on its standard input, and answers there.

A job and its answer are each a pickle, after its length. The answer is `(result, None)`, or
`(None, traceback)`, and a `(report,)` may come before it any number of times. Keep the imports here
few: they delay the first job of every process.
"""

import os
import pickle
import queue
import struct
import threading
import time
import traceback
from contextlib import suppress

LENGTH = struct.Struct("!I")

# A new process has someone waiting for it. One with steady work gives way to players' moves.
_LOW_PRIORITY_AFTER_CPU_S = 0.5
_LOW_PRIORITY = 10


def packed(value: object) -> bytes:
    data = pickle.dumps(value)
    return LENGTH.pack(len(data)) + data


def report(value: object) -> None:
    """For a job: pass a value to the caller's `on_report`."""
    with open(0, "wb", closefd=False) as node:
        node.write(packed((value,)))


def lower_priority(niceness: int) -> None:
    """Be at least this nice from now on."""
    os.nice(max(niceness - os.nice(0), 0))


def _read_jobs(jobs: queue.SimpleQueue[bytes]) -> None:
    """End the process as soon as the node is gone, even in the middle of a job."""
    with suppress(OSError, struct.error), open(0, "rb", closefd=False) as node:
        while True:
            (length,) = LENGTH.unpack(node.read(LENGTH.size))
            jobs.put(node.read(length))
    os._exit(0)


def _answer(job: bytes) -> bytes:
    try:
        function, args = pickle.loads(job)
        return packed((function(*args), None))
    except Exception:
        return packed((None, traceback.format_exc()))


def main() -> None:
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_jobs, args=(jobs,), daemon=True).start()
    with suppress(ConnectionError), open(0, "wb", closefd=False) as node:
        while True:
            node.write(_answer(jobs.get()))
            node.flush()
            if time.process_time() > _LOW_PRIORITY_AFTER_CPU_S:
                lower_priority(_LOW_PRIORITY)


if __name__ == "__main__":
    main()
