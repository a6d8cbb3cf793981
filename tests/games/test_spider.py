"""Each rule of Spider allows what it should and refuses what it should; and its gestures."""

from collections import Counter

import pytest

from samedeal_protocol.games import MalformedMove, get_game
from tests.games.positions import refusal, spider, suit

SPIDER = get_game("spider_2")
DOWN_TO_2 = suit("S", "KQJT98765432")
WHOLE = f"{DOWN_TO_2} AS"
ROW = suit("H", "A23456789T")


def test_the_decks_have_one_suit_and_two():
    assert Counter(get_game("spider_1").deck("a")) == Counter(suit("S").split() * 8)
    assert Counter(SPIDER.deck("a")) == Counter(f"{suit('H')} {suit('S')}".split() * 4)


def test_the_deal_goes_pile_by_pile_and_has_no_waste():
    deck, board = SPIDER.deck("a"), SPIDER.deal("a")
    view = board.view()
    assert (view.piles["t1"], view.piles["t10"]) == ([deck[5]], [deck[53]])
    assert list(view.hidden.values()) == [5] * 4 + [4] * 6
    assert (view.stock, view.score) == (50, 0)
    with pytest.raises(MalformedMove, match="no pile 'w'"):
        board.play("w-t1")


def test_a_card_goes_on_the_next_rank_up_of_any_suit():
    for top in "9S", "9H":
        spider(t1="8S", t2=top).play("t1-t2")
    for card in "7S", "9S", "TS":
        assert "t2 takes a card of rank 8" in refusal(spider(t1=card, t2="9S"), "t1-t2")
    assert "nothing goes on an Ace" in refusal(spider(t1="KS", t2="AS"), "t1-t2")


def test_only_a_descending_run_of_one_suit_moves_together():
    for cards in "8S 7H", "8S 6S", "8S 9S":
        assert "run of one suit" in refusal(spider(t1=cards, t2="9H"), "t1-t2:2")
    board = spider(t1="9S | 8S 7S 6S", t2="9H", t3="8H", t4="TH")
    assert "it has 3 face up" in refusal(board, "t1-t4:4")
    assert refusal(board, "t1-t2:2").startswith("7S can't go on 9H")
    board.copy().play("t1-t3:2")
    board.play("t1-t2:3")
    assert (board.piles["t1"], board.view().hidden["t1"]) == (["9S"], 0)


def test_an_empty_pile_takes_any_card_or_run():
    board = spider(t1="9H 8S 7S", t2="")
    assert "run of one suit" in refusal(board, "t1-t2:3")
    assert {"t1-t2", "t1-t2:2"} <= set(board.legal())


def test_a_draw_deals_a_card_to_each_pile_and_there_is_one_pass():
    board = spider(stock=ROW)
    assert len(board.play("draw")) == 10
    assert [board.piles[f"t{number}"][-1] for number in range(1, 11)] == ROW.split()
    assert "the stock is empty" in refusal(board, "draw")
    assert "one pass" in refusal(board, "redeal")


def test_a_draw_needs_every_pile_filled_unless_there_are_too_few_cards():
    assert "every pile needs a card" in refusal(spider(stock=ROW, t1="", t2="5S | 2S"), "draw")
    spider(stock=ROW, t1="").play("draw")


def test_a_whole_run_goes_home_at_once_and_turns_up_the_card_under_it():
    board = spider(t1=f"4H | {DOWN_TO_2}", f1=WHOLE)
    assert board.play("t2-t1") == ("t2", "t1", "f2")
    assert (board.piles["t1"], board.piles["f2"], board.score) == (["4H"], WHOLE.split(), 26)


def test_a_draw_can_complete_several_runs():
    board = spider(stock="AS 5H AS 5H 5H 5H 5H 5H 5H 5H", t1=DOWN_TO_2, t3=DOWN_TO_2)
    assert board.play("draw")[-2:] == ("f1", "f2")
    assert board.piles["t1"] == board.piles["t3"] == []


def test_a_run_of_two_suits_stays():
    board = spider(t1=DOWN_TO_2, t2="AH")
    assert board.play("t2-t1") == ("t2", "t1")


def test_no_card_is_played_to_a_foundation_or_from_one():
    board = spider(t1="2S", t2="", f1=WHOLE)
    assert "by itself" in refusal(board, "t3-f2")
    for move in "f1-t1", "f1-t2", "f1-t2:13":
        assert "never comes back" in refusal(board, move)


def test_a_face_up_card_on_the_next_of_its_suit_scores_and_the_best_score_stays():
    board = spider(t1="TS | 9S", t2="8S", t3="9H", t4="7H")
    scores = []
    for move in "t2-t3", "t3-t1", "t4-t1", "t1-t2", "t1-t3":
        board.play(move)
        scores.append(board.score)
    assert scores == [0, 1, 1, 1, 1]


def test_the_eighth_run_wins():
    board = spider(rest="", t1=DOWN_TO_2, t2="AS", **{f"f{n}": WHOLE for n in range(1, 8)})
    assert SPIDER.finish(board.view()) == ["t2-t1"]
    board.play("t2-t1")
    assert (board.won, board.score, board.legal()) == (True, 104, [])


def test_a_tap_prefers_its_own_suit_then_another_then_a_space():
    piles = {"t1": "9S", "t3": "2H | 8S 7S", "t4": "", "t5": "9H"}
    assert SPIDER.obvious(spider(**piles).view(), "t3") == ["t3-t1:2"]
    assert SPIDER.tap_card(spider(**piles | {"t1": "KS"}).view(), "t3", 0) == ["t3-t5:2"]
    assert SPIDER.tap_card(spider(**piles).view(), "t3", 1) == ["t3-t4"]
    assert SPIDER.tap_card(spider(**piles).view(), "t5", 0) == []


def test_hints_part_runs_to_fill_the_spaces_and_then_draw():
    board = spider(stock=ROW, rest="", t1=suit("S", "KQJT9876"), t2=suit("S", "5432"))
    for _ in range(12):
        if board.stock:
            board.play(SPIDER.hint(board.view()))
    assert not board.stock
