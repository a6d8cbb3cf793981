"""Every game there is, by id."""

from collections.abc import Mapping
from types import MappingProxyType

from .blondes_and_brunettes import BlondesAndBrunettes
from .board import quoted
from .bobby import Bobby
from .game import Game
from .klondike import Klondike, Klondike3
from .signora import Signora
from .spider import Spider1, Spider2

_GAMES = (Bobby(), BlondesAndBrunettes(), Signora(), Klondike(), Klondike3(), Spider1(), Spider2())
GAMES: Mapping[str, Game] = MappingProxyType({game.id: game for game in _GAMES})


class UnknownGame(ValueError):
    """No game has that id."""


def get_game(game_id: str) -> Game:
    """The game with this id, or `UnknownGame`."""
    if game_id not in GAMES:
        raise UnknownGame(f"There is no game {quoted(game_id)}. The games are: {', '.join(GAMES)}.")
    return GAMES[game_id]
