"""`samedeal play` and `samedeal watch`: the ways into the terminal client."""

import asyncio
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from samedeal_protocol import pasted
from samedeal_protocol.games import GAMES, Game, get_game
from samedeal_protocol.games.lessons import LESSONS

from ..address import DEFAULT_SERVER
from ..client import Client, connect
from ..identities import config_dir
from .options import CommandError, Invite, Server, game_id, linked, say
from .signing_in import identified, looking, player_file, signed_in

if TYPE_CHECKING:
    from ..terminal.base import BaseApp

_NO_TERMINAL = "This command needs a terminal. Programs use `samedeal bot`."


def play(
    link: Annotated[
        str | None, typer.Argument(help="A room's code, or a link to a room, a race or a ghost.")
    ] = None,
    server: Server = DEFAULT_SERVER,
    game: Annotated[
        str | None,
        typer.Option(
            "--game", "-g", metavar="GAME", help="The game to open with; by default your last."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The name that others see.")] = None,
    room: Annotated[str | None, typer.Option(metavar="CODE", help="Go to this room.")] = None,
    invite: Invite = None,
) -> None:
    """Play in the terminal."""
    rules = get_game(game_id(game)) if game else _last_game()
    link = room or link or (server if pasted.page_link(server) else None)
    if link and (page := pasted.page_link(link)) and page.page[:1] in (("watch",), ("replay",)):
        watch(link, server, invite)
        return
    server, invite = linked(server, invite, link)

    async def run() -> None:
        file = player_file(server)
        if not _in_a_terminal():
            # Name any other fault first, but leave the seat to the window that may have it.
            async with connect(server, anonymous=True) as client:
                await identified(client, file)
            raise CommandError(_NO_TERMINAL)
        async with signed_in(server, file, name=name, invite=invite, patience=None) as client:
            app = await _show(client, rules, link, playing=True)
        while app.changed_player and file.load():
            async with signed_in(server, file, patience=None) as client:
                app = await _show(client, app.game, None, playing=True)
        _keep("game", app.game.id)
        if app.changed_player:
            say("You are signed out.")

    asyncio.run(run())


def watch(
    link: Annotated[
        str | None, typer.Argument(help="A room's code, a race's id, or a link to either.")
    ] = None,
    server: Server = DEFAULT_SERVER,
    invite: Invite = None,
) -> None:
    """Watch races in the terminal, without taking your seat from another window."""
    if not _in_a_terminal():
        raise CommandError(_NO_TERMINAL)
    link = link or (server if pasted.page_link(server) else None)
    server, invite = linked(server, invite, link)

    async def run() -> None:
        async with looking(server, invite, patience=None) as client:
            await _show(client, _last_game(), link, playing=False)

    asyncio.run(run())


async def _show(client: Client, game: Game, link: str | None, *, playing: bool) -> "BaseApp":
    """Run the terminal client, and give it as it ended."""
    # Imported late: Textual would double the time that every other command takes to start.
    from ..terminal.app import SamedealApp, WatchApp

    app = (SamedealApp if playing else WatchApp)(client, game, link)
    app.untaught = set(LESSONS) - _taught()
    failure = await app.run_async()
    if playing:
        _keep("lessons", " ".join(sorted(_taught() | (set(LESSONS) - app.untaught))))
    if failure and not app.changed_player:
        raise failure
    if app.return_code:
        raise typer.Exit(app.return_code)
    return app


def _in_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _last_game() -> Game:
    with suppress(OSError, ValueError):
        return get_game((config_dir() / "game").read_text("ascii").strip())
    return next(iter(GAMES.values()))


def _taught() -> set[str]:
    """The games whose guided minute has been offered."""
    with suppress(OSError, ValueError):
        return set((config_dir() / "lessons").read_text("ascii").split())
    return set()


def _keep(name: str, text: str) -> None:
    with suppress(OSError):
        (config_dir() / name).write_text(f"{text}\n", "ascii")
