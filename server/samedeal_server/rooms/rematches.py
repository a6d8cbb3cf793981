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

_SCRIPTS = {
    "rematch": "rooms.rematches.offer",
    "cancel_rematch": "rooms.rematches.cancel",
    "decline_rematch": "rooms.rematches.decline",
}


class Rematches(Feature):
    def __init__(self, store: Store, dealer: Dealer, background: Background, seats: Seats) -> None:
        self._store = store
        self._dealer = dealer
        self._background = background
        self._seats = seats
        # The offers for each connection's latest race, as it was last sent them.
        self._sent: dict[Connection, m.RematchOffer] = {}

    @handles(m.Rematch, m.CancelRematch, m.DeclineRematch)
    async def answer(
        self, connection: Connection, ask: m.Rematch | m.CancelRematch | m.DeclineRematch
    ) -> m.Message:
        rematch = await self._store.fetch(
            RematchState, _SCRIPTS[ask.type], **connection.caller, race=ask.race
        )
        offer = rematch.shown()
        if ask.race == self._seats.latest(connection):
            self._sent[connection] = offer
        return offer.model_copy(update={"ref": ask.ref})

    async def catch_up(self, connection: Connection, state: PlayerState, arriving: bool) -> None:
        # The section is there only while an offer stands. That the last has gone is news too.
        rematch, sent = state.section("rematch", RematchState), self._sent.get(connection)
        if not rematch and sent and sent.players and sent.race == self._seats.latest(connection):
            reply = await self._store.call("rooms.rematches.read_state", race=sent.race)
            rematch = RematchState.model_validate(reply) if reply else None
        if rematch is None:
            return
        if (offer := rematch.shown()) != sent:
            self._sent[connection] = offer
            connection.send(offer)
        if rematch.agreed and rematch.game in GAMES:
            self._background.start(f"rematch:{rematch.race}", lambda: self._deal(rematch))

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        self._sent.pop(connection, None)

    async def _deal(self, agreed: RematchState) -> None:
        game = get_game(agreed.game)
        async with self._dealer.deal(game) as deal:
            plan = make_plan(game, "rematch", deal)
            await self._dealer.seat("rooms.rematches.seat", plan, after=agreed.race)
