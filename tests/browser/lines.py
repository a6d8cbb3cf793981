"""Winning lines, as far as a player has to play them."""

from samedeal_protocol.games import Run


def until_certain(game, seed, line):
    """The moves of a winning line up to the one after which the table finishes by itself."""
    run = Run(game, seed)
    for move in line:
        if game.finish(run.view()):
            break
        run.play(move)
    return list(run.moves)
