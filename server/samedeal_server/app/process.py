"""What the server and each of its workers need of their process: a loop, signals and files."""

import asyncio
import gc
import resource
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from samedeal_server.errors import StartupError

# macOS reports no hard limit, yet refuses a soft one above its own ceiling.
_FILES_WHEN_UNLIMITED = (1_048_576, 61_440, 10_240)
# The spare files of transport/caps.py, and one for each seat of a full room.
_FEWEST_FILES = 256 + 16
# Imports make many objects and next to no garbage. A node that is ready collects on a timer.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run_until_stopped(main: Callable[[asyncio.Event], Coroutine[Any, Any, None]]) -> None:
    """Run `main` with an event that Ctrl-C, SIGTERM or a closed terminal sets."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _raise_open_files_limit()
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup asks us to stay
        signals.append(signal.SIGHUP)

    async def stoppable() -> None:
        stop = asyncio.Event()
        for number in signals:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await main(stop)

    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            runner.run(stoppable())
    finally:
        # A second Ctrl-C must not turn a clean exit into a traceback.
        for number in signals:
            signal.signal(number, signal.SIG_IGN)


def check_open_files() -> None:
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if limit != resource.RLIM_INFINITY and limit < _FEWEST_FILES:
        raise StartupError(
            f"This process may open only {limit} files, which leaves no room for players. It "
            f"needs {_FEWEST_FILES} at least: raise the hard limit (ulimit -Hn, LimitNOFILE)."
        )


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def _raise_open_files_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for limit in _FILES_WHEN_UNLIMITED if hard == resource.RLIM_INFINITY else (hard,):
        with suppress(ValueError, OSError):
            if soft != resource.RLIM_INFINITY and limit > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return
