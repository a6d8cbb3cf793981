"""Starting a practice, a race against the house, or one against the ghost of a finished run."""

from samedeal_protocol import messages as m
from samedeal_protocol.games import LEVELS, Run
from samedeal_server.analysis.cache import Cache
from samedeal_server.connection import Connection
from samedeal_server.deals.solver import Deal, Solver
from samedeal_server.deals.supply import REQUEST_PATIENCE_S
from samedeal_server.feature import Feature, handles
from samedeal_server.races import ghosts
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.races.records import read_record, run_of
from samedeal_server.races.replayer import Replayer
from samedeal_server.races.seats import Seats
from samedeal_server.races.shapes import Plan
from samedeal_server.refusals import Refusal, check_release_has
from samedeal_server.storage.store import Store

from .position import moves_up_to

_PRACTICE_LIMIT_S = 3600


class Solo(Feature):
    def __init__(
        self,
        store: Store,
        solver: Solver,
        replayer: Replayer,
        dealer: Dealer,
        seats: Seats,
        analyses: Cache,
    ) -> None:
        self._analyses = analyses
        self._store = store
        self._solver = solver
        self._replayer = replayer
        self._dealer = dealer
        self._seats = seats

    @handles(m.Practice, costly=True)
    async def practice(self, connection: Connection, ask: m.Practice) -> None:
        game = self._dealer.games.get(ask.game)
        async with self._dealer.deal(game, ask.seed, REQUEST_PATIENCE_S) as deal:
            race = await self._seat(
                connection, make_plan(game, "practice", deal, _PRACTICE_LIMIT_S)
            )
        await self._seats.begin(connection, race, ask.ref)

    @handles(m.PracticeFrom, costly=True)
    async def practice_from(self, connection: Connection, ask: m.PracticeFrom) -> None:
        """The moves that lead there start the new run's log, so it is a run like any other."""
        record = await read_record(self._store, ask.race)
        check_release_has(record.game, record.mode)
        game = self._dealer.games.get(record.game)
        moves = await moves_up_to(ask, record, self._analyses)
        run = await self._replayer.play_on(connection, Run(game, record.seed), moves)
        if run.board.won:
            raise Refusal(m.ErrorCode.NOT_ALLOWED, "That position is won: choose an earlier one.")
        plan = make_plan(game, "practice", _deal_of(record), _PRACTICE_LIMIT_S, head_start=run.seq)
        plan.opening_score = run.score
        race = await self._seat(connection, plan, "".join(f"{move}@0 " for move in run.moves))
        await self._seats.begin(connection, race, ask.ref)

    @handles(m.RaceHouse, costly=True)
    async def race_house(self, connection: Connection, ask: m.RaceHouse) -> None:
        game = self._dealer.games.get(ask.game)
        if ask.level not in LEVELS:
            raise Refusal(m.ErrorCode.BAD_MESSAGE, f"The levels are {', '.join(LEVELS)}.")
        async with self._dealer.deal(game, patience_s=REQUEST_PATIENCE_S) as deal:
            moves, times_ms = await self._solver.house_run(game.id, deal.seed, ask.level)
            terms = make_plan(game, "house", deal), ask.level, moves, times_ms
            plan = await self._replayer.call(connection, moves, ghosts.against_house, *terms)
            race = await self._seat(connection, plan)
        await self._seats.begin(connection, race, ask.ref)

    @handles(m.RaceGhost, costly=True)
    async def race_ghost(self, connection: Connection, ask: m.RaceGhost) -> None:
        record = await read_record(self._store, ask.race)
        check_release_has(record.game, record.mode)
        run = run_of(record, ask.player)
        if record.head_start:
            message = "That run began part of the way through its deal, so it can't be raced."
            raise Refusal(m.ErrorCode.NOT_ALLOWED, message)
        game = self._dealer.games.get(record.game)
        limit_s = record.time_limit_ms and record.time_limit_ms // 1000
        plan = make_plan(game, "ghost", _deal_of(record), limit_s)
        plan = await self._replayer.call(connection, run.moves * 3, ghosts.against_run, plan, run)
        race = await self._seat(connection, plan)
        await self._seats.begin(connection, race, ask.ref)

    async def _seat(self, connection: Connection, plan: Plan, log: str | None = None) -> str:
        script = "races.seating.seat_alone"
        return await self._dealer.seat(script, plan, log=log, **connection.caller)


def _deal_of(record: m.Record) -> Deal:
    return Deal(record.seed, None if record.solution is None else " ".join(record.solution))
