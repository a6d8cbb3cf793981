import pytest

from samedeal_protocol.games import GAMES


@pytest.fixture(params=GAMES.values(), ids=GAMES, scope="session")
def game(request):
    """Every registered game, so that a new one is held to the same tests."""
    return request.param
