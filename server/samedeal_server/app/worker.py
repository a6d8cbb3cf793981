"""One node under the supervisor: `python -m samedeal_server.app.worker LISTENER_FD CHANNEL_FD`.

Over the channel the supervisor sends one JSON line, the `Orders`, which keeps passwords out of
the process list. The worker answers one line: `READY`, or why it can't start. The channel's
closing tells it to drain, so it also does when the supervisor is killed.
"""

import asyncio
import os
import shutil
import socket
import sys

from pydantic import BaseModel

from samedeal_server import logs
from samedeal_server.app.process import run_until_stopped
from samedeal_server.app.settings import Settings
from samedeal_server.errors import StartupError

READY = b"ready\n"
METRICS_DIR_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


class Orders(BaseModel):
    settings: Settings
    redis_url: str
    supervisor: int


async def _work(stop: asyncio.Event) -> None:
    # Imported here because the supervisor, which reads this module, must own no metrics.
    from samedeal_server.app.node import serve

    listener, channel = (socket.socket(fileno=int(fd)) for fd in sys.argv[1:])
    listener.set_inheritable(False)
    channel.set_inheritable(False)
    reader, writer = await asyncio.open_connection(sock=channel)
    line = await reader.readline()
    if not line:
        return
    orders = Orders.model_validate_json(line)
    logs.configure(orders.settings.log_level)
    closed = asyncio.create_task(_until_closed(reader))
    closed.add_done_callback(lambda _: stop.set())

    def report(answer: bytes) -> None:
        if not writer.is_closing():
            writer.write(answer)

    try:
        await serve(orders.settings, orders.redis_url, listener, stop, lambda: report(READY))
    except StartupError as error:
        report(logs.one_line(str(error)).encode() + b"\n")
    finally:
        writer.close()
        await closed
        if os.getppid() != orders.supervisor:
            shutil.rmtree(os.environ[METRICS_DIR_VARIABLE], ignore_errors=True)


async def _until_closed(reader: asyncio.StreamReader) -> None:
    try:
        await reader.read()
    except ConnectionError:
        return


if __name__ == "__main__":
    run_until_stopped(_work)
