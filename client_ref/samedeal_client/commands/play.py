"""`samedeal play`: the way into the terminal client."""

import asyncio
import sys
from typing import Annotated

import typer

from samedeal_protocol.games import get_game

from ..address import DEFAULT_SERVER
from .options import CommandError, GameId, Invite, Server, linked
from .signing_in import player_file, signed_in


def play(
    server: Server = DEFAULT_SERVER,
    game: GameId = "bobby",
    name: Annotated[str | None, typer.Option(help="The name that others see.")] = None,
    room: Annotated[str | None, typer.Option(metavar="CODE", help="Go to this room.")] = None,
    invite: Invite = None,
) -> None:
    """Play in the terminal."""
    rules = get_game(game)
    server, invite = linked(server, invite, room)

    async def run() -> None:
        file = player_file(server)
        async with signed_in(server, file, name=name, invite=invite, patience=None) as client:
            if not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise CommandError("`samedeal play` needs a terminal. Programs use `samedeal bot`.")
            # Imported late: Textual would double the time that every other command takes to start.
            from ..terminal.app import SamedealApp

            app = SamedealApp(client, rules, room)
            if failure := await app.run_async():
                raise failure
            if app.return_code:
                raise typer.Exit(app.return_code)

    asyncio.run(run())
