"""How the commands of `samedeal-admin` reach the store, and how they name a player."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Annotated, TypeVar

import typer

from samedeal_protocol.messages import Player
from samedeal_protocol.printable import plain
from samedeal_server import logs
from samedeal_server.errors import StartupError, StoreUnavailable
from samedeal_server.refusals import Refusal
from samedeal_server.storage.archive.location import choose
from samedeal_server.storage.embedded import server as embedded
from samedeal_server.storage.embedded.data_dir import DataDir
from samedeal_server.storage.store import Store, store_for_operator

from .backup import DataDirOption, fail

T = TypeVar("T")

RedisUrlOption = Annotated[
    str | None,
    typer.Option(envvar="SAMEDEAL_REDIS_URL", metavar="URL", help="The server's own Redis."),
]


def who(player: Player) -> str:
    handle = f" @{player.handle}" if player.handle else ""
    return f"{player.id}{handle} ({plain(player.name)})"


def on_store(
    job: Callable[[Store], Awaitable[T]],
    data_dir: DataDirOption,
    redis_url: str | None,
    archive_url: str | None = None,
    even_if_stopped: bool = False,
) -> T:
    """The job's result. If it can't be done, the command ends with one line that says why."""

    async def work() -> T:
        archive = choose(archive_url, redis_url, data_dir)
        async with AsyncExitStack() as stack:
            directory = DataDir(data_dir)
            if even_if_stopped and not redis_url and directory.read_record().writer:
                await stack.enter_async_context(embedded.redis_on(directory))
            url = redis_url or embedded.running_url(data_dir)
            return await job(await stack.enter_async_context(store_for_operator(url, archive)))

    logs.configure("error")
    try:
        return asyncio.run(work())
    except StartupError as error:
        fail(str(error))
    except Refusal as refusal:
        fail(str(refusal))
    except StoreUnavailable:
        fail("Redis stopped answering. The command is safe to run again.")
