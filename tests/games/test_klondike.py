"""Each rule of Klondike allows what it should and refuses what it should; and its gestures."""

import pytest

from samedeal_protocol.games import MalformedMove, Run, get_game
from tests.games.positions import klondike, refusal, suit

KLONDIKE, DRAW_3 = get_game("klondike"), get_game("klondike_3")
LOW = {f"f{number}": suit(letter, "A23456789T") for number, letter in enumerate("CDHS", 1)}


def test_the_deal_goes_pile_by_pile_and_shows_only_the_tops():
    deck, view = KLONDIKE.deck("a"), KLONDIKE.deal("a").view()
    tops = [view.piles[f"t{number}"] for number in range(1, 8)]
    assert tops == [[deck[place]] for place in (0, 2, 5, 9, 14, 20, 27)]
    assert list(view.hidden.values()) == list(range(7))
    assert (view.stock, view.redeals, view.score) == (24, -1, 0)
    assert f"t3: ## ## {deck[5]}" in str(view)


def test_a_draw_turns_one_card():
    board = klondike(stock="2C 3C")
    assert board.play("draw") == ("w",)
    board.play("draw")
    assert board.piles["w"] == ["2C", "3C"]
    assert refusal(board, "draw") == "Can't draw: the stock is empty."


def test_a_draw_of_three_leaves_the_third_on_top_and_takes_what_is_left():
    board = klondike(draws=3, stock="AC 3C 4C 5C 6C")
    board.play("draw")
    assert board.piles["w"] == ["AC", "3C", "4C"]
    assert refusal(board, "w-f1").startswith("4C can't go on f1")
    board.play("draw")
    assert (board.piles["w"][3:], board.stock) == (["5C", "6C"], 0)


def test_redeals_keep_the_order_and_have_no_limit():
    board = klondike(w="2C 3C")
    for _ in range(50):
        for move in "redeal", "draw", "draw":
            board.play(move)
    assert (board.piles["w"], board.redeals) == (["2C", "3C"], -1)


def test_a_redeal_needs_an_empty_stock_and_a_waste():
    assert "the stock still has cards" in refusal(klondike(stock="5C", w="2C"), "redeal")
    assert "the waste is empty" in refusal(klondike(), "redeal")


@pytest.mark.parametrize(("card", "home"), [("AC", "f1"), ("AD", "f2"), ("AH", "f3"), ("AS", "f4")])
def test_each_suit_has_its_own_foundation(card, home):
    board = klondike(w=card)
    for other in {"f1", "f2", "f3", "f4"} - {home}:
        assert f"{other} takes the A of" in refusal(board, f"w-{other}")
    board.play(f"w-{home}")
    assert board.score == 1


def test_a_foundation_builds_up_by_one_and_ends_at_the_king():
    board = klondike(f1="AC", f2=suit("D"), t1="3C", t2="2C", t3="2H")
    assert "f1 takes the 2 of clubs" in refusal(board, "t1-f1")
    assert "f1 takes the 2 of clubs" in refusal(board, "t3-f1")
    assert "f2 is complete" in refusal(board, "t4-f2")
    board.play("t2-f1")
    board.play("t1-f1")


def test_the_tableau_builds_down_in_the_other_colour():
    for card in "8H", "8D":
        klondike(w=card, t1="9S").play("w-t1")
    for card in "8C", "7H", "9H", "TH":
        assert "t1 takes a red 8" in refusal(klondike(w=card, t1="9S"), "w-t1")
    assert "nothing goes on an Ace" in refusal(klondike(w="KH", t1="AS"), "w-t1")


def test_an_empty_pile_takes_only_a_king():
    board = klondike(w="KH", t1="", t2="", t3="KS QH", t4="QD")
    assert "only a King" in refusal(board, "t4-t1")
    board.play("w-t1")
    board.play("t3-t2:2")


def test_face_up_cards_move_together_if_the_lowest_fits():
    board = klondike(t1="2D | 9S 8H 7C", t2="9C", t3="TD")
    assert refusal(board, "t1-t2:3").startswith("9S can't go on 9C")
    assert refusal(board, "t1-t3:4") == "Can't move 4 cards from t1: it has 3 face up."
    assert board.play("t1-t2:2") == ("t1", "t2")
    assert (board.piles["t1"], board.piles["t2"]) == (["9S"], ["9C", "8H", "7C"])
    with pytest.raises(MalformedMove, match="t1-t2:3 for three cards"):
        board.play("t1-t3:1")


def test_cards_move_together_only_within_the_tableau():
    board = klondike(w="8H 7C", f1="AC 2C", t1="9S", t2="3C 2H", t3="2D")
    for move in "w-t1:2", "t2-f1:2", "f1-t3:2":
        assert "only from one tableau pile to another" in refusal(board, move)
    assert "only a draw adds to the waste" in refusal(board, "t1-w")


def test_an_uncovered_card_turns_up_at_once():
    board = klondike(t1="2D 5C | 8H", t2="9S")
    changed = board.play("t1-t2")
    assert board.visible(changed) == {
        "piles": {"t1": ["5C"], "t2": ["9S", "8H"]},
        "hidden": {"t1": 1, "t2": 0},
        "stock": 0,
        "redeals": -1,
    }


def test_an_undo_turns_the_card_down_again():
    run = Run(KLONDIKE, "example-0", ["t7-f3"])
    turned_up, unseen = run.view(), run.unseen
    run.undo()
    assert (run.board.view(), run.unseen) == (KLONDIKE.deal("example-0").view(), unseen)
    run.play("t7-f3")
    assert (run.view(), run.unseen) == (turned_up, unseen)


def test_a_card_taken_back_from_a_foundation_keeps_its_point():
    board = klondike(f1="AC 2C", t1="3H", t2="3S")
    assert "t2 takes a red 2" in refusal(board, "f1-t2")
    board.play("f1-t1")
    assert board.score == 2


def test_the_last_card_wins_and_leaves_no_move():
    board = klondike(rest="", w="KS", f1=suit("C"), f2=suit("D"), f3=suit("H"), f4=suit("S")[:-3])
    board.play("w-f4")
    assert (board.won, board.score, board.legal()) == (True, 52, [])
    assert "won" in refusal(board, "f1-t1")


def test_a_tap_goes_home_first_and_then_to_the_next_pile_on_the_right():
    view = klondike(f2="AD", t1="9C", t3="5D | 8H 7S", t4="2D", t5="3S", t6="9S").view()
    assert KLONDIKE.tap_card(view, "t4", 0) == ["t4-f2"]
    assert KLONDIKE.tap_card(view, "t3", 0) == KLONDIKE.obvious(view, "t3") == ["t3-t6:2"]
    assert KLONDIKE.tap_card(view, "t3", 1) == []
    assert KLONDIKE.carry(view, "t3", None, "t1") == ["t3-t1:2"]


def test_a_tap_moves_a_king_to_a_space_only_if_that_gains_something():
    view = klondike(t1="", t2="KS QH", t3="4D | KC").view()
    assert KLONDIKE.tap_card(view, "t2", 0) == []
    assert KLONDIKE.tap_card(view, "t3", 0) == ["t3-t1"]


def test_a_game_finishes_itself_once_nothing_is_face_down():
    piles = {"rest": "", "t1": "KS QH JS", "t2": "KH QS JH", "t3": "KC QD JC", **LOW}
    assert KLONDIKE.finish(klondike(t4="KD QC | JD", **piles).view()) == []
    assert KLONDIKE.finish(klondike(stock="KD QC JD", **piles).view()) == ["draw"] * 3
    assert DRAW_3.finish(klondike(draws=3, stock="KD QC JD", **piles).view()) == []
    assert "redeal" in KLONDIKE.finish(klondike(w="JD QC KD", **piles).view())
    # Drawn in threes, the Jack never comes to the top.
    assert DRAW_3.finish(klondike(draws=3, w="JD QC KD", **piles).view()) == []


def test_a_hint_redeals_only_for_a_card_that_can_come_up_and_be_played():
    piles = {"rest": "9C", "w": "8H 4C 5C"}
    assert KLONDIKE.advise(klondike(**piles).view()).why.endswith("8♥ can be played.")
    assert DRAW_3.spent(klondike(draws=3, **piles).view())
