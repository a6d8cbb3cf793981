"""Connecting as the player whose token is on disk, and `samedeal token`."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Annotated, TypeVar

import typer

from samedeal_protocol import pasted
from samedeal_protocol.printable import plain

from ..address import DEFAULT_SERVER, parse_addresses
from ..client import Client, connect
from ..errors import BadToken, HelloRequired, InviteRequired
from ..identities import Identity, TokenFile, free_token_file
from .options import CommandError, Invite, Server, linked, say

T = TypeVar("T")

# A command that only reads fails soon, where one that plays waits for the server to return.
_READER_PATIENCE_S = 10


def player_file(server: str) -> TokenFile:
    return TokenFile(parse_addresses(server)[0])


@asynccontextmanager
async def signed_in(
    server: str,
    file: TokenFile,
    *,
    name: str | None = None,
    bot: bool = False,
    invite: str | None = None,
    patience: float | None = 300,
) -> AsyncIterator[Client]:
    """Connect as the file's player, or as a new one whom the file then keeps."""
    known = file.load()
    file.prepare()
    token = known.token if known else None
    client = connect(server, name=name, token=token, bot=bot, invite=invite, patience=patience)
    try:
        await client
    except BadToken:
        raise _unknown_token(client, file) from None
    async with client:
        file.save(Identity(client.token, client.player.id))
        yield client


@asynccontextmanager
async def looking(
    server: str, invite: str | None, patience: float | None = _READER_PATIENCE_S
) -> AsyncIterator[Client]:
    """Connect so as to take over no seat.

    A private server is shown the player's token, or if they have none that of a spare player,
    so that its invite key is needed only once.
    """
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(connect(server, anonymous=True, patience=patience))
        try:
            await client.list_races(limit=1)
        except (HelloRequired, InviteRequired):
            if not await identified(client, player_file(server)):
                await client.close()
                file, _ = stack.enter_context(free_token_file(parse_addresses(server)[0], "reader"))
                client = await stack.enter_async_context(
                    signed_in(server, file, bot=True, invite=invite, patience=patience)
                )
        yield client


async def identified(client: Client, file: TokenFile) -> bool:
    """Make an anonymous client known as the file's player, if the file has one."""
    if known := file.load():
        try:
            await client.identify(token=known.token)
        except BadToken:
            raise _unknown_token(client, file) from None
    return known is not None


def _unknown_token(client: Client, file: TokenFile) -> CommandError:
    return CommandError(
        f"{client.server} doesn't know the token in {file.path}. "
        "Run `samedeal account sign-in HANDLE`, or move that file away to be a new player."
    )


async def read(server: str, invite: str | None, ask: Callable[[Client], Awaitable[T]]) -> T:
    async with looking(server, invite) as client:
        return await ask(client)


def token(
    server: Server = DEFAULT_SERVER,
    adopt: Annotated[
        bool,
        typer.Option(
            "--import", help="Be the player whose token or link is then typed or piped in."
        ),
    ] = False,
    new: Annotated[bool, typer.Option("--new", help="Start again as a new player.")] = False,
    invite: Invite = None,
) -> None:
    """Show your token, or import one, to be the same player on another device."""
    if adopt and new:
        raise CommandError("Give --import or --new, not both.")
    typed = _typed_token() if adopt else None
    server, invite = linked(server, invite, typed)
    file = player_file(server)
    known = file.load()
    if adopt or new:
        asyncio.run(_become(server, file, typed, invite))
    elif known:
        say(plain(known.token))
    else:
        raise CommandError(f"You have no token for {file.server} yet: `samedeal play` makes one.")


def _typed_token() -> str:
    typed = typer.prompt("Token", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    if not pasted.token(typed):
        raise CommandError("No token was given.")
    return str(typed)


async def _become(server: str, file: TokenFile, token: str | None, invite: str | None) -> None:
    """A token is checked without taking its player's seat. With none, a new player is made."""
    async with connect(server, invite=invite, anonymous=token is not None) as client:
        player = (await client.identify(token=token)).player if token else client.player
        assert player
        aside = file.save(Identity(pasted.token(token) if token else client.token, player.id))
        say(f"You are {plain(player.name)} on {file.server}.")
    if aside:
        say(f"Your former token is kept in {aside}.")
