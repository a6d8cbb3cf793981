"""The crowd: library clients that race in every way, and write down what they are told."""

import asyncio
import random
import traceback
from contextlib import suppress

import redis.asyncio

import samedeal_client as sd
from samedeal_protocol import messages
from samedeal_protocol.games import GAMES, get_game

from .accounts import use_account

# Far longer than any pile-up of faults, and far shorter than a race's own clock.
HUNG_AFTER_S = 120
SHORT_CLOCK_S = 5
_WAIT_FOR_OTHERS_S = 3
_LONGEST_THOUGHT_S = 0.06


class Crowd:
    def __init__(self, cluster, ledger, seed):
        self.cluster = cluster
        self.ledger = ledger
        self.open_rooms = []
        self.open_events = []
        self.going_home = False
        self._seed = seed

    async def keep_seat(self, number):
        """One guest after another, so that new players and dailies keep coming."""
        rng = random.Random(f"{self._seed}:player:{number}")
        while not self.going_home:
            guest = Guest(self, rng)
            try:
                await guest.visit()
            except Exception as error:
                cause = "".join(traceback.format_exception(error))
                self.ledger.failures.append(f"{guest} failed: {cause}")
                return

    async def winning_line(self, race):
        """No strategy clears often enough, so those who are to clear read the store."""
        with suppress(redis.RedisError, TimeoutError):
            store = redis.asyncio.from_url(self.cluster.redis.url)
            async with store, asyncio.timeout(1):
                line = await store.hget(f"sd:race:{race.id}", "solution")
                return line and line.decode().split()
        return None


class Guest:
    def __init__(self, crowd, rng):
        self._crowd = crowd
        self._ledger = crowd.ledger
        self._rng = rng
        self._client = self._last_race = None
        self._dailies = list(GAMES)
        self._wants_account = rng.random() < 0.25

    def __str__(self):
        return f"{self._client!r} (last in {self._last_race!r})"

    async def visit(self):
        rng, nodes = self._rng, self._crowd.cluster.nodes
        addresses = [node.address for node in rng.sample(nodes, len(nodes))]
        try:
            self._client = await sd.connect(addresses, bot=rng.random() < 0.3)
        except sd.Unreachable:
            # Only a first connection gives up so soon.
            return await asyncio.sleep(0.5)
        listening = asyncio.create_task(self._listen(self._client.events()))
        try:
            for _ in range(rng.randint(3, 30)):
                if not self._crowd.going_home:
                    async with asyncio.timeout(HUNG_AFTER_S) as self._patience:
                        await self._turn()
            async with asyncio.timeout(HUNG_AFTER_S) as self._patience:
                await self._wind_up()
        except sd.BadToken:
            self._ledger.forgotten.append(self._client.player.id)
        finally:
            await self._client.close()
            await listening

    async def _listen(self, events):
        ledger, me = self._ledger, self._client.player.id
        with suppress(sd.SamedealError):
            async for event in events:
                match event:
                    case messages.RaceStart():
                        ledger.starts[event.race] = event
                    case messages.RaceEnd():
                        ledger.ends[event.race].append(event)
                    case messages.Moved() | messages.Board():
                        run = ledger.runs[event.race, me]
                        if event.seq < run.highest_seq:
                            run.setbacks.append((run.highest_seq, event.seq))
                        run.highest_seq = event.seq
                    case messages.EventInfo(own=own) if own and own.points:
                        ledger.counts["event points"] += 1
                    case sd.Reconnected():
                        ledger.counts["reconnections"] += 1
                    case messages.Error(code="unavailable"):
                        ledger.counts["unavailable"] += 1

    async def _turn(self):
        if self._wants_account and self._rng.random() < 0.5:
            await use_account(self._client, self._ledger.accounts, self._rng)
        ways = self._queue, self._room, self._daily, self._house, self._watch, self._event
        (way,) = self._rng.choices(ways, (10, 4, 1, 1, 1, 3))
        # Spread over every game's queue, a small crowd would seldom meet in a rated race.
        games = list(GAMES)[:2] if way == self._queue else list(GAMES)
        # Busy: a race came just as the wait for it was given up.
        with suppress(sd.Busy):
            await way(self._rng.choice(games))
        while race := self._client.race:
            await self._play(race)
            # Seeded by the race, so that all its players agree.
            wanted = random.Random(race.id).random() < 0.3 and race.mode in _WITH_REMATCH
            if wanted and race.end and not self._crowd.going_home:
                with suppress(sd.NotAllowed, sd.NotFound, sd.Busy):
                    await _for_a_while(self._client.rematch(race, wait=False))
        if self._client.room:
            await self._client.leave_room()

    async def _wind_up(self):
        await self._client.leave_room()
        if self._last_race:
            with suppress(sd.NotFound):
                await self._client.cancel_rematch(self._last_race)
        await self._client.leave_queue()
        while race := self._client.race:
            await self._play(race)

    async def _queue(self, game):
        await _for_a_while(self._client.queue(game, wait=False))

    async def _room(self, game):
        client, rng, rooms = self._client, self._rng, self._crowd.open_rooms
        try:
            if rooms:
                await client.join_room(rooms.pop())
            else:
                clock_s = SHORT_CLOCK_S if rng.random() < 0.3 else None
                room = await client.create_room(game, seats=rng.randint(2, 3), time_limit_s=clock_s)
                rooms += [room.code] * (room.seats - 1)
        except (sd.NotFound, sd.RoomFull):
            return
        # Withdrawn: the seat in the room was lost with the connection, or in a failover.
        with suppress(sd.Withdrawn):
            await _for_a_while(client.next_race(wait=False))

    async def _event(self, game):
        """Up to three races in one. Whatever is then left of it must end by itself."""
        client, rng, events = self._client, self._rng, self._crowd.open_events
        with suppress(sd.NotFound, sd.NotAllowed):
            if not events:
                format, terms = rng.choice([("arena", {}), ("rounds", {"pause_s": 0})])
                created = await client.create_event(
                    f"Event {rng.random()}",
                    format,
                    [game, "bobby"],
                    size=3,
                    entrants="mixed",
                    **terms,
                )
                events += [created] * 3
            event = await client.join_event(events.pop())
            for _ in range(3):
                await _for_a_while(client.next_event_race(event, wait=False))
                if client.race:
                    await self._play(client.race)
            await client.leave_event(event)
        # Its answer comes after the `race_start` of a race that was dealt just before.
        await client.leave_queue()

    async def _daily(self, game):
        if game in self._dailies:
            self._dailies.remove(game)
            await self._client.daily(game)

    async def _house(self, game):
        await self._client.race_house(game, "easy", wait=False)

    async def _watch(self, game):
        client = self._client
        for listed in (await client.list_races(game, limit=1)).races:
            with suppress(sd.NotFound):
                watched = await client.watch(listed.race)
                # A wait that was given up can still bring a race, even the one being watched.
                while not (watched.end or client.race):
                    await _for_a_while(watched.result())
                self._ledger.counts["watched"] += bool(watched.end)

    async def _play(self, race):
        self._patience.reschedule(asyncio.get_running_loop().time() + HUNG_AFTER_S)
        self._last_race, rng = race, self._rng
        run = self._ledger.runs[race.id, self._client.player.id]
        # NotFound: the store has lost the race, which the checker will see for itself.
        with suppress(sd.NotFound):
            await race.started()
            line = await self._crowd.winning_line(race) if rng.random() < 0.2 else None
            strategy, last_seq = get_game(race.game).player("easy"), rng.randint(1, 60)
            while race.playing:
                if line and race.seq == len(race.history):
                    moves = line[race.seq : race.seq + rng.randint(1, 8)]
                elif race.seq < last_seq and (move := strategy(race.board)):
                    moves = [move]
                else:
                    break
                first = race.seq + 1
                run.offered.update(enumerate(moves, first))
                await race.move(*moves)
                history = race.history
                run.acknowledged.update(
                    (seq, history[seq]) for seq in range(first, race.seq + 1) if seq in history
                )
                await asyncio.sleep(rng.uniform(0, _LONGEST_THOUGHT_S))
            # On a short clock, some leave it to the deadline.
            if race.ends_at - race.starts_at == SHORT_CLOCK_S * 1000 and rng.random() < 0.5:
                await race.result()
            else:
                await race.play(lambda _board: None)


_WITH_REMATCH = "ranked", "rematch", "room"


async def _for_a_while(waiting):
    with suppress(TimeoutError):
        async with asyncio.timeout(_WAIT_FOR_OTHERS_S):
            await waiting
