"""The commands of `samedeal-admin` that change a player or a result."""

import getpass
from collections.abc import Awaitable, Callable
from typing import Annotated

import typer

from samedeal_protocol import pasted
from samedeal_protocol.messages import clean_name
from samedeal_protocol.printable import plain
from samedeal_server.moderation import review
from samedeal_server.moderation.actions import Operator
from samedeal_server.moderation.moderation import Change, Moderator
from samedeal_server.storage.store import Store

from .admin_store import RedisUrlOption, on_store, who
from .backup import ArchiveUrlOption, DataDirOption, fail

_REASON_LENGTH = 500

# A command line can hold bytes that are no text. `plain` turns them into escapes.
PlayerArgument = Annotated[
    str,
    typer.Argument(
        help="The player's id, name or @handle, or their profile's link.", callback=plain
    ),
]
RaceArgument = Annotated[
    str,
    typer.Argument(
        help="The race's id, or a link to it.", callback=lambda text: plain(pasted.race_id(text))
    ),
]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the log.")]


def rename(
    player: PlayerArgument,
    name: Annotated[str, typer.Argument(help="The new name.")],
    lock: Annotated[bool, typer.Option(help="Keep the player from changing it.")] = True,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Change a player's name."""
    try:
        cleaned = clean_name(name)
    except ValueError as error:
        fail(f"That name won't do: {error}.")
    change = _make(lambda by, id: by.rename(id, cleaned, lock), player, reason, data_dir, redis_url)
    print(f"Renamed {who(change.player)}.")


def ban(
    player: PlayerArgument,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Stop a player's run, disconnect them, refuse their token and hide them on every board."""
    change = _make(Moderator.ban, player, reason, data_dir, redis_url)
    named = who(change.player)
    print(f"Banned {named}." if change.changed else f"{named} is banned already.")


def unban(
    player: PlayerArgument,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Let a banned player come back, with all their results that aren't struck."""
    change = _make(Moderator.unban, player, reason, data_dir, redis_url)
    named = who(change.player)
    print(f"Unbanned {named}." if change.changed else f"{named} isn't banned.")


def strike(
    race: RaceArgument,
    player: PlayerArgument,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    archive_url: ArchiveUrlOption = None,
) -> None:
    """Take one result off the daily, season and fastest boards."""
    change = _make(
        lambda by, id: by.strike(id, race), player, reason, data_dir, redis_url, archive_url
    )
    boards = " and ".join(change.boards)
    print(f"Struck from {boards}." if change.changed else "That result is on no board.")


def unstrike(
    race: RaceArgument,
    player: PlayerArgument,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Put a struck result back on its boards."""
    change = _make(lambda by, id: by.unstrike(id, race), player, reason, data_dir, redis_url)
    boards = " and ".join(change.boards)
    print(f"Restored to {boards}." if change.changed else "That result isn't struck.")


def operator(reason: str) -> Operator:
    """Whoever runs this command."""
    if len(reason) > _REASON_LENGTH:
        fail(f"A reason has at most {_REASON_LENGTH} characters, not {len(reason)}.")
    try:
        name = getpass.getuser()
    except (KeyError, OSError):
        # A container's user may have no name.
        name = "unknown"
    return Operator(name=plain(name), reason=plain(reason))


def _make(
    change: Callable[[Moderator, str], Awaitable[Change]],
    player: str,
    reason: str,
    data_dir: DataDirOption,
    redis_url: RedisUrlOption,
    archive_url: str | None = None,
) -> Change:
    acting = operator(reason)

    async def job(store: Store) -> Change:
        found = await review.identify(store, player)
        return await change(Moderator(store, acting), found.player.id)

    return on_store(job, data_dir, redis_url, archive_url)
