"""The games in which this server starts races. Results of the others can still be read."""

from collections.abc import Iterable

from samedeal_protocol import messages as m
from samedeal_protocol.games import Game, get_game
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.refusals import Refusal, known_game


class OfferedGames(Feature):
    def __init__(self, ids: Iterable[str]) -> None:
        self.by_id = {id: get_game(id) for id in ids}
        self.listed = [
            m.ListedGame.model_validate(g, from_attributes=True) for g in self.by_id.values()
        ]

    def get(self, id: str) -> Game:
        """The game that a request to start something names, or a refusal."""
        game = known_game(id)
        if id not in self.by_id:
            names = "; ".join(offered.name for offered in self.by_id.values())
            message = f"This server doesn't offer {game.name}. It has: {names}."
            raise Refusal(m.ErrorCode.NOT_ALLOWED, message)
        return game

    @handles(m.ListGames, access=Access.ANYONE)
    async def list_games(self, connection: Connection, ask: m.ListGames) -> m.Games:
        return m.Games(ref=ask.ref, games=self.listed)
