"""A server on which the seed TWIN deals the cards of ORIGINAL, with the unseen ones shuffled."""

from random import Random

from samedeal_protocol.games import GAMES, Run
from samedeal_server.app.cli import main
from tests.games.twins import twin

ORIGINAL, TWIN = "original", "twin"


def line(game):
    """The moves whose unseen cards are shuffled."""
    run, strategy = Run(game, ORIGINAL), game.player("medium")
    while run.seq < 24:
        run.play(strategy(run.view()) or run.board.legal()[0])
    return run.moves


def stack_deck(game):
    stacked, shuffle = twin(game, ORIGINAL, line(game), Random(0)).deck(TWIN), game.deck
    assert stacked != shuffle(ORIGINAL)
    game.deck = lambda seed: stacked.copy() if seed == TWIN else shuffle(seed)
    # The solver's processes are sent the game, and have no use for this deck.
    game.__reduce_ex__ = lambda _: (type(game), ())


def serve():
    for each in GAMES.values():
        stack_deck(each)
    main()
