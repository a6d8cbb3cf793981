"""The server's life: take the port, start the store, serve, and undo each in turn."""

import asyncio
from contextlib import AsyncExitStack, suppress
from functools import partial

import structlog

from samedeal_server import logs
from samedeal_server.app.listener import browser_address, listen
from samedeal_server.app.process import check_open_files, run_until_stopped
from samedeal_server.app.settings import Settings
from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.server import default_data_dir, embedded_redis

log = structlog.get_logger()


def launch(settings: Settings) -> None:
    """Serve until a signal says to stop. Raises `StartupError`."""
    logs.configure(settings.log_level)
    # A bad URL is refused before anything is started.
    settings.archive()
    run_until_stopped(partial(_serve, settings))


async def _serve(settings: Settings, stop: asyncio.Event) -> None:
    check_open_files()
    if settings.workers == 1:
        from samedeal_server.app.node import serve
    else:
        from samedeal_server.app.supervisor import supervise as serve

    async with AsyncExitStack() as stack:
        sock = stack.enter_context(listen(settings.host, settings.port))
        address = browser_address(sock)
        redis_url = settings.redis_url or await _start_embedded(settings, stack, stop)
        if redis_url is None:
            return

        def ready() -> None:
            store = settings.redis_url or str(settings.data_dir or default_data_dir())
            log.info("server_ready", host=settings.host, workers=settings.workers, store=store)
            with suppress(OSError):
                print(f"Samedeal is ready at {address}", flush=True)
                if settings.invite_key:
                    print(
                        f"Invite players with {_invite_link(address, settings.invite_key)}",
                        flush=True,
                    )

        try:
            await serve(settings, redis_url, sock, stop, ready)
        except StartupError:
            # The same Ctrl-C can end a child in the instant before it leaves our process group.
            if not stop.is_set():
                raise
    log.info("server_stopped")


def _invite_link(address: str, key: str) -> str:
    """Only letters and digits are left bare, since a chat program may cut a link at any other."""
    escaped = (chr(byte) if bytes([byte]).isalnum() else f"%{byte:02X}" for byte in key.encode())
    return f"{address.rstrip('/')}/#/invite/{''.join(escaped)}"


async def _start_embedded(
    settings: Settings, stack: AsyncExitStack, stop: asyncio.Event
) -> str | None:
    """The Redis's URL, or None if we are told to stop while it loads."""
    starting = asyncio.create_task(stack.enter_async_context(embedded_redis(settings.data_dir)))
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([starting, stopping], return_when=asyncio.FIRST_COMPLETED)
    starting.cancel()
    stopping.cancel()
    await asyncio.wait([starting, stopping])
    if starting.cancelled() or (stop.is_set() and starting.exception()):
        return None
    return starting.result()
