"""The house as the opponent of a bot that no other bot has come for."""

from samedeal_protocol.games import Game
from samedeal_protocol.modes import Flag
from samedeal_server.background import Background
from samedeal_server.deals.solver import Solver
from samedeal_server.races import ghosts
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.races.replayer import Replayer
from samedeal_server.ratings.house import nearest_level

from .shapes import Ticket


class House:
    """It holds no place in the store. A bot's own node seats it, so nodes need not agree."""

    def __init__(
        self,
        after_s: float,
        dealer: Dealer,
        solver: Solver,
        replayer: Replayer,
        background: Background,
    ) -> None:
        self._after_ms = after_s * 1000
        self._dealer = dealer
        self._solver = solver
        self._replayer = replayer
        self._background = background

    def meet(self, game: Game, ticket: Ticket, now: int) -> None:
        """Start the race if it is time. The bot stays queued while the house's run is made."""
        if now - ticket.since >= self._after_ms:
            self._background.start(f"house:{ticket.text}", lambda: self._seat(game, ticket))

    async def _seat(self, game: Game, ticket: Ticket) -> None:
        level = nearest_level(ticket.rating)
        async with self._dealer.deal(game) as deal:
            moves, times_ms = await self._solver.house_run(game.id, deal.seed, level)
            plan = make_plan(game, "ranked", deal)
            plan.flags -= {Flag.REMATCH}
            terms = plan, level, moves, times_ms
            plan = await self._replayer.call(None, moves, ghosts.against_house, *terms)
            await self._dealer.seat("matchmaking.queue.seat", plan, tickets=[ticket.text])
