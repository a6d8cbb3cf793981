"""`samedeal event`: an event's standings, or its series' season table."""

import asyncio
import sys
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.table import Table

from samedeal_protocol.messages import EventInfo, EventTotal
from samedeal_protocol.printable import plain

from ..address import DEFAULT_SERVER
from ..client import Client
from ..display import clock, player_name
from .options import Invite, Server, linked, say
from .signing_in import read


def event(
    link: Annotated[str, typer.Argument(help="The event's code or link.")],
    server: Server = DEFAULT_SERVER,
    series: Annotated[bool, typer.Option("--series", help="Show its series' table.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    invite: Invite = None,
) -> None:
    """Print an event's standings."""
    server, invite = linked(server, invite, link)

    async def show(client: Client) -> None:
        if csv:
            sys.stdout.buffer.write((await client.event_csv(link, series=series)).encode())
        elif series:
            table = await client.series(link)
            say(plain(table.series))
            say(totals_table(table.standings))
        else:
            show_standings(await client.event(link))

    asyncio.run(read(server, invite, show))


def show_standings(info: EventInfo) -> None:
    stage = "called off" if info.cancelled else info.state
    rounds = f", round {info.round} of {info.rounds}" if info.rounds and info.round else ""
    say(f"{plain(info.name)}: {stage}{rounds}")
    say(totals_table(info.standings) if info.standings else "Nobody has joined it.")


def totals_table(lines: Sequence[EventTotal]) -> Table:
    table = Table("", "Player", "Points", "Score", "Time", box=None)
    for line in lines:
        figures = str(line.points), str(line.score), clock(line.time_ms, tenths=True)
        table.add_row(str(line.rank), player_name(line.player), *figures)
    return table
