"""The commands of `samedeal-admin` that let a player back in, or delete one."""

from typing import Annotated

import typer

from samedeal_protocol.messages import Player
from samedeal_server.accounts.recovery_codes import code_hash, new_recovery_code
from samedeal_server.leaderboards.boards import board_dates
from samedeal_server.moderation import review
from samedeal_server.storage.store import Store

from .admin_store import RedisUrlOption, on_store, who
from .backup import DataDirOption, fail
from .moderate import PlayerArgument, ReasonOption, operator


def recovery_link(
    player: PlayerArgument,
    site: Annotated[
        str, typer.Option(metavar="URL", help="The address at which players open the server.")
    ] = "http://localhost:8765",
    hours: Annotated[int, typer.Option(min=1, max=720, help="How long the link works.")] = 24,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Make a one-time link for a player who can't get back in. Whoever opens it becomes them."""
    acting, code = operator(reason).model_dump(), new_recovery_code()
    if not site.startswith(("http://", "https://")):
        fail("--site begins with https:// or http://, as in https://cards.example.org.")

    async def issue(store: Store) -> Player:
        found = (await review.identify(store, player)).player
        link = {"code": code_hash(code), "lasts_ms": hours * 3_600_000}
        await store.call("accounts.operating.issue_link", player=found.id, operator=acting, **link)
        return found

    print(f"Give this only to {who(on_store(issue, data_dir, redis_url))}.", end=" ")
    print(f"It works once, within {hours} h:\n{site.rstrip('/')}/#/recover/{code}")


def delete(
    player: PlayerArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Delete a player for good, as they can themselves, and free their handle."""
    acting = operator(reason).model_dump()
    found = on_store(lambda store: review.identify(store, player), data_dir, redis_url).player
    if not yes:
        typer.confirm(f"Delete {who(found)} and all their results for good?", abort=True)

    async def erase(store: Store) -> None:
        dates = await board_dates(store)
        await store.call("accounts.operating.delete", player=found.id, operator=acting, dates=dates)

    on_store(erase, data_dir, redis_url)
    print(f"Deleted {who(found)}.")
