"""What sets Signora apart from Blondes and Brunettes, whose tests cover the rest."""

from samedeal_protocol.games import get_game
from tests.games.positions import refusal

SIGNORA = get_game("signora")


def test_the_reserve_has_eleven_cards_and_the_foundations_none():
    deck, view = SIGNORA.deck("a"), SIGNORA.deal("a").view()
    assert (view.piles["r"], view.piles["t9"]) == (deck[:11], [deck[19]])
    assert (view.game, view.stock, view.score, view.piles["f1"]) == ("signora", 84, 0, [])


def test_a_foundation_starts_only_from_an_ace():
    board = SIGNORA.deal("a")
    board.play("draw")
    while board.piles["w"][-1][0] != "A":
        assert refusal(board, "w-f1").endswith("takes only the base rank, A.")
        board.play("draw")
    board.play("w-f1")
    assert board.score == 1
