"""Each rule of Bobby allows what it should and refuses what it should; and its gestures."""

import pytest

from samedeal_protocol.games import STOCK, Run, get_game
from tests.games.positions import bobby, refusal

BOBBY = get_game("bobby")


def test_the_first_card_is_on_f1_and_the_rest_are_drawn_in_order():
    first, *rest = BOBBY.deck("a")
    board = BOBBY.deal("a")
    assert board.piles == {"w": [], "f1": [first], "f2": []}
    for _ in rest:
        assert board.play("draw") == ("w",)
    assert board.piles["w"] == rest
    assert refusal(board, "draw") == "Can't draw: the stock is empty."


def test_nothing_turns_by_itself():
    board = bobby(stock="2C", w="8H", f1="9S")
    assert board.play("w-f1") == ("w", "f1")
    assert (board.piles["w"], board.stock) == ([], 1)
    assert refusal(board, "w-f2") == "Can't move from w: it is empty."


def test_a_redeal_draws_the_bottom_of_the_waste_first():
    board = bobby(w="2C 3D 4H", f1="9S")
    assert board.play("redeal") == ("w",)
    assert (board.piles["w"], board.stock, board.redeals) == ([], 3, 1)
    board.play("draw")
    assert board.piles["w"] == ["2C"]


def test_a_redeal_needs_an_empty_stock():
    assert "the stock still has cards" in refusal(bobby(stock="5C", w="2C", f1="9S"), "redeal")


def test_there_are_three_passes():
    board = bobby(w="2C", f1="9S")
    for move in ("redeal", "draw", "redeal", "draw"):
        board.play(move)
    assert "both redeals are used" in refusal(board, "redeal")


@pytest.mark.parametrize("target", ["f1", "f2"])
@pytest.mark.parametrize(
    ("card", "top"), [("8S", "9S"), ("8H", "9S"), ("TD", "9S"), ("AC", "KH"), ("KC", "AH")]
)
def test_a_foundation_takes_a_neighbour_of_any_suit(card, top, target):
    board = bobby(stock="5C", w=card, f1=top, f2=top)
    board.play(f"w-{target}")
    assert (board.piles[target], board.score) == ([top, card], 3)


@pytest.mark.parametrize("card", ["7H", "9H", "JS", "AS"])
def test_a_foundation_refuses_other_ranks(card):
    reason = refusal(bobby(w=card, f1="9S"), "w-f1")
    assert reason == f"{card} can't go on 9S: f1 takes a card one rank away, 8 or T."


def test_an_empty_foundation_takes_any_card_even_in_the_last_pass():
    board = bobby(w="2C 4D", f1="9S", redeals=0)
    board.play("w-f2")
    assert board.piles["f2"] == ["4D"]
    assert board.legal() == []


def test_only_the_top_of_the_waste_plays():
    assert "2C can't go on 9S" in refusal(bobby(w="8H 2C", f1="9S"), "w-f1")


def test_a_move_between_foundations_may_empty_f1_and_scores_nothing():
    board = bobby(w="2C 4D", f1="9S", f2="8H")
    assert board.play("f1-f2") == ("f1", "f2")
    assert (board.piles["f1"], board.piles["f2"], board.score) == ([], ["8H", "9S"], 2)
    assert {"w-f1", "f2-f1"} <= set(board.legal())


def test_a_move_between_foundations_needs_neighbours():
    board = bobby(w="2C", f1="9S", f2="7H")
    assert refusal(board, "f2-f1").startswith("7H can't go on 9S")
    assert refusal(board, "f1-f2").startswith("9S can't go on 7H")


def test_nothing_goes_back_to_the_waste():
    assert "only a draw adds to the waste" in refusal(bobby(w="8H", f1="9S"), "f1-w")


def test_the_last_card_wins_and_leaves_no_move():
    board = bobby(w="8H", f1="9S")
    assert not board.won
    board.play("w-f1")
    assert board.won
    assert board.legal() == []
    assert "won" in refusal(board, "f1-f2")


@pytest.mark.parametrize(
    ("piles", "source", "moves"),
    [
        ({"w": "3C", "f1": "4S 5S 6S 7S", "f2": "8H"}, "f1", ["f1-f2"] * 3),
        ({"w": "KC", "f1": "4S 5S 6S 7S", "f2": "8H"}, "f1", ["f1-f2"] * 4),
        ({"w": "8C", "f1": "4S 5S 6S 7S", "f2": "6H"}, "f1", ["f1-f2"]),
        ({"f1": "8H", "f2": "6S 7S"}, "f2", ["f2-f1"] * 2),
        ({"w": "3C", "f1": "4S 5S", "f2": "8H"}, "f1", []),
        ({"w": "3C", "f1": "9S"}, "f1", []),
        ({"w": "3C", "f1": "9S"}, "f2", []),
        ({"w": "8C", "f1": "9S"}, "w", []),
    ],
)
def test_a_programs_slide_stops_where_the_waste_can_play(piles, source, moves):
    assert BOBBY.slide(bobby(stock="2D", **piles).view(), source) == moves


@pytest.mark.parametrize("waste", ["", "3C", "6C", "KC"])
def test_a_player_slides_to_the_card_that_they_name_whatever_the_waste_holds(waste):
    view = bobby(stock="2D", w=waste, f1="4S 5S 6S 7S", f2="8H").view()
    for index, count in (3, 1), (1, 3), (0, 4), (4, 0), (-1, 0):
        moves = ["f1-f2"] * count
        assert BOBBY.slide_to(view, "f1", index) == moves
        assert BOBBY.tap_card(view, "f1", index) == BOBBY.carry(view, "f1", index, "f2") == moves
    assert BOBBY.obvious(view, "f1") == []


def test_a_slide_needs_neighbouring_tops_and_must_change_something():
    assert BOBBY.slide_to(bobby(w="3C", f1="4S 5S", f2="8H").view(), "f1", 0) == []
    assert BOBBY.slide_to(bobby(w="3C", f1="9S").view(), "f1", 0) == []
    assert BOBBY.slide_to(bobby(w="8C", f1="9S").view(), "w", 0) == []


def test_mashing_the_foundations_keys_gains_nothing():
    def total(keys):
        piles = [{"d": STOCK, "1": "f1", "2": "f2"}.get(key, key) for key in keys.split()]
        runs = [Run(BOBBY, f"mash-{number}") for number in range(20)]
        for run in runs:
            for pile in piles * 156:
                for move in BOBBY.obvious(run.view(), pile):
                    run.play(move)
        return sum(run.score for run in runs)

    assert 20 * 30 < total("d w w 1 w 2 w w") <= total("d w w w w w")


def test_a_hint_to_slide_names_the_card_and_gives_the_whole_gesture():
    advice = BOBBY.advise(bobby(redeals=0, w="3C", f1="4S 5S 6S 7S", f2="8H").view())
    assert advice.moves == ["f1-f2"] * 4
    assert advice.why.startswith("Slide to 4♠: then 3♣ can be played")


def test_a_tap_keeps_the_empty_foundation_free():
    assert BOBBY.obvious(bobby(w="8C", f2="9S").view(), "w") == ["w-f2"]
    assert BOBBY.obvious(bobby(w="2C", f2="9S").view(), "w") == ["w-f1"]
    assert BOBBY.obvious(bobby(w="2C", f1="5H", f2="9S").view(), "w") == []


def test_a_tap_on_the_stock_draws_or_redeals():
    assert BOBBY.obvious(bobby(stock="2C", f1="9S").view(), STOCK) == ["draw"]
    assert BOBBY.obvious(bobby(w="2C", f1="9S").view(), STOCK) == ["redeal"]
    assert BOBBY.obvious(bobby(w="2C", f1="9S", redeals=0).view(), STOCK) == []


@pytest.mark.parametrize(
    ("position", "spent"),
    [
        ({"w": "8C 2C", "redeals": 0}, True),
        ({"w": "8C 2C", "redeals": 1}, False),
        ({"w": "KC 2C", "redeals": 1}, True),
        ({"w": "2C 8C", "redeals": 0}, False),
        ({"w": "2C", "stock": "KC", "redeals": 0}, False),
    ],
)
def test_it_is_time_to_stop_when_no_pass_can_help(position, spent):
    assert BOBBY.spent(bobby(f1="9S", f2="5H", **position).view()) is spent
