"""`samedeal account`. No command here takes the player's seat, or a password as an argument."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from samedeal_protocol import pasted, tables
from samedeal_protocol.messages import Player, SignedIn
from samedeal_protocol.table_output import AsCsv, AsJson, form_of

from .. import own_account
from ..address import DEFAULT_SERVER
from ..client import Client, connect
from ..errors import BadToken, Banned
from ..identities import Identity
from ..naming import player_label
from .options import CommandError, Invite, Server, linked, say
from .signing_in import identified, player_file, signed_in

account = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Claim your player, sign in, and look after your account.\n\n"
    "Passwords are asked for, or read from standard input, one to a line.",
)

Handle = Annotated[str, typer.Argument(help="The account's handle.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]

_PATIENCE_S = 10


@account.command()
def register(handle: Handle, server: Server = DEFAULT_SERVER, invite: Invite = None) -> None:
    """Give your player a handle and a password, keeping all their results."""
    server, invite = linked(server, invite)

    async def run() -> None:
        if not player_file(server).load():
            async with signed_in(server, player_file(server), invite=invite):
                pass
        async with _as_owner(server) as (client, _):
            password = _new_password(client)
            claimed = await client.register(handle, password, device=own_account.device_name())
        say(f"You are {player_label(claimed.player)} on {client.server}.")
        _show_code(claimed.recovery_code)

    asyncio.run(run())


@account.command()
def sign_in(handle: Handle, server: Server = DEFAULT_SERVER, yes: Yes = False) -> None:
    """Be your account's player on this computer."""

    async def get_in(client: Client) -> SignedIn:
        password = _password(client, "Password")
        return await client.sign_in(handle, password, device=own_account.device_name())

    asyncio.run(_become(server, yes, get_in))


@account.command()
def recover(server: Server = DEFAULT_SERVER, yes: Yes = False) -> None:
    """Set a new password with your recovery code, or with an operator's link."""
    code = _secret("Recovery code or link")

    async def get_in(client: Client) -> SignedIn:
        player = await client.check_recovery_code(code)
        password = _new_password(client) if player.handle else None
        return await client.recover(code, password, device=own_account.device_name())

    asyncio.run(_become(linked(server, None, code)[0], yes, get_in))


@account.command()
def devices(
    server: Server = DEFAULT_SERVER, as_json: AsJson = False, as_csv: AsCsv = False
) -> None:
    """Say who you are, and list the devices that are signed in."""
    form = form_of(as_json, as_csv)

    async def show(client: Client, player: Player) -> None:
        found = await client.devices()
        if form:
            form.print(tables.of_devices(found))
            return
        say(f"You are {player_label(player)} on {client.server}.")
        for device in found:
            say(f"{device.id}  {own_account.device_line(device)}")

    _run_as_owner(server, show)


@account.command()
def sign_out(
    device: Annotated[
        str | None, typer.Argument(help="An id from `devices`; by default, this computer.")
    ] = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    """Sign a device out."""
    wanted = None if device is None else pasted.unwrapped(device).lower()

    async def end(client: Client, _: Player) -> None:
        if wanted is not None and wanted not in [each.id for each in await client.devices()]:
            raise CommandError("No device has that id. `samedeal account devices` lists them.")
        if not any(each.current for each in await client.sign_out(wanted)):
            player_file(server).forget()
        say("Signed out.")

    _run_as_owner(server, end)


@account.command()
def password(server: Server = DEFAULT_SERVER) -> None:
    """Change your password, and sign out your other devices."""

    async def change(client: Client, _: Player) -> None:
        present = _password(client, "Present password")
        changed = await client.change_password(present, _new_password(client, warn=False))
        say("Your password is changed, and your other devices are signed out.")
        _show_code(changed.recovery_code)

    _run_as_owner(server, change)


@account.command()
def recovery_code(server: Server = DEFAULT_SERVER) -> None:
    """Get a new recovery code in place of the last."""

    async def renew(client: Client, _: Player) -> None:
        renewed = await client.new_recovery_code(_password(client, "Password"))
        _show_code(renewed.recovery_code)

    _run_as_owner(server, renew)


@account.command()
def download(
    file: Annotated[Path | None, typer.Argument(help="A new file; by default a dated one.")] = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    """Save all that the server stores about you, as JSON."""
    path = file or own_account.data_file_name()

    async def save(client: Client, _: Player) -> None:
        say(
            f"Saved your data, with {await own_account.save_data(client, path):,} races, in {path}."
        )

    _run_as_owner(server, save)


@account.command()
def delete(server: Server = DEFAULT_SERVER, yes: Yes = False) -> None:
    """Delete your player for good."""

    async def erase(client: Client, player: Player) -> None:
        _agree(f"This deletes {player_label(player)}. {own_account.DELETING}", yes)
        await client.delete_account(_password(client, "Password") if player.handle else None)
        player_file(server).forget()
        say("Your player is deleted.")

    _run_as_owner(server, erase)


@asynccontextmanager
async def _as_owner(server: str) -> AsyncIterator[tuple[Client, Player]]:
    async with connect(server, anonymous=True, patience=_PATIENCE_S) as client:
        if not await identified(client, player_file(server)):
            raise CommandError(f"You aren't signed in to {client.server}: `sign-in` or `register`.")
        yield client, (await client.profile(limit=1)).player


def _run_as_owner(server: str, job: Callable[[Client, Player], Awaitable[None]]) -> None:
    async def run() -> None:
        async with _as_owner(server) as (client, player):
            await job(client, player)

    asyncio.run(run())


async def _become(server: str, yes: bool, get_in: Callable[[Client], Awaitable[SignedIn]]) -> None:
    file = player_file(server)
    known = file.load()
    file.prepare()
    async with connect(server, anonymous=True, patience=_PATIENCE_S) as client:
        with suppress(BadToken, Banned):
            if known and await client.identify(token=known.token):
                _agree(await own_account.what_would_be_left(client), yes)
        new = await get_in(client)
    aside = file.save(Identity(new.token, new.player.id))
    say(f"You are {player_label(new.player)} on {file.server}.")
    _show_code(new.recovery_code)
    if aside and known and known.player != new.player.id:
        say(f"Your former token is kept in {aside}.")


def _show_code(code: str | None) -> None:
    if code:
        say(f"Your recovery code: {code}\n{own_account.KEEP_THE_CODE}")


# A question stops the event loop. If the server drops the socket meanwhile, the client reconnects.


def _agree(consequence: str | None, yes: bool) -> None:
    if yes or not consequence:
        return
    if not sys.stdin.isatty():
        raise CommandError(f"{consequence} Give --yes to go on.")
    typer.confirm(f"{consequence} Go on?", abort=True)


def _password(client: Client, prompt: str, *, warn: bool = True, twice: bool = False) -> str:
    if warn and (warning := own_account.plain_text_warning(client)):
        print(warning, file=sys.stderr)
    return _secret(prompt, twice)


def _new_password(client: Client, *, warn: bool = True) -> str:
    return _password(client, "New password", warn=warn, twice=True)


def _secret(prompt: str, twice: bool = False) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))
    try:
        # Spaces may be part of a password, but a file's byte order mark and line ends aren't.
        line = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise CommandError("Standard input must be UTF-8 text.") from None
    if not line:
        raise CommandError(f"Standard input has no line for the {prompt.lower()}.")
    return line
