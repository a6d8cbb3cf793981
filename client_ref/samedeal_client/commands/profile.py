"""`samedeal profile`, `follow` and `unfollow`."""

import asyncio
import datetime
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

import typer
from rich.table import Table

from samedeal_protocol import tables
from samedeal_protocol.messages import Player, Profile
from samedeal_protocol.printable import plain
from samedeal_protocol.table_output import AsCsv, AsJson, form_of

from ..address import DEFAULT_SERVER
from ..client import Client
from ..errors import SamedealError
from ..naming import player_name
from ..profile_display import game_lines, most_played, record_words, totals_table
from .options import CommandError, Invite, Server, game_id, linked, say
from .signing_in import identified, player_file, read

_WHO = "A player's @handle or id, or a link to their profile."


async def be_known(client: Client, server: str) -> None:
    if not await identified(client, player_file(server)):
        raise CommandError("You haven't played on this server yet: `samedeal play` makes a player.")


def profile(
    player: Annotated[str | None, typer.Argument(help=f"{_WHO} You by default.")] = None,
    server: Server = DEFAULT_SERVER,
    game: Annotated[
        str | None,
        typer.Option(
            "--game", "-g", metavar="GAME", help="The game to show in full; else the most played."
        ),
    ] = None,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Print a player's ratings, wins and losses, scores, rating graph and dailies."""
    form = form_of(as_json, as_csv)
    server, invite = linked(server, invite, player)

    async def ask(client: Client) -> tuple[Profile, int]:
        if player is None:
            await be_known(client, server)
        else:
            # Being known adds the head-to-head record. The profile reads without that too.
            with suppress(SamedealError):
                await identified(client, player_file(server))
        found = await client.profile(player, limit=1, game=game and game_id(game))
        if not game and (usual := most_played(found)):
            found = await client.profile(found.player, limit=1, game=usual)
        return found, client.now()

    found, now = asyncio.run(read(server, invite, ask))
    if form:
        form.print(tables.of_totals(found))
        return
    since = datetime.date.fromtimestamp(found.created_at / 1000)
    say(player_name(found.player).append(f" · here since {since} · id {plain(found.player.id)}"))
    if found.head_to_head:
        say(f"You against them: {record_words(found.head_to_head)}.")
    say()
    say(totals_table(found) if found.totals else "No race or daily yet.")
    if found.trend:
        say()
    for line in game_lines(found, datetime.datetime.fromtimestamp(now / 1000, datetime.UTC).date()):
        say(line)


def follow(
    player: Annotated[str | None, typer.Argument(help=f"{_WHO} Without one, it lists.")] = None,
    server: Server = DEFAULT_SERVER,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Follow a player, for `leaderboard --followed`, and print those whom you follow."""
    form = form_of(as_json, as_csv)
    server, invite = linked(server, invite, player)
    followed = _as_player(
        server, invite, lambda client: client.follow(player) if player else client.followed()
    )
    if form:
        form.print(tables.of_players(followed))
    else:
        _say_followed(followed)


def unfollow(
    player: Annotated[str, typer.Argument(help=_WHO)],
    server: Server = DEFAULT_SERVER,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Stop following a player, and print those whom you still follow."""
    form = form_of(as_json, as_csv)
    server, invite = linked(server, invite, player)
    followed = _as_player(server, invite, lambda client: client.unfollow(player))
    if form:
        form.print(tables.of_players(followed))
    else:
        _say_followed(followed)


def _as_player(
    server: str, invite: str | None, request: Callable[[Client], Awaitable[list[Player]]]
) -> list[Player]:
    async def ask(client: Client) -> list[Player]:
        await be_known(client, server)
        return await request(client)

    return asyncio.run(read(server, invite, ask))


def _say_followed(players: list[Player]) -> None:
    table = Table("You follow", "Id", box=None, pad_edge=False)
    for each in players:
        table.add_row(player_name(each), plain(each.id))
    say(table if players else "You follow nobody.")
