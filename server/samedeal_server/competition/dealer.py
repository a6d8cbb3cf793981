"""Starting races: each mode's deal, clock and seats."""

import asyncio
from typing import Any

from samedeal_protocol.games import LEVELS, Game, get_game
from samedeal_protocol.messages import ErrorCode, Outcome, RunRecord
from samedeal_server import metrics
from samedeal_server.deals.solver import Deal, Solver
from samedeal_server.deals.supply import REQUEST_PATIENCE_S, Supply
from samedeal_server.storage.link import Refused
from samedeal_server.storage.state import DailyDeal, Ghost, Plan, RematchState, RoomState, Ticket
from samedeal_server.storage.store import Caller, Store

from . import ghosts
from .days import DAY_MS, date_of, day_of
from .names import new_id
from .refusals import Refusal

PRACTICE_LIMIT_S = 3600
DAILY_CLOCKS = 2
PAST_DAILY_DAYS = 730


def plan(game: Game, mode: str, deal: Deal, limit_s: int | None = None, **more: Any) -> Plan:
    limit_ms = (limit_s or game.time_limit_s) * 1000
    return Plan(
        game=game.id,
        mode=mode,
        seed=deal.seed,
        solution=deal.solution,
        chosen_seed=deal.solution is None,
        limit_ms=limit_ms,
        cutoff_ms=limit_ms,
        **more,
    )


def against(ghost: RunRecord, race: Plan) -> Plan:
    steps = ghosts.timeline(get_game(race.game), race.seed, ghost)
    race.ghost = Ghost(player=ghost.player, steps=steps).model_dump_json()
    race.ghost_run = ghost.model_dump_json()
    if ghost.outcome == Outcome.CLEARED:
        race.cutoff_ms, race.cutoff_outcome = ghost.time_ms, Outcome.BEATEN
    return race


class Dealer:
    """Each method seats a race and returns its id, or raises what the store refused."""

    def __init__(self, store: Store, solver: Solver, supply: Supply, countdown_s: float) -> None:
        self._store = store
        self._solver = solver
        self._supply = supply
        self._countdown_ms = round(countdown_s * 1000)
        self._deriving = asyncio.Lock()

    async def ranked(self, game: Game, first: Ticket, second: Ticket) -> str:
        tickets = [ticket.text for ticket in sorted((first, second), key=lambda t: t.since)]
        async with self._supply.deal(game.id) as deal:
            return await self._seat(
                "pair", plan(game, "ranked", deal, public=True), tickets=tickets
            )

    async def rematch(self, agreed: RematchState) -> str:
        async with self._supply.deal(agreed.game) as deal:
            race = plan(get_game(agreed.game), "rematch", deal, public=True)
            return await self._seat("rematch", race, after=agreed.race)

    async def room(self, room: RoomState) -> str:
        async def seat(deal: Deal) -> str:
            race = plan(get_game(room.game), "room", deal, room.time_limit_s, room=room.code)
            race.open_table = room.open_table
            return await self._seat("room", race, after=room.latest)

        if room.seed is not None:
            return await seat(Deal(room.seed, None))
        async with self._supply.deal(room.game) as deal:
            return await seat(deal)

    async def practice(self, caller: Caller, game: Game, seed: str | None) -> str:
        async def seat(deal: Deal) -> str:
            return await self._alone(caller, plan(game, "practice", deal, PRACTICE_LIMIT_S))

        if seed is not None:
            return await seat(Deal(seed, None))
        async with self._supply.deal(game.id, REQUEST_PATIENCE_S) as deal:
            return await seat(deal)

    async def house(self, caller: Caller, game: Game, level: str) -> str:
        if level not in LEVELS:
            raise Refusal(ErrorCode.BAD_MESSAGE, f"The levels are {', '.join(LEVELS)}.")
        async with self._supply.deal(game.id, REQUEST_PATIENCE_S) as deal:
            moves, times_ms = await self._solver.house_run(game.id, deal.seed, level)
            ghost = ghosts.house(game, deal.seed, level, moves, times_ms)
            return await self._alone(caller, against(ghost, plan(game, "house", deal, public=True)))

    async def ghost(self, caller: Caller, race: str, player: str | None) -> str:
        record = await self._store.record(race)
        run = next((run for run in record.runs if player in (None, run.player.id)), None)
        if run is None:
            raise Refused("not_their_race")
        game = get_game(record.game)
        deal = Deal(record.seed, None if record.solution is None else " ".join(record.solution))
        limit_s = record.time_limit_ms and record.time_limit_ms // 1000
        ghost = ghosts.recording(game, record.seed, run)
        return await self._alone(caller, against(ghost, plan(game, "ghost", deal, limit_s)))

    async def daily(self, caller: Caller, game: Game) -> str:
        while True:
            day = await self._store.exact_now() // DAY_MS
            race = self._daily_plan(game, "daily", day, await self._daily_deal(game, day))
            try:
                return await self._seat("daily", race, **caller._asdict())
            except Refused as refused:
                # Stale means that midnight has passed since the clock was read.
                if refused.reason != "stale":
                    raise

    async def past_daily(self, caller: Caller, game: Game, date: str) -> str:
        day, today = day_of(date), await self._store.exact_now() // DAY_MS
        if day >= today:
            raise Refused("daily_open")
        if day < today - PAST_DAILY_DAYS:
            raise Refusal(ErrorCode.NOT_FOUND, f"Dailies go back {PAST_DAILY_DAYS} days.")
        daily = await self._daily_deal(game, day)
        if daily.open:
            raise Refused("daily_open")
        return await self._alone(caller, self._daily_plan(game, "past_daily", day, daily))

    async def _daily_deal(self, game: Game, day: int) -> DailyDeal:
        which = game.id, date_of(day), day
        daily = await self._store.daily_deal(*which)
        if daily.seed is None:
            # At midnight everyone asks at once, and only the first need wait for the solver.
            async with self._deriving:
                daily = await self._store.daily_deal(*which)
                if daily.seed is None:
                    offer = await self._solver.daily(game.id, daily.secret, date_of(day))
                    daily = await self._store.daily_deal(*which, offer)
        return daily

    @staticmethod
    def _daily_plan(game: Game, mode: str, day: int, daily: DailyDeal) -> Plan:
        assert daily.seed is not None
        deal, limit_s = Deal(daily.seed, daily.solution), DAILY_CLOCKS * game.time_limit_s
        return plan(game, mode, deal, limit_s, date=date_of(day), day=day)

    async def _alone(self, caller: Caller, race: Plan) -> str:
        return await self._seat("alone", race, **caller._asdict())

    async def _seat(self, how: str, race: Plan, **who: Any) -> str:
        opponents = how not in ("alone", "daily") or race.ghost is not None
        race_id = new_id()
        await self._store.seat(how, race_id, race, self._countdown_ms if opponents else 0, **who)
        metrics.RACES_STARTED.labels(race.game, race.mode).inc()
        return race_id
