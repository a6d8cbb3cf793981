"""The options that several commands take, and the way they all print."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated

import typer
from rich.console import Console, RenderableType

from samedeal_protocol import pasted, tables
from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import RaceEnd
from samedeal_protocol.table_output import Form

from ..address import DEFAULT_SERVER
from ..errors import SamedealError


class CommandError(SamedealError):
    """The command can't do what was asked."""


def game_id(typed: str) -> str:
    """A game's id, or the start of one. Others pass: a newer server may have more games."""
    wanted = pasted.unwrapped(typed).lower().replace("-", "_").replace(" ", "_")
    matches = [game for game in GAMES if game.startswith(wanted)]
    return matches[0] if len(matches) == 1 or wanted in matches[:1] else typed


Server = Annotated[
    str,
    typer.Option(
        "--server",
        "-s",
        envvar="SAMEDEAL_SERVER",
        metavar="ADDRESS",
        help="host, host:port, http://… or ws://…. Commas part several to fail over between.",
    ),
]
Invite = Annotated[
    str | None,
    typer.Option(envvar="SAMEDEAL_INVITE", metavar="KEY", help="A private server's invite key."),
]
GameId = Annotated[
    str,
    typer.Option(
        "--game", "-g", callback=game_id, metavar="GAME", help=f"One of: {', '.join(GAMES)}."
    ),
]


def linked(server: str, invite: str | None, *texts: str | None) -> tuple[str, str | None]:
    """The server and the invite key to use: those given, or else those in a pasted link."""
    links = [link for text in (server, invite, *texts) if (link := pasted.page_link(text or ""))]
    if server == DEFAULT_SERVER:
        server = next((link.server for link in links if link.server), server)
    keys = (link.after("invite") for link in links)
    return server, invite or next((key for key in keys if key), None)


def console() -> Console:
    """A console that finds no markup and no emoji codes in what it prints."""
    return Console(markup=False, emoji=False, highlight=False)


def say(what: RenderableType = "") -> None:
    console().print(what, soft_wrap=isinstance(what, str))


@contextmanager
def results_as(form: Form | None) -> Iterator[list[RaceEnd]]:
    """With a form, what is said goes to standard error, and the list is printed at any end."""
    results: list[RaceEnd] = []
    try:
        with redirect_stdout(sys.stderr if form else sys.stdout):
            yield results
    finally:
        if form:
            form.print(tables.of_races([(end.race, end.standings) for end in results]))
