"""How `samedeal bot` gets into its races, and plays them."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import count, islice

from samedeal_protocol.games import View
from samedeal_protocol.messages import RaceEnd
from samedeal_protocol.modes import Flag, has_flag
from samedeal_protocol.printable import plain

from ..client import Client
from ..display import game_name, player_name, standings_table
from ..errors import NotFound, RateLimited, Withdrawn
from ..race import Race
from ..strategy import StrategyError, StrategyFactory, choose
from ..wording import mode_name
from .event import show_standings
from .main_thread import MainThread
from .options import CommandError, say


@dataclass(frozen=True, slots=True)
class Plan:
    """How the bot gets into its races."""

    mode: str
    game: str
    other_games: list[str]
    room: str | None
    level: str | None
    seed: str | None
    #: None to wait for ever, even alone in the room.
    rematch_wait_s: float | None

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
        if client.room and previous and not client.race:
            say(f"Waiting for a rematch in room {plain(client.room.code)}…")
            return await self._rematch(client, previous)
        if not (client.room and previous):
            room = await (
                client.join_room(self.room)
                if self.room
                else client.create_room(self.game, seed=self.seed)
            )
            say(f"Waiting in room {plain(room.code)}…")
        return await client.next_race()

    async def _rematch(self, client: Client, previous: Race) -> Race:
        wait_s = self.rematch_wait_s
        try:
            async with asyncio.timeout(wait_s):
                return await client.rematch(previous, wait=False, give_up=wait_s is not None)
        except Withdrawn as why:
            raise CommandError(f"There is no rematch. {why}") from None
        except TimeoutError:
            if race := await client.cancel_rematch(previous) or client.race:
                return race
            raise CommandError(
                f"There is no rematch: it wasn't agreed in {wait_s:g} s. --wait allows longer."
            ) from None


class Bot:
    """Plays a strategy at a pace, and adds each race's end to `results`."""

    def __init__(
        self, factory: StrategyFactory, delay_s: float, thread: MainThread, results: list[RaceEnd]
    ) -> None:
        self._results = results
        self._factory = factory
        self._delay_s = delay_s
        self._thread = thread

    async def play(self, client: Client, plan: Plan, races: int) -> None:
        race = client.race
        for _ in islice(count(), races or None):
            if race and race is client.race and not has_flag(race.mode, Flag.YIELDS):
                say("It has a run to finish.")
                await self._race(client, race)
                if race.mode == plan.mode:
                    continue  # It is the kind of race that was asked for, so it counts as one.
            race = await _start(client, plan, race)
            await self._race(client, race)

    async def play_event(self, client: Client, code: str) -> None:
        event = await client.join_event(code)
        say(f"It has joined {plain(event.name)}.")
        if client.race and client.race.header.event != event.event:
            say("It has a run to finish.")
            await self._race(client, client.race)
        while race := await client.next_event_race(event):
            await self._race(client, race)
        say()
        show_standings(await client.event(event))

    async def _race(self, client: Client, race: Race) -> None:
        me = client.player.id
        others = [player_name(player).plain for player in race.players if player.id != me]
        against = f" against {', '.join(others)}" if others else ""
        say(f"\nRace {plain(race.id)}: {game_name(race.game)}, {mode_name(race.mode)}{against}")
        try:
            strategy = await self._thread.call(lambda: self._factory(race.game))

            async def pick(view: View) -> str | None:
                await asyncio.sleep(self._delay_s)
                return await self._thread.call(lambda: choose(strategy, view))

            result = await race.play(pick)
            self._results.append(result)
            _report(result, me)
        except StrategyError:
            # Stop the run, so that the others needn't wait for a bot that has crashed.
            await race.stop()
            raise
        except NotFound as lost:
            say(plain(str(lost)))


async def _start(client: Client, plan: Plan, previous: Race | None) -> Race:
    while True:
        try:
            return await plan.start(client, previous)
        except RateLimited as limit:
            if limit.retry_at is None:
                raise
            say(plain(str(limit)))
            await asyncio.sleep(max(limit.retry_at - client.now(), 1000) / 1000)


def _report(result: RaceEnd, own_id: str) -> None:
    say(standings_table(result.standings, own_id))
    if (daily := result.daily) and daily.rank:
        say(f"Rank {daily.rank} of {daily.total} on {plain(daily.date)}; streak {daily.streak}.")
