"""Moving an event on when it is due: dealing a round, pairing an arena, or finishing.

Any node may be asked, and two at once. The store takes each step only once.
"""

from contextlib import suppress

from pydantic_core import to_json

from samedeal_protocol.games import get_game
from samedeal_protocol.modes import Flag
from samedeal_server.background import Background
from samedeal_server.feature import Feature, notified
from samedeal_server.ids import new_id
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from . import creating
from .pairing import pair_up
from .shapes import EventState, FreePlayers, Terms
from .standings import EventReader, Standings

# A small field is one race. A larger one is split, so what a player is sent doesn't grow with it.
_ONE_RACE_UP_TO, _RACE_SIZE = 8, 4
_WAIT_FOR_PLAYERS_MS = 15 * 60_000
_MOST_ARENA_RUNS = 50_000
_ARENA_FLAGS = {Flag.CLEAR_BEATS, Flag.FIRST_MOVE_DUE}


class Director(Feature):
    def __init__(
        self,
        store: Store,
        dealer: Dealer,
        background: Background,
        reader: EventReader,
        *,
        keep_days: int,
        rest_s: float,
    ) -> None:
        """`rest_s` is how long an arena leaves a player between two races."""
        self.keep_s = str(keep_days * 86400)
        self._store = store
        self._dealer = dealer
        self._background = background
        self._reader = reader
        self._rest_ms = rest_s * 1000

    @notified("event_due")
    def advance_soon(self, id: str) -> None:
        self._background.start(f"event:{id}", lambda: self.advance(id))

    async def advance(self, id: str, patience_s: float | None = None) -> None:
        standings = await self._reader.read(id)
        event = standings.event
        if event.state == "finished" or event.now < event.due_at:
            return
        if event.state == "open":
            await self._create_successor(event)
        if event.starts_at is None or event.round == event.rounds:
            await self._finish(standings)
        elif event.is_arena:
            await self._advance_arena(standings, patience_s)
        elif not event.racing:
            await self._deal_round(standings, patience_s)

    async def _create_successor(self, event: EventState) -> None:
        if event.repeat_days and event.zone and event.starts_at:
            terms = Terms.model_validate(event.model_dump())
            terms.starts_at = creating.next_start(
                event.starts_at, event.repeat_days, event.zone, event.now
            )
            await creating.create(self._store, terms, after=event.event)

    async def _deal_round(self, standings: Standings, patience_s: float | None) -> None:
        event, field = standings.event, list(standings.ranks)
        game = get_game(event.game_of(event.round + 1))
        try:
            async with self._dealer.deal(game, patience_s=patience_s) as deal:
                plan = make_plan(game, "event", deal, event.time_limit_s, **_plan_fields(event))
                await self._dealer.seat(
                    "events.directing.deal_round",
                    plan,
                    event=event.event,
                    field=field,
                    race_size=_RACE_SIZE if len(field) > _ONE_RACE_UP_TO else _ONE_RACE_UP_TO,
                    more_races=[new_id() for _ in range(len(field) // _RACE_SIZE)],
                )
        except Refusal as refusal:
            if refusal.reason != "too_few" or event.now < event.due_at + _WAIT_FOR_PLAYERS_MS:
                raise
            await self._finish(await self._reader.read(event.event))

    async def _advance_arena(self, standings: Standings, patience_s: float | None) -> None:
        event = standings.event
        if event.ends_at is None:
            await self._store.call("events.directing.open_arena", event=event.event)
        elif event.now >= event.ends_at or event.result_count >= _MOST_ARENA_RUNS:
            return await self._finish(standings)
        free = await self._store.fetch(FreePlayers, "events.directing.find_free", event=event.event)
        forms = standings.scoreboard.forms
        pairs = pair_up(
            list(standings.ranks),
            {player: ms for player, ms in free.free_ms.items() if ms >= self._rest_ms},
            {player: form.earned[-1].run.opponent for player, form in forms.items() if form.earned},
            only_two=free.active == 2,
        )
        for round, pair in enumerate(pairs, event.round + 1):
            game = get_game(event.game_of(round))
            # A refusal means that one of the two is no longer free.
            with suppress(Refusal):
                async with self._dealer.deal(game, patience_s=patience_s) as deal:
                    plan = make_plan(game, "event", deal, event.time_limit_s, **_plan_fields(event))
                    plan.flags = (plan.flags - {Flag.ENDS_IF_IDLE}) | _ARENA_FLAGS
                    await self._dealer.seat(
                        "events.directing.seat_pair", plan, event=event.event, pair=pair
                    )
        return None

    async def _finish(self, standings: Standings) -> None:
        """It waits for the races under way."""
        event = standings.event
        if not event.racing:
            totals = {player: total for player, total in standings.totals.items() if total.played}
            await self._store.call(
                "events.directing.finish",
                event=event.event,
                round=event.round,
                totals=to_json(totals).decode(),
                keep_s=self.keep_s,
            )


def _plan_fields(event: EventState) -> dict[str, object]:
    return {"event": event.event, "round": event.round + 1, "open_table": event.open_table}
