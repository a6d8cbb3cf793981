"""Offering a rematch, and dealing one that all have agreed to. A room deals its own."""

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES, get_game
from samedeal_server.background import Background
from samedeal_server.connection import Connection
from samedeal_server.feature import Feature, handles
from samedeal_server.players.shapes import PlayerState
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.races.seats import Seats
from samedeal_server.storage.store import Store

from .shapes import RematchState


class Rematches(Feature):
    def __init__(self, store: Store, dealer: Dealer, background: Background, seats: Seats) -> None:
        self._store = store
        self._dealer = dealer
        self._background = background
        self._seats = seats
        # The offers for each connection's latest race, as it was last sent them.
        self._sent: dict[Connection, m.RematchOffer] = {}

    @handles(m.Rematch, m.CancelRematch)
    async def offer(self, connection: Connection, ask: m.Rematch | m.CancelRematch) -> m.Message:
        script = "rooms.rematches.offer" if ask.type == "rematch" else "rooms.rematches.cancel"
        reply = await self._store.call(script, **connection.caller, race=ask.race)
        offers = m.RematchOffer(race=ask.race, players=list(reply["offers"]))
        if ask.race == self._seats.latest(connection):
            self._sent[connection] = offers
        return offers.model_copy(update={"ref": ask.ref})

    async def catch_up(self, connection: Connection, state: PlayerState, arriving: bool) -> None:
        rematch, sent = state.section("rematch", RematchState), self._sent.get(connection)
        if rematch is None:
            return
        if rematch.offers != (sent.players if sent and sent.race == rematch.race else []):
            self._sent[connection] = m.RematchOffer(race=rematch.race, players=rematch.offers)
            connection.send(self._sent[connection])
        if rematch.agreed and rematch.game in GAMES:
            self._background.start(f"rematch:{rematch.race}", lambda: self._deal(rematch))

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        self._sent.pop(connection, None)

    async def _deal(self, agreed: RematchState) -> None:
        game = get_game(agreed.game)
        async with self._dealer.deal(game) as deal:
            plan = make_plan(game, "rematch", deal)
            await self._dealer.seat("rooms.rematches.seat", plan, after=agreed.race)
