"""Joining and leaving the queue. A place in it lasts as long as the connection."""

from samedeal_protocol import messages as m
from samedeal_server import metrics
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, Task, handles
from samedeal_server.players.presence import Presence
from samedeal_server.players.shapes import PlayerState
from samedeal_server.races.dealer import Dealer
from samedeal_server.races.seats import Seats
from samedeal_server.races.shapes import PlayersRaces
from samedeal_server.ratings.strength import Strength
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from . import pairing
from .house import House
from .matchmaker import Matchmaker
from .shapes import Applicant, Sizes, Waiting


class Queue(Feature):
    def __init__(
        self, store: Store, dealer: Dealer, presence: Presence, seats: Seats, house: House | None
    ) -> None:
        self._store = store
        self._presence = presence
        self._seats = seats
        self._offered = dealer.games
        self._matchmakers = {
            id: Matchmaker(game, store, dealer, house) for id, game in dealer.games.by_id.items()
        }
        # The games that each connection has been told that it waits for.
        self._games: dict[Connection, list[str]] = {}

    def set_gauges(self) -> None:
        metrics.QUEUED.set(len(self._games))

    def tasks(self) -> list[Task]:
        return [matchmaker.run() for matchmaker in self._matchmakers.values()]

    @handles(m.Queue)
    async def join(self, connection: Connection, ask: m.Queue) -> m.Queued:
        await self._join(connection, [ask.game], replace=False)
        return m.Queued(ref=ask.ref, game=ask.game)

    @handles(m.QueueAny)
    async def join_any(self, connection: Connection, ask: m.QueueAny) -> m.Queued:
        games = list(dict.fromkeys(ask.games))
        await self._join(connection, games, replace=True)
        return m.Queued(ref=ask.ref, game=games[0], games=games)

    @handles(m.ListQueues, access=Access.VISITORS)
    async def list_queues(self, connection: Connection, ask: m.ListQueues) -> m.Queues:
        sizes = await self._store.fetch(
            Sizes,
            "matchmaking.queue.read_sizes",
            games=list(self._offered.by_id),
            player=connection.player and connection.player.id,
        )
        return m.Queues(ref=ask.ref, queues=sizes.queues)

    @handles(m.LeaveQueue)
    async def leave(self, connection: Connection, ask: m.LeaveQueue) -> m.LeftQueue:
        self._wait_for(connection, [])
        await self._store.call("matchmaking.queue.leave", **connection.caller)
        # A player who was paired just before gets their `race_start` first.
        await self._presence.catch_up(connection, await self._presence.read(connection))
        return m.LeftQueue(ref=ask.ref)

    async def catch_up(self, connection: Connection, state: PlayerState, arriving: bool) -> None:
        waiting, races = state.section("queue", Waiting), state.section("races", PlayersRaces)
        assert waiting is not None and races is not None
        was_paired = races.latest != self._seats.latest(connection)
        if connection in self._games and not waiting.games and not was_paired:
            connection.close(m.CloseCode.RESTARTING, "the store has lost your place in the queue")
        self._wait_for(connection, waiting.games)

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        self._wait_for(connection, [])

    async def _join(self, connection: Connection, games: list[str], *, replace: bool) -> None:
        for game in games:
            self._offered.get(game)
        applicant = await self._store.fetch(
            Applicant, "matchmaking.queue.read_applicant", player=connection.player_id, games=games
        )
        _check_no_shows(applicant)
        await self._store.call(
            "matchmaking.queue.join",
            **connection.caller,
            games=games,
            ratings={game: Strength.load(applicant.ratings.get(game)).rating for game in games},
            replace=replace,
        )
        self._wait_for(connection, games)

    def _wait_for(self, connection: Connection, games: list[str]) -> None:
        for game in self._games.pop(connection, ()):
            if game not in games:
                self._matchmakers[game].discard(connection)
        if games:
            self._games[connection] = games
        for game in games:
            self._matchmakers[game].add(connection)


def _check_no_shows(applicant: Applicant) -> None:
    retry_at = applicant.no_show_at + pairing.no_show_penalty_ms(applicant.no_shows)
    if retry_at > applicant.now:
        message = (
            f"You made no move in {applicant.no_shows} rated races, so you can queue again in "
            f"{-((applicant.now - retry_at) // 1000)} s."
        )
        raise Refusal(m.ErrorCode.RATE_LIMITED, message, retry_at=retry_at)
