"""Starting a race: its deal, its plan and its seats. Each feature says who plays, in which mode."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from samedeal_protocol.games import Game
from samedeal_protocol.modes import MODES, Flag
from samedeal_server import metrics
from samedeal_server.deals.solver import Deal, Solver
from samedeal_server.deals.supply import Supply
from samedeal_server.ids import new_id
from samedeal_server.storage.store import Store

from .offered_games import OfferedGames
from .shapes import Plan


def make_plan(game: Game, mode: str, deal: Deal, limit_s: int | None = None, **more: Any) -> Plan:
    limit_ms = (limit_s or game.time_limit_s) * 1000
    return Plan(
        game=game.id,
        mode=mode,
        flags=MODES[mode],
        seed=deal.seed,
        solution=deal.solution,
        chosen_seed=deal.solution is None,
        opening_score=game.deal(deal.seed).score,
        limit_ms=limit_ms,
        cutoff_ms=limit_ms,
        **more,
    )


class Dealer:
    def __init__(
        self, store: Store, games: OfferedGames, solver: Solver, supply: Supply, countdown_s: float
    ) -> None:
        self.games = games
        self._store = store
        self._solver = solver
        self._supply = supply
        self._countdown_ms = round(countdown_s * 1000)

    @asynccontextmanager
    async def deal(
        self, game: Game, seed: str | None = None, patience_s: float | None = None
    ) -> AsyncIterator[Deal]:
        """The deal of a chosen seed, or else a proved one, which a refusal gives back."""
        if seed is not None:
            yield Deal(seed, None)
        elif game.id not in self.games.by_id:
            # A room or a rematch may date from before the operator withdrew its game.
            yield await self._solver.deal(game.id)
        else:
            async with self._supply.deal(game.id, patience_s) as deal:
                yield deal

    async def seat(self, script: str, plan: Plan, **args: Any) -> str:
        """Start the race through a script that calls `seating.seat`, and return its id."""
        race = new_id()
        countdown_ms = self._countdown_ms if Flag.COUNTDOWN in plan.flags else 0
        await self._store.call(
            script, race=race, plan=plan.model_dump(), countdown_ms=countdown_ms, **args
        )
        metrics.RACES_STARTED.labels(plan.game, plan.mode).inc()
        return race
