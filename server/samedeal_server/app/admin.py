"""The `samedeal-admin` command. It works on the store, so every node sees a change at once."""

import asyncio
import datetime
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer

from samedeal_protocol.messages import Player, clean_name
from samedeal_server import logs
from samedeal_server.competition.refusals import explain
from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded import server as embedded
from samedeal_server.storage.link import Refused, Unavailable
from samedeal_server.storage.moderation import Moderation, moderating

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
    renamed = _run(lambda store: store.rename(player, cleaned, lock), data_dir, redis_url)
    print(f"Renamed {_who(renamed)}.")


@app.command()
def ban(player: PlayerId, data_dir: DataDirOption = None, redis_url: RedisUrlOption = None) -> None:
    """Stop a player's run, disconnect them, refuse their token and take them off every board."""
    print(f"Banned {_who(_run(lambda store: store.ban(player), data_dir, redis_url))}.")


@app.command()
def unban(
    player: PlayerId, data_dir: DataDirOption = None, redis_url: RedisUrlOption = None
) -> None:
    """Let a banned player come back. They return to the boards with their next results."""
    print(f"Unbanned {_who(_run(lambda store: store.unban(player), data_dir, redis_url))}.")


@app.command()
def strike(
    race: Annotated[str, typer.Argument(help="The race's id.")],
    player: PlayerId,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Take one result off the daily, season and fastest boards."""
    boards = _run(lambda store: store.strike(race, player), data_dir, redis_url)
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

    async def find(store: Moderation) -> set[tuple[int, str]]:
        found = set()
        async for race in store.results():
            day = datetime.datetime.fromtimestamp(race.ended_at / 1000, datetime.UTC).date()
            for run in race.result.standings if race.mode in ("ranked", "daily") else ():
                pace = run.time_ms // run.score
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


def _run(
    job: Callable[[Moderation], Awaitable[T]], data_dir: DataDirOption, redis_url: str | None
) -> T:
    async def work() -> T:
        async with moderating(redis_url or embedded.running_url(data_dir)) as store:
            return await job(store)

    logs.configure("error")
    try:
        return asyncio.run(work())
    except StartupError as error:
        fail(str(error))
    except Refused as refused:
        fail(str(explain(refused)))
    except Unavailable:
        fail("Redis stopped answering. The command is safe to run again.")


def main() -> None:
    app()
