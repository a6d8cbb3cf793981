"""`samedeal event`: an event's standings, or its series' season table."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.table import Table

from samedeal_protocol import tables
from samedeal_protocol.messages import EventInfo, EventTotal
from samedeal_protocol.printable import plain
from samedeal_protocol.table_output import AsCsv, AsJson, form_of

from ..address import DEFAULT_SERVER
from ..client import Client
from ..display import clock, player_name
from .options import Invite, Server, linked, say
from .signing_in import read


def event(
    link: Annotated[str, typer.Argument(help="The event's code or link.")],
    server: Server = DEFAULT_SERVER,
    series: Annotated[bool, typer.Option("--series", help="Show its series' table.")] = False,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Print an event's standings."""
    form = form_of(as_json, as_csv)
    server, invite = linked(server, invite, link)

    async def show(client: Client) -> None:
        if form and series:
            form.print(tables.of_event((await client.series(link)).standings))
        elif form:
            form.print(standings_data(await client.event(link)))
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


def standings_data(info: EventInfo) -> tables.Table:
    by_round = info.standings[0].by_round if info.standings and info.rounds else []
    return tables.of_event(info.standings, len(by_round))


def totals_table(lines: Sequence[EventTotal]) -> Table:
    table = Table("", "Player", "Points", "Score", "Time", box=None)
    for line in lines:
        figures = str(line.points), str(line.score), clock(line.time_ms, tenths=True)
        table.add_row(str(line.rank), player_name(line.player), *figures)
    return table
