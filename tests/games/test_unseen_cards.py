"""Nothing that the rules say may depend on a card that the player hasn't seen."""

from random import Random

from samedeal_protocol.games import LEVELS, MoveError, Run
from tests.games.twins import twin


def said(game, run):
    """Everything that can be got from a run without making a move."""
    view = run.view()
    refusals = []
    for source in view.piles:
        for move in (f"{source}-{target}{n}" for target in view.piles for n in ("", ":2", ":7")):
            if move not in view.legal:
                try:
                    run.board.play(move)
                except MoveError as error:
                    refusals.append(str(error))
    shown = run.board.visible(), view, repr(run.board), run.outcome, run.unseen
    return *shown, refusals, game.advise(view), game.finish(view), game.spent(view)


def played(game, seed, level, length):
    run, strategy = Run(game, seed), game.player(level)
    while run.seq < length and (move := strategy(run.view())):
        run.play(move)
    return run, strategy(run.view())


def test_shuffling_the_unseen_cards_changes_no_view_refusal_hint_or_house_move(game):
    for level in LEVELS:
        for length in 0, 15, 45:
            run, chosen = played(game, level, level, length)
            other = twin(game, run.seed, run.moves, Random(length))
            assert (other.deck(run.seed) != game.deck(run.seed)) == (run.unseen > 1)
            other_run, other_chosen = played(other, level, level, length)
            assert (other_run.moves, other_chosen) == (run.moves, chosen)
            assert said(other, other_run) == said(game, run)
