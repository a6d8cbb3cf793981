"""Each rule of Blondes and Brunettes allows what it should and refuses what it should."""

import pytest

from samedeal_protocol.games import get_game
from tests.games.positions import COMPLETE, blondes, refusal

GAME = get_game("blondes_and_brunettes")


def test_the_deal_goes_to_the_reserve_the_tableau_and_f1():
    deck, board = GAME.deck("a"), GAME.deal("a")
    assert board.piles["r"] == deck[:10]
    assert [board.piles[f"t{n}"] for n in range(1, 10)] == [[card] for card in deck[10:19]]
    assert (board.piles["f1"], board.base, board.stock) == ([deck[19]], deck[19][0], 84)
    for _ in range(84):
        board.play("draw")
    assert board.piles["w"] == deck[20:]
    assert "the stock is empty" in refusal(board, "draw")
    assert "one pass" in refusal(board, "redeal")


def test_the_base_outlasts_the_card_that_set_it():
    board = blondes(f1="5S", t1="6H", w="5D")
    board.play("f1-t1")
    board.play("w-f1")
    assert (board.base, board.piles["f1"]) == ("5", ["5D"])


@pytest.mark.parametrize("source", ["w", "r", "t1", "f1"])
def test_an_empty_foundation_takes_the_base_rank_from_anywhere(source):
    for card in ("5C", "5D", "5H", "5S"):
        board = blondes(**{source: card})
        board.play(f"{source}-f8")
        assert board.piles["f8"] == [card]


def test_an_empty_foundation_takes_no_other_rank():
    assert refusal(blondes(w="AS"), "w-f2") == (
        "AS can't go on f2: an empty foundation takes only the base rank, 5."
    )


@pytest.mark.parametrize("source", ["w", "r", "t1"])
def test_a_foundation_builds_up_in_alternate_colours(source):
    board = blondes(f1="5S", **{source: "6D"})
    board.play(f"{source}-f1")
    assert (board.piles["f1"], board.score) == (["5S", "6D"], 2)
    for card in ("6C", "4D", "7D", "5D"):
        reason = refusal(blondes(f1="5S", **{source: card}), f"{source}-f1")
        assert reason == f"{card} can't go on 5S: f1 takes a red 6."


def test_a_foundation_wraps_from_king_to_ace():
    assert "w-f1" in blondes(base="K", f1="KD", w="AS").legal()


def test_a_foundation_stops_at_thirteen():
    board = blondes(f1=COMPLETE[:-3], w="5H 4S")
    board.play("w-f1")
    assert "f1 is complete" in refusal(board, "w-f1")


def test_the_tableau_builds_down_in_alternate_colours():
    assert blondes(t1="QH", w="JS").play("w-t1") == ("w", "t1")
    for card in ("JD", "KS", "TS", "QS"):
        assert "t1 takes a black J" in refusal(blondes(t1="QH", w=card), "w-t1")


@pytest.mark.parametrize("base", "AK5")
def test_the_tableau_wraps_whatever_the_base(base):
    assert "w-t1" in blondes(base=base, t1="AH", w="KS").legal()


def test_a_sequence_does_not_move():
    board = blondes(t1="QH JS", t2="KS", t3="QD")
    assert refusal(board, "t1-t2").startswith("JS can't go on KS")
    board.play("t1-t3")
    assert (board.piles["t1"], board.piles["t3"]) == (["QH"], ["QD", "JS"])


def test_the_reserve_plays_only_to_a_foundation_and_takes_nothing():
    board = blondes(r="JS", t1="QH", w="TH")
    assert "the reserve plays only to a foundation" in refusal(board, "r-t1")
    assert "nothing enters the reserve" in refusal(board, "w-r")
    assert "nothing enters the reserve" in refusal(blondes(w="TH"), "w-r")
    assert "only a draw adds to the waste" in refusal(blondes(w="QH", t1="JS"), "t1-w")


def test_a_foundations_top_moves_down_or_across_and_the_score_stays():
    board = blondes(f1="5S 6H", f2="5C", t1="7S")
    board.play("f1-f2")
    board.play("f2-t1")
    assert (board.piles["t1"], board.score) == (["7S", "6H"], 3)
    board.play("t1-f1")
    assert board.score == 3


def test_a_complete_foundations_top_may_move_but_no_tap_does_it():
    board = blondes(f1=COMPLETE, t1="5H")
    assert "f1-t1" in board.legal()
    assert GAME.obvious(board.view(), "f1") == []


def test_a_lone_base_card_may_change_foundation_but_no_tap_or_hint_does_it():
    view = blondes(f1="5S").view()
    assert "f1-f2" in view.legal
    assert GAME.obvious(view, "f1") == []
    assert GAME.hint(view) is None


def test_a_space_is_filled_from_the_stock_in_the_same_move():
    board = blondes(t1="5H", stock="2C 3C", w="KD")
    assert board.play("t1-f1") == ("t1", "f1")
    assert (board.piles["t1"], board.piles["w"], board.stock) == (["2C"], ["KD"], 1)


def test_a_space_is_filled_from_the_waste_once_the_stock_is_empty():
    board = blondes(t1="8H", w="QD KD")
    assert set(board.play("t1-t2")) == {"t1", "t2", "w"}
    assert (board.piles["t1"], board.piles["w"]) == (["KD"], ["QD"])


def test_a_pile_that_still_has_cards_is_not_filled():
    board = blondes(t1="6S 5H", stock="2C")
    board.play("t1-f1")
    assert (board.piles["t1"], board.stock) == (["6S"], 1)


def test_a_space_that_stays_takes_only_a_tableau_card():
    board = blondes(t1="5H", t2="KD", r="2C")
    board.play("t1-f1")
    assert board.piles["t1"] == []
    assert "the reserve plays only" in refusal(board, "r-t1")
    assert "a space takes only the top of another tableau pile" in refusal(board, "f1-t1")
    board.play("t2-t1")
    assert (board.piles["t1"], board.piles["t2"]) == (["KD"], [])


def test_the_last_card_wins_and_leaves_no_move():
    full = {f"f{n}": COMPLETE for n in range(2, 9)}
    board = blondes(rest="", f1=COMPLETE[:-3], t1="4S", **full)
    assert not board.won
    board.play("t1-f1")
    assert (board.won, board.score, board.legal()) == (True, 104, [])


@pytest.mark.parametrize(
    ("piles", "source", "moves"),
    [
        ({"w": "6H", "f3": "5S", "t1": "7S"}, "w", ["w-f3"]),
        ({"w": "6H", "t4": "7S"}, "w", ["w-t4"]),
        ({"t1": "7S 6H", "t2": "", "t3": "8H 7C"}, "t1", ["t1-t3"]),
        ({"t1": "7S 6H", "t2": ""}, "t1", ["t1-t2"]),
        ({"t1": "6H", "t2": ""}, "t1", []),
        ({"t1": "7S 6H", "t2": "7C"}, "t1", []),
        ({"f1": "5S 6H", "f2": "5C", "t1": "7S"}, "f1", ["f1-t1"]),
        ({"r": "6H", "t1": "7S"}, "r", []),
    ],
)
def test_a_tap_prefers_a_foundation_and_never_just_swaps_piles(piles, source, moves):
    assert GAME.obvious(blondes(**piles).view(), source) == moves


def test_hints_take_a_foundation_down_to_play_the_reserve():
    board = blondes(r="6D", f1="5S 6H 7S", t1="8H")
    for move in ("f1-t1", "f1-t1", "r-f1"):
        assert not GAME.spent(board.view())
        assert GAME.hint(board.view()) == move
        board.play(move)


def test_it_is_time_to_stop_when_only_pointless_moves_are_left():
    assert GAME.spent(blondes(f1="5S", w="KD", r="2C").view())
    assert not GAME.spent(blondes(f1="5S", w="KD", stock="2C").view())
