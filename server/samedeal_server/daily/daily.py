"""Today's daily and earlier ones. A day's deal follows from a stored secret and its date."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable

from samedeal_protocol import messages as m
from samedeal_protocol.games import Game
from samedeal_protocol.modes import Flag
from samedeal_server.connection import Connection
from samedeal_server.days import DAY_MS, date_of, day_of
from samedeal_server.deals.solver import Deal, Solver
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.races.seats import Seats
from samedeal_server.races.shapes import Plan
from samedeal_server.refusals import Refusal, known_game
from samedeal_server.storage.store import Store

from .shapes import DailyDeal, DailyStanding

# A daily's clock, as a multiple of its game's.
_CLOCKS = 2
_PAST_DAYS = 730


class Daily(Feature):
    def __init__(
        self,
        store: Store,
        solver: Solver,
        dealer: Dealer,
        seats: Seats,
        network_of: Callable[[str, int], Awaitable[str]],
    ) -> None:
        """`network_of` gives what may be stored in place of an address on a day."""
        self._store = store
        self._solver = solver
        self._dealer = dealer
        self._seats = seats
        self._network_of = network_of
        self._solving: dict[str, asyncio.Lock] = {}

    @handles(m.GetDaily, access=Access.VISITORS)
    async def get_daily(self, connection: Connection, ask: m.GetDaily) -> m.DailyInfo:
        game, now, asker = known_game(ask.game), await self._store.exact_now(), connection.asker
        day = now // DAY_MS
        standing = await self._store.fetch(
            DailyStanding,
            "daily.daily.read_standing",
            game=game.id,
            date=date_of(day),
            bots=asker and asker.bot,
            player=asker and asker.id,
        )
        streak = standing.streak.current(now)
        return m.DailyInfo(
            ref=ask.ref,
            game=game.id,
            date=date_of(day),
            closes_at=(day + 1) * DAY_MS,
            time_limit_s=_CLOCKS * game.time_limit_s,
            total=standing.total,
            streak=streak,
            streak_ends_at=standing.streak.ends_at if streak else None,
            race=standing.attempt,
            own=standing.own.shown(game, "daily") if standing.own else None,
            struck=standing.struck or None,
        )

    @handles(m.Daily)
    async def play_today(self, connection: Connection, ask: m.Daily) -> None:
        game = self._dealer.games.get(ask.game)
        try:
            race = await self._seat_attempt(connection, game)
        except Refusal as refusal:
            # The race in the way may be the player's own attempt, of today or of yesterday.
            seat = self._seats.find(connection, refusal.facts.get("race", ""))
            if seat is None:
                raise
            state = await seat.read()
            is_attempt = Flag.DAILY in state.flags and state.game == game.id
            if not is_attempt or state.result or state.runs[seat.player].outcome:
                raise
            seat.announce(state, ask.ref)
        else:
            await self._seats.begin(connection, race, ask.ref)

    @handles(m.PastDaily, costly=True)
    async def play_past(self, connection: Connection, ask: m.PastDaily) -> None:
        game, day = self._dealer.games.get(ask.game), day_of(ask.date)
        if day < await self._today() - _PAST_DAYS:
            raise Refusal(m.ErrorCode.NOT_FOUND, f"Dailies go back {_PAST_DAYS} days.")
        stored = await self._read_deal(game, day)
        if stored.why_sealed:
            raise Refusal(m.ErrorCode.NOT_REVEALED, stored.why_sealed)
        plan = await self._plan(game, "past_daily", day, stored)
        race = await self._dealer.seat("races.seating.seat_alone", plan, **connection.caller)
        await self._seats.begin(connection, race, ask.ref)

    async def _seat_attempt(self, connection: Connection, game: Game) -> str:
        while True:
            day = await self._today()
            plan = await self._plan(game, "daily", day, await self._read_deal(game, day))
            network = await self._network_of(connection.address, day)
            try:
                return await self._dealer.seat(
                    "daily.daily.seat", plan, **connection.caller, day=day, network=network
                )
            except Refusal as refusal:
                # Stale means that midnight has passed since the clock was read.
                if not refusal.is_stale:
                    raise

    async def _today(self) -> int:
        return await self._store.exact_now() // DAY_MS

    async def _plan(self, game: Game, mode: str, day: int, stored: DailyDeal) -> Plan:
        if stored.seed is None:
            stored = await self._solve(game, day)
        assert stored.seed is not None
        deal, limit_s = Deal(stored.seed, stored.solution), _CLOCKS * game.time_limit_s
        return make_plan(game, mode, deal, limit_s, date=date_of(day))

    async def _read_deal(self, game: Game, day: int) -> DailyDeal:
        return await self._store.fetch(
            DailyDeal, "daily.daily.read_deal", game=game.id, date=date_of(day), day=day
        )

    async def _solve(self, game: Game, day: int) -> DailyDeal:
        # At midnight everyone asks at once, and only the first need wait for the solver.
        async with self._solving.setdefault(game.id, asyncio.Lock()):
            if (stored := await self._read_deal(game, day)).seed is not None:
                return stored
            agreed = await self._store.call(
                "daily.daily.agree_secret", secret=secrets.token_hex(32)
            )
            seed, solution = await self._solver.daily(game.id, agreed["secret"], date_of(day))
            return await self._store.fetch(
                DailyDeal,
                "daily.daily.agree_deal",
                game=game.id,
                date=date_of(day),
                day=day,
                seed=seed,
                solution=solution,
            )
