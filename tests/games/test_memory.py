"""A guess has every card, agrees with all that its player saw, and knows nothing else."""

from collections import Counter
from random import Random

import pytest

from samedeal_protocol.games import UNDO, Memory, Run, get_game
from tests.games.twins import twin


def wander(game, seed, length, undos=0.0):
    """A run of hints, mixed with draws and with undos of several moves."""
    run, rng, standing = Run(game, seed), Random(seed), 0
    while run.seq < length and run.outcome is None:
        legal = run.board.legal()
        if rng.random() < undos:
            for _ in range(min(standing, rng.randint(1, 8))):
                run.undo()
                standing -= 1
            continue
        turn = [move for move in legal if move in ("draw", "redeal")]
        hint = None if turn and rng.random() < 0.5 else game.hint(run.view())
        run.play(hint or (turn or legal)[0])
        standing += 1
    return run


def out_of_sight(board):
    piles = {"stock": board._stock, **board._face_down}
    return {(pile, at): card for pile, cards in piles.items() for at, card in enumerate(cards)}


def pack(board):
    face_up = [card for cards in board.piles.values() for card in cards]
    return Counter([*face_up, *out_of_sight(board).values()])


@pytest.fixture(scope="module")
def runs(game):
    kinds = [(0, 0), (20, 0), (70, 0), (130, 0), (60, 0.1), (150, 0.05)]
    return [wander(game, f"memory-{length}", length, undos) for length, undos in kinds]


def test_a_guess_shows_the_same_table_and_has_a_full_pack(game, runs):
    for run in runs:
        guess = Memory.of(run).guess()
        assert guess.view() == run.view()
        assert pack(guess) == Counter(game.deck(run.seed))


def test_every_card_seen_is_in_its_place_and_only_the_others_move(runs):
    for run in runs:
        memory, truth = Memory.of(run), out_of_sight(run.board)
        guesses = [out_of_sight(memory.guess(Random(number))) for number in range(20)]
        right = [place for place in truth if all(g[place] == truth[place] for g in guesses)]
        assert memory.unseen == run.unseen
        assert len(truth) - len(right) == (run.unseen if run.unseen > 1 else 0)


def test_a_guess_is_the_same_whatever_the_unseen_cards_are(game, runs):
    for run in runs:
        other = Run(twin(game, run.seed, run.moves, Random(1)), run.seed, run.moves)
        ours, theirs = (Memory.of(each).guess(Random(2)) for each in (run, other))
        assert out_of_sight(ours) == out_of_sight(theirs)


def test_skipped_views_leave_a_full_pack_and_no_card_wrongly_placed(game, runs):
    for run in runs:
        memory, again, rng = Memory(), Run(game, run.seed), Random(3)
        for move in run.moves:
            again.undo() if move == UNDO else again.play(move)
            if rng.random() < 0.7:
                continue
            memory.see(again.view())
            assert pack(memory.guess(rng)) == pack(again.board)
            if UNDO not in run.moves:
                assert memory._out_of_sight()[0].items() <= out_of_sight(again.board).items()


def test_a_guess_can_be_copied_played_on_and_solved(game):
    memory = Memory.of(wander(game, "solve", 0))
    guesses = (memory.guess(Random(number)) for number in range(50))
    guess, line = next((each, line) for each in guesses if (line := game.solve_from(each)))
    copy = guess.copy()
    for move in line:
        copy.play(move)
    assert (copy.won, copy.score) == (True, game.cards)
    assert guess.view() == memory.guess().view() == game.deal("solve").view()


def test_an_undone_row_is_remembered_though_it_sent_a_run_home():
    game = get_game("spider_1")
    for number in range(40):
        run = Run(game, f"row-{number}")
        for move in game.solve(run.seed) or ():
            if len(run.play(move)) > 10 and not run.board.won:
                run.undo()
                assert Memory.of(run).guess()._stock[-10:] == run.board._stock[-10:]
                return
    pytest.fail("No row sent a run home.")


def test_an_undo_leaves_bobbys_score_able_to_reach_52_and_no_more():
    game = get_game("bobby")
    run = Run(game, "example-0", ["draw", "w-f2", UNDO])
    guess = Memory.of(run).guess()
    guess.play("w-f2")
    assert guess.score == run.score == 2


def test_an_empty_memory_says_so():
    with pytest.raises(ValueError, match="give `see` a view first"):
        Memory().guess()
