"""One node's part of the competition: who is here, and the work that goes on for them."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import Any

import structlog

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES
from samedeal_server.app.settings import Settings
from samedeal_server.deals.solver import Solver
from samedeal_server.deals.supply import Supply
from samedeal_server.storage.link import Refused, Unavailable
from samedeal_server.storage.state import RaceState, RematchState, RoomState
from samedeal_server.storage.store import Store

from . import names, settlement
from .dealer import Dealer
from .follower import Follower
from .line import Line
from .matchmaker import Matchmaker
from .visit import Visit
from .watching import Watch, Watcher

log = structlog.get_logger()

# An open table's watchers read whole logs, so its moves are shown in batches.
_TABLE_S = 0.1


class Hall:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.store = store
        self.solver = Solver()
        self.supply = Supply(self.solver, settings.deal_supply)
        self.dealer = Dealer(store, self.solver, self.supply, settings.countdown)
        self.matchmakers = {id: Matchmaker(game, store, self.dealer) for id, game in GAMES.items()}
        # By connection. None while its hello is on its way to the store.
        self.visits: dict[str, Visit | None] = {}
        self.followers: dict[str, dict[Follower, None]] = {}
        self.room_watches: dict[str, set[Watch]] = {}
        self._tables: set[str] = set()
        self._keep_days = settings.keep_races_days
        self._conns = itertools.count(1)
        self._errands: dict[str, asyncio.Task[None]] = {}
        self._again: dict[str, Callable[[], Awaitable[object]]] = {}
        self._closing = False

    # Coming and going

    async def greet(
        self, line: Line, hello: m.Hello, asked_at: int
    ) -> tuple[Visit, Callable[[], Awaitable[None]]]:
        """Welcome a player. The job that comes back sends them whatever they were doing.

        `asked_at` is the earliest that the hello can have been sent.
        """
        token, new = hello.token, None
        if token is None:
            token, player = names.new_token(), names.new_id()
            new = m.Player(
                id=player, name=hello.name or names.guest_name(player), bot=bool(hello.bot)
            )
        conn = f"{self.store.node}:{next(self._conns)}"
        self.visits[conn] = None
        try:
            greeted = await self.store.hello(
                conn, names.token_hash(token), hello.name, new, asked_at
            )
            visit = self.visits[conn] = Visit(self, line, conn, greeted)
            state = await self.store.player(visit.player.id)
        except Refused:
            del self.visits[conn]
            raise
        except BaseException:
            self.part(conn)
            raise
        line.send(
            m.Welcome(
                ref=hello.ref,
                player=visit.player,
                token=token,
                now=state.now,
                race=state.race,
                room=state.room.code if state.room else None,
                awaiting=[race for race in state.unsettled if race != state.race],
            )
        )
        return visit, lambda: visit.catch_up(state, arriving=True)

    def part(self, conn: str, for_good: bool = False) -> None:
        if visit := self.visits.pop(conn, None):
            visit.leave()
        self._errand(f"goodbye:{conn}", lambda: self.store.goodbye(conn, for_good))

    async def close(self) -> None:
        """Take on nothing more. The sweep sees to whoever was here."""
        self._closing = True
        for errand in self._errands.values():
            errand.cancel()
        await asyncio.gather(*self._errands.values(), return_exceptions=True)

    # Hints

    def hear(self, hint: list[Any]) -> None:
        match hint:
            case ["rise", race, player, score]:
                self.rise(race, player, score)
            case ["conn", conn] if visit := self.visits.get(conn):
                visit.poke()
            case ["race", race]:
                for follower in list(self.followers.get(race, ())):
                    follower.poke()
            case ["table", race] if race not in self._tables:
                self._tables.add(race)
                asyncio.get_running_loop().call_later(_TABLE_S, self._show_table, race)
            case ["room", code]:
                for watch in list(self.room_watches.get(code, ())):
                    watch.poke()

    def _show_table(self, race: str) -> None:
        self._tables.discard(race)
        for follower in list(self.followers.get(race, ())):
            if isinstance(follower, Watcher):
                follower.poke()

    def rise(self, race: str, player: str, score: int) -> None:
        for follower in self.followers.get(race, ()):
            if follower.own != player:
                follower.rise(player, score)

    def recover(self) -> None:
        """Something may have been missed, so everyone here reads the truth again."""
        for conn in list(self.visits):
            self.hear(["conn", conn])
        for race in list(self.followers):
            self.hear(["race", race])
        for code in list(self.room_watches):
            self.hear(["room", code])
        self._errand("present", self._send_lost_goodbyes)

    async def _send_lost_goodbyes(self) -> None:
        for conn in await self.store.present():
            if conn not in self.visits:
                self.part(conn)

    # Work that any node may do, and that belongs to no one connection

    def settle(self, race: str, state: RaceState | None = None) -> None:
        if (name := f"settle:{race}") not in self._errands:
            self._errand(name, lambda: settlement.settle(self.store, race, self._keep_days, state))

    def start_room(self, room: RoomState) -> None:
        self._errand(f"room:{room.code}:{room.latest}", lambda: self.dealer.room(room))

    def start_rematch(self, agreed: RematchState) -> None:
        self._errand(f"rematch:{agreed.race}", lambda: self.dealer.rematch(agreed))

    def _errand(self, name: str, work: Callable[[], Awaitable[object]]) -> None:
        if name in self._errands:
            self._again[name] = work
        elif not self._closing:
            self._errands[name] = asyncio.create_task(self._run_errand(name, work))

    async def _run_errand(self, name: str, work: Callable[[], Awaitable[object]]) -> None:
        done = False
        try:
            await work()
            done = True
        except (Refused, Unavailable):
            # Another node did it, it is no longer wanted, or the recovery will ask for it again.
            pass
        except Exception:
            log.exception("errand_failed", errand=name.partition(":")[0])
        finally:
            del self._errands[name]
            # Whoever asked meanwhile may have seen a later state than the one that was refused.
            if (again := self._again.pop(name, None)) and not done:
                self._errand(name, again)
