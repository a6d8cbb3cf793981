"""The `samedeal-admin` command. It works on the store, so every node sees a change at once."""

import asyncio
import datetime
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer

from samedeal_protocol.messages import Player, clean_name
from samedeal_protocol.modes import Flag, has_flag
from samedeal_server import logs
from samedeal_server.errors import StartupError, StoreUnavailable
from samedeal_server.moderation import moderation
from samedeal_server.refusals import Refusal
from samedeal_server.storage.embedded import server as embedded
from samedeal_server.storage.store import Store, store_for_operator

from . import backup
from .backup import DataDirOption, fail

T = TypeVar("T")

# Fewer cards than this can fall quickly by luck.
_LEAST_SCORE = 20

RedisUrlOption = Annotated[
    str | None,
    typer.Option(envvar="SAMEDEAL_REDIS_URL", metavar="URL", help="The server's own Redis."),
]
PlayerId = Annotated[str, typer.Argument(help="The player's id, as in a profile's address.")]

app = typer.Typer(
    help="Look after a Samedeal server.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(backup.backup)
app.command()(backup.restore)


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
    renamed = _run(
        lambda store: moderation.rename(store, player, cleaned, lock), data_dir, redis_url
    )
    print(f"Renamed {_who(renamed)}.")


@app.command()
def ban(player: PlayerId, data_dir: DataDirOption = None, redis_url: RedisUrlOption = None) -> None:
    """Stop a player's run, disconnect them, refuse their token and take them off every board."""
    banned = _run(lambda store: moderation.ban(store, player), data_dir, redis_url)
    print(f"Banned {_who(banned)}.")


@app.command()
def unban(
    player: PlayerId, data_dir: DataDirOption = None, redis_url: RedisUrlOption = None
) -> None:
    """Let a banned player come back. They return to the boards with their next results."""
    unbanned = _run(lambda store: moderation.unban(store, player), data_dir, redis_url)
    print(f"Unbanned {_who(unbanned)}.")


@app.command()
def strike(
    race: Annotated[str, typer.Argument(help="The race's id.")],
    player: PlayerId,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Take one result off the daily, season and fastest boards."""
    boards = _run(lambda store: moderation.strike(store, race, player), data_dir, redis_url)
    print(f"Struck from {' and '.join(boards)}." if boards else "That result is on no board.")


@app.command()
def suspects(
    ms_per_card: Annotated[
        int, typer.Option(min=1, help="List results that took less than this for each card.")
    ] = 400,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """List humans' rated and daily results that were played at an inhuman pace, fastest first."""

    async def find(store: Store) -> set[tuple[int, str]]:
        found = set()
        async for race in moderation.results(store):
            day = datetime.datetime.fromtimestamp(race.ended_at / 1000, datetime.UTC).date()
            counts = has_flag(race.mode, Flag.RATED) or has_flag(race.mode, Flag.DAILY)
            for run in race.result.standings if counts else ():
                pace = run.time_ms // max(run.score, 1)
                if not run.player.bot and run.score >= _LEAST_SCORE and pace < ms_per_card:
                    row = run.score, day, race.game, race.mode, race.race, _who(run.player)
                    found.add((pace, "\t".join(map(str, row))))
        return found

    rows = sorted(_run(find, data_dir, redis_url))
    print("ms/card\tscore\tdate\tgame\tmode\trace\tplayer" if rows else "No result is that fast.")
    for pace, row in rows:
        print(f"{pace}\t{row}")


def _who(player: Player) -> str:
    return f"{player.id} ({logs.one_line(player.name)})"


def _run(job: Callable[[Store], Awaitable[T]], data_dir: DataDirOption, redis_url: str | None) -> T:
    async def work() -> T:
        async with store_for_operator(redis_url or embedded.running_url(data_dir)) as store:
            return await job(store)

    logs.configure("error")
    try:
        return asyncio.run(work())
    except StartupError as error:
        fail(str(error))
    except Refusal as refusal:
        fail(str(refusal))
    except StoreUnavailable:
        fail("Redis stopped answering. The command is safe to run again.")


def main() -> None:
    app()
