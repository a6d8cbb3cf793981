"""`samedeal bot`: a strategy plays on a server, seeing what any player sees."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Annotated

import typer

from samedeal_protocol.games import LEVELS, Strategy, View
from samedeal_protocol.messages import RaceEnd
from samedeal_protocol.messages.fields import NAME_LENGTH
from samedeal_protocol.modes import Flag, has_flag
from samedeal_protocol.printable import plain

from ..address import DEFAULT_SERVER, parse_addresses
from ..client import Client, connect
from ..display import game_name, player_name, standings_table
from ..errors import NotFound, RateLimited
from ..identities import free_token_file
from ..race import Race
from ..strategy import StrategyError, StrategyFactory, choose, load_strategy
from ..wording import mode_name
from .event import show_standings
from .options import CommandError, GameId, Invite, Server, game_id, linked, say
from .signing_in import signed_in


@dataclass(frozen=True, slots=True)
class _Plan:
    """How the bot gets into its races."""

    mode: str
    game: str
    other_games: list[str]
    room: str | None
    level: str | None
    seed: str | None

    async def start(self, client: Client, previous: Race | None) -> Race:
        starts: dict[str, Callable[[], Awaitable[Race]]] = {
            "ranked": lambda: self._in_queue(client),
            "room": lambda: self._in_room(client, previous),
            "daily": lambda: client.daily(self.game),
            "house": lambda: client.race_house(self.game, str(self.level)),
            "practice": lambda: client.practice(self.game, seed=self.seed),
        }
        return await starts[self.mode]()

    async def _in_queue(self, client: Client) -> Race:
        games = [self.game, *self.other_games]
        say(f"Waiting for another bot to queue for {' or '.join(map(game_name, games))}…")
        return await (client.queue_any(games) if self.other_games else client.queue(self.game))

    async def _in_room(self, client: Client, previous: Race | None) -> Race:
        if client.room and previous:
            return await (client.next_race() if client.race else client.rematch(previous))
        if self.room:
            room = await client.join_room(self.room)
        else:
            room = await client.create_room(self.game, seed=self.seed)
        say(f"Waiting in room {plain(room.code)}…")
        return await client.next_race()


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
    token: Annotated[
        str | None,
        typer.Option(envvar="SAMEDEAL_BOT_TOKEN", help="Play as this bot, and keep no file."),
    ] = None,
    invite: Invite = None,
) -> None:
    """Let a strategy play as a declared bot: in the rated queue, unless told otherwise."""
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
    plan = _Plan(mode, game, [game_id(other) for other in or_games or ()], room, house, seed)
    factory = load_strategy(strategy)
    # A token is sent only to the server that its owner named, never to that of someone's link.
    server, invite = linked(server, None, token) if token else linked(server, invite, room, event)

    async def run() -> None:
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
                await _play_event(client, event, factory, delay)
            else:
                await _play(client, plan, factory, races, delay)

    asyncio.run(run())


def paced(strategy: Strategy, delay_s: float) -> Callable[[View], Awaitable[str | None]]:
    """The strategy, held to legal moves and slowed down."""

    async def pick(view: View) -> str | None:
        await asyncio.sleep(delay_s)
        return choose(strategy, view)

    return pick


async def _play(
    client: Client, plan: _Plan, factory: StrategyFactory, races: int, delay_s: float
) -> None:
    race = client.race
    for _ in islice(count(), races or None):
        if race and race is client.race and not has_flag(race.mode, Flag.YIELDS):
            say("It has a run to finish.")
            await _race(client, race, factory, delay_s)
            if race.mode == plan.mode:
                continue  # It is the kind of race that was asked for, so it counts as one.
        race = await _start(client, plan, race)
        await _race(client, race, factory, delay_s)


async def _play_event(client: Client, code: str, factory: StrategyFactory, delay_s: float) -> None:
    event = await client.join_event(code)
    say(f"It has joined {plain(event.name)}.")
    if client.race and client.race.header.event != event.event:
        say("It has a run to finish.")
        await _race(client, client.race, factory, delay_s)
    while race := await client.next_event_race(event):
        await _race(client, race, factory, delay_s)
    say()
    show_standings(await client.event(event))


async def _start(client: Client, plan: _Plan, previous: Race | None) -> Race:
    while True:
        try:
            return await plan.start(client, previous)
        except RateLimited as limit:
            if limit.retry_at is None:
                raise
            say(plain(str(limit)))
            await asyncio.sleep(max(limit.retry_at - client.now(), 1000) / 1000)


async def _race(client: Client, race: Race, factory: StrategyFactory, delay_s: float) -> None:
    others = [player_name(player).plain for player in race.players if player.id != client.player.id]
    against = f" against {', '.join(others)}" if others else ""
    say(f"\nRace {plain(race.id)}: {game_name(race.game)}, {mode_name(race.mode)}{against}")
    try:
        _report(await race.play(paced(factory(race.game), delay_s)), client.player.id)
    except StrategyError:
        # Stop the run, so that the others needn't wait for a bot that has crashed.
        await race.stop()
        raise
    except NotFound as lost:
        say(plain(str(lost)))


def _report(result: RaceEnd, own_id: str) -> None:
    say(standings_table(result.standings, own_id))
    if (daily := result.daily) and daily.rank:
        say(f"Rank {daily.rank} of {daily.total} on {plain(daily.date)}; streak {daily.streak}.")


def _name_after(strategy: str) -> str:
    if strategy in LEVELS:
        return f"{strategy.title()} bot"
    where, _, function = strategy.rpartition(":")
    return f"{Path(where).name.removesuffix('.py')}:{function}"[-NAME_LENGTH:]


def _numbered(name: str, number: int) -> str:
    suffix = f" {number}"
    return name if number == 1 else name[: NAME_LENGTH - len(suffix)] + suffix
