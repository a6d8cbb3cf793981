"""The `samedeal-admin` command. It works on the store, so every node sees a change at once."""

from typing import Annotated

import typer

from samedeal_protocol.messages import clean_name
from samedeal_server.moderation import moderation

from . import backup, suspects
from .admin_store import RedisUrlOption, on_store, who
from .backup import DataDirOption, fail

PlayerId = Annotated[str, typer.Argument(help="The player's id, as in a profile's address.")]

app = typer.Typer(
    help="Look after a Samedeal server.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(suspects.suspects)


@app.command()
def rename(
    player: PlayerId,
    name: Annotated[str, typer.Argument(help="The new name.")],
    lock: Annotated[bool, typer.Option(help="Keep the player from changing it.")] = True,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Change a player's name."""
    try:
        cleaned = clean_name(name)
    except ValueError as error:
        fail(f"That name won't do: {error}.")
    renamed = on_store(
        lambda store: moderation.rename(store, player, cleaned, lock), data_dir, redis_url
    )
    print(f"Renamed {who(renamed)}.")


@app.command()
def ban(player: PlayerId, data_dir: DataDirOption = None, redis_url: RedisUrlOption = None) -> None:
    """Stop a player's run, disconnect them, refuse their token and take them off every board."""
    banned = on_store(lambda store: moderation.ban(store, player), data_dir, redis_url)
    print(f"Banned {who(banned)}.")


@app.command()
def unban(
    player: PlayerId, data_dir: DataDirOption = None, redis_url: RedisUrlOption = None
) -> None:
    """Let a banned player come back. They return to the boards with their next results."""
    unbanned = on_store(lambda store: moderation.unban(store, player), data_dir, redis_url)
    print(f"Unbanned {who(unbanned)}.")


@app.command()
def strike(
    race: Annotated[str, typer.Argument(help="The race's id.")],
    player: PlayerId,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Take one result off the daily, season and fastest boards."""
    boards = on_store(lambda store: moderation.strike(store, race, player), data_dir, redis_url)
    print(f"Struck from {' and '.join(boards)}." if boards else "That result is on no board.")


def main() -> None:
    app()
