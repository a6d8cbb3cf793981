"""`samedeal bot`: a strategy plays on a server, seeing what any player sees."""

from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated

import typer

from samedeal_protocol.games import LEVELS
from samedeal_protocol.messages.fields import NAME_LENGTH
from samedeal_protocol.printable import plain
from samedeal_protocol.table_output import AsCsv, AsJson, form_of

from ..address import DEFAULT_SERVER, parse_addresses
from ..client import connect
from ..identities import free_token_file
from ..strategy import load_strategy
from .bot_races import Bot, Plan
from .main_thread import MainThread
from .options import CommandError, GameId, Invite, Server, game_id, linked, results_as, say
from .signing_in import signed_in

_REMATCH_WAIT_S = 60


def bot(
    server: Server = DEFAULT_SERVER,
    game: GameId = "bobby",
    or_games: Annotated[
        list[str] | None,
        typer.Option("--or", metavar="GAME", help="Wait for this game too. May be repeated."),
    ] = None,
    strategy: Annotated[
        str,
        typer.Option(
            metavar="NAME", help=f"module:function, file.py:function, or {', '.join(LEVELS)}."
        ),
    ] = "hard",
    name: Annotated[
        str | None, typer.Option(help="The bot's name; each name keeps its own rating.")
    ] = None,
    room: Annotated[str | None, typer.Option(metavar="CODE", help="Join this room.")] = None,
    event: Annotated[
        str | None, typer.Option(metavar="CODE", help="Play this event to its end.")
    ] = None,
    new_room: Annotated[bool, typer.Option("--new-room", help="Open a room for two.")] = False,
    daily: Annotated[bool, typer.Option("--daily", help="Play today's daily.")] = False,
    house: Annotated[
        str | None, typer.Option(metavar="LEVEL", help=f"Race the house: {', '.join(LEVELS)}.")
    ] = None,
    practice: Annotated[bool, typer.Option("--practice", help="Play alone.")] = False,
    seed: Annotated[
        str | None, typer.Option(help="The deal, for --practice or --new-room.")
    ] = None,
    races: Annotated[int, typer.Option(min=0, metavar="N", help="0 plays until Ctrl-C.")] = 1,
    delay: Annotated[
        float, typer.Option(min=0, max=60, metavar="SECONDS", help="A pause before each move.")
    ] = 0,
    wait: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help=f"How long to wait for a room's rematch: {_REMATCH_WAIT_S}, "
            "or for ever with --races 0.",
        ),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="SAMEDEAL_BOT_TOKEN", help="Play as this bot, and keep no file."),
    ] = None,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Let a strategy play as a declared bot: in the rated queue, unless told otherwise."""
    form = form_of(as_json, as_csv)
    flags = [
        ("room", room is not None),
        ("room", new_room),
        ("event", event is not None),
        ("daily", daily),
        ("house", house is not None),
        ("practice", practice),
    ]
    mode, *others = [mode for mode, given in flags if given] or ["ranked"]
    if others:
        raise CommandError(
            "Give only one of --room, --new-room, --event, --daily, --house and --practice."
        )
    if "" in (room, house, event):
        raise CommandError("--room, --event and --house each need a value.")
    if seed is not None and not (practice or new_room):
        raise CommandError("--seed goes with --practice or --new-room.")
    if or_games and mode != "ranked":
        raise CommandError("--or goes only with the rated queue.")
    if daily and races != 1:
        raise CommandError("A daily has one attempt, so --races doesn't go with --daily.")
    if wait is not None and mode != "room":
        raise CommandError("--wait goes with --room or --new-room.")
    if wait is None and races:
        wait = _REMATCH_WAIT_S
    plan = Plan(mode, game, [game_id(other) for other in or_games or ()], room, house, seed, wait)
    # A token is sent only to the server that its owner named, never to that of someone's link.
    server, invite = linked(server, None, token) if token else linked(server, invite, room, event)

    async def run(player: Bot) -> None:
        async with AsyncExitStack() as stack:
            if token:
                client = await stack.enter_async_context(connect(server, name=name, token=token))
            else:
                label = name or _name_after(strategy)
                address = parse_addresses(server)[0]
                file, number = stack.enter_context(free_token_file(address, f"bot-{label}"))
                client = await stack.enter_async_context(
                    signed_in(server, file, name=_numbered(label, number), bot=True, invite=invite)
                )
            if not client.player.bot:
                raise CommandError("That token is a person's: a bot needs one of its own.")
            say(f"{plain(client.player.name)} is connected to {client.server}.")
            if event:
                await player.play_event(client, event)
            else:
                await player.play(client, plan, races)

    with results_as(form) as results:
        thread = MainThread()
        thread.serve(run(Bot(load_strategy(strategy), delay, thread, results)))


def _name_after(strategy: str) -> str:
    if strategy in LEVELS:
        return f"{strategy.title()} bot"
    where, _, function = strategy.rpartition(":")
    return f"{Path(where).name.removesuffix('.py')}:{function}"[-NAME_LENGTH:]


def _numbered(name: str, number: int) -> str:
    suffix = f" {number}"
    return name if number == 1 else name[: NAME_LENGTH - len(suffix)] + suffix
