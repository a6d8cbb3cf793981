"""What holds in every game, over seeded random play."""

import re
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from samedeal_protocol.games import STOCK, MalformedMove, MoveError, Run, card_move, get_game
from tests.games.twins import unseen_places

RANKS = "A23456789TJQK"

seeded = settings(
    max_examples=12,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
seeds = st.text(min_size=1, max_size=64)


def wander(game, seed, moves=300):
    """The run after each move of play that is half good, to reach late positions, half random."""
    rng, run = Random(seed), Run(game, seed)
    # Spider's hints take twenty times as long as its moves.
    good = game.player("medium") if game.family == "Spider" else game.hint
    for _ in range(moves):
        if run.outcome:
            return
        hint = good(run.view()) if rng.random() < 0.7 else None
        before = run.view()
        changed = run.play(hint or rng.choice(before.legal))
        yield run, before, changed


@seeded
@given(seeds)
def test_no_card_is_gained_or_lost(game, seed):
    deck = Counter(game.deck(seed))
    assert (deck.total(), len(set(deck.values()))) == (game.cards, 1)
    for run, _, _ in wander(game, seed):
        table = [card for cards in run.board.piles.values() for card in cards]
        face_down = [card for cards in run.board._face_down.values() for card in cards]
        assert Counter(table + face_down + run.board._stock) == deck


@seeded
@given(seeds)
def test_a_move_names_exactly_the_piles_it_changed_and_the_score_is_the_best_so_far(game, seed):
    for run, before, changed in wander(game, seed):
        piles = run.board.piles
        different = {pile for pile in piles if piles[pile] != before.piles[pile]}
        # With two decks, a pile can be refilled by the twin of the card that left it.
        named = set(re.split("[-:]", run.moves[-1])) & set(piles)
        assert sorted(changed) == sorted(different | named)
        home = sum(len(piles[pile]) for pile in piles if pile[0] == "f")
        assert run.score == max(before.score, home + links(piles) * (game.family == "Spider"))
        assert (run.score == game.cards) == run.board.won


def links(piles):
    tableau = (cards for pile, cards in piles.items() if pile[0] == "t")
    pairs = (pair for cards in tableau for pair in pairwise(cards))
    return sum(a[1] == b[1] and b[0] + a[0] in RANKS for a, b in pairs)


@seeded
@given(seeds)
def test_a_move_is_accepted_exactly_when_it_is_legal(game, seed):
    piles = game.deal(seed).piles
    every_move = ["draw", "redeal", *(f"{a}-{b}" for a in piles for b in piles)]
    for run, _, _ in wander(game, seed):
        if run.seq % (75 if run.board.moves_several else 20):
            continue
        view, board, accepted = run.view(), run.board.copy(), []
        several = [
            f"{source}-{target}:{count}"
            for source, cards in view.piles.items()
            for count in range(2, len(cards) + 2)
            for target in piles
            if board.moves_several and (source[0] == "t" or count == 2)
        ]
        seen = {card for cards in view.piles.values() for card in cards}
        for move in every_move + several:
            try:
                board.play(move)
            except MoveError as error:
                assert not isinstance(error, MalformedMove)
                assert set(re.findall(r"\b[A2-9TJQK][CDHS]\b", str(error))) <= seen
            else:
                accepted.append(move)
                board = run.board.copy()
        assert sorted(accepted) == sorted(view.legal)
        assert board.view() == run.view() == view


@seeded
@given(seeds)
def test_a_log_replays_to_the_same_board(game, seed):
    *_, (run, _, _) = wander(game, seed)
    assert Run(game, seed, run.moves).view() == run.view()


@seeded
@given(seeds)
def test_taps_and_slides_are_legal(game, seed):
    for run, _, _ in wander(game, seed, moves=150):
        if run.seq % 3 and run.board.moves_several:
            continue
        view = run.view()
        for pile in (STOCK, *view.piles, "nowhere"):
            gestures = [game.obvious(view, pile), game.slide(view, pile)]
            index = run.seq % (len(view.piles.get(pile, ())) + 1)
            gestures += [game.tap_card(view, pile, index), game.slide_to(view, pile, index)]
            for moves in filter(None, gestures):
                board = run.board.copy()
                for move in moves:
                    assert pile == STOCK or move.startswith(f"{pile}-")
                    board.play(move)


@seeded
@given(seeds)
def test_any_legal_move_can_be_made_by_carrying_a_card(game, seed):
    for run, _, _ in wander(game, seed, moves=60):
        view = run.view()
        for move in filter(None, map(card_move, view.legal)):
            index = len(view.piles[move.source]) - move.count
            lone_chain = game.kinds[move.source] == "chain" and view.score == 1
            moves = game.carry(view, move.source, index, move.target)
            assert moves == [str(move)] * (not lone_chain)
            assert game.carry(view, move.source, None, move.target)
            assert game.carry(view, move.source, index, move.source) == []


@seeded
@given(seeds)
def test_unseen_counts_the_cards_that_have_never_been_face_up(game, seed):
    rng, run = Random(seed), Run(game, seed)
    while run.seq < 200 and not run.outcome:
        if run.seq % 20 == 0:
            assert run.unseen == len(unseen_places(game, seed, run.moves))
        if run.seq > 2 * run.moves.count("undo") and rng.random() < 0.2:
            run.undo()
        else:
            run.play(rng.choice(run.board.legal()[: rng.choice((1, 99))]))


@settings(seeded, max_examples=200)
@given(st.text() | st.text("wrtf19-:\n\x1b") | st.none() | st.lists(st.integers()))
def test_any_other_text_gets_a_short_printable_refusal(game, move):
    board = game.deal("a")
    if move not in board.legal():
        with pytest.raises(MoveError) as refused:
            board.play(move)
        assert str(refused.value).isprintable()
        assert len(str(refused.value)) < 250


def plainly_legal(view):
    """Blondes and Brunettes pile by pile, with none of the board's tables."""

    def follows(upper, lower):
        ranks = "A23456789TJQKA"
        return lower[0] + upper[0] in ranks and (upper[1] in "DH") != (lower[1] in "DH")

    def allowed(source, target):
        card, top = view.top(source), view.top(target)
        if target[0] == "f":
            return (
                follows(card, top) and len(view.piles[target]) < 13 if top else card[0] == view.base
            )
        if target[0] == "t" and source != "r":
            return follows(top, card) if top else source[0] == "t"
        return False

    sources = [pile for pile in view.piles if view.piles[pile]]
    moves = [f"{a}-{b}" for a in sources for b in view.piles if a != b and allowed(a, b)]
    return [] if view.score == 104 else moves + ["draw"] * bool(view.stock)


@seeded
@given(seeds)
def test_the_index_of_blondes_and_brunettes_agrees_with_the_plain_rules(seed):
    for run, _, _ in wander(get_game("blondes_and_brunettes"), seed):
        assert sorted(run.board.legal()) == sorted(plainly_legal(run.view()))


def plainly_legal_with_runs(game, view):
    """Klondike and Spider card by card, with none of the boards' tables."""
    piles, spider = view.piles, game.family == "Spider"

    def allowed(source, target, cards):
        card, top = cards[0], view.top(target)
        if spider:
            if source[0] + target[0] != "tt" or links({"t": cards}) < len(cards) - 1:
                return False
            return not top or card[0] + top[0] in RANKS
        if len(cards) > 1 and source[0] + target[0] != "tt":
            return False
        if target[0] == "f":
            suit, height = "CDHS"[int(target[1]) - 1], len(piles[target])
            return card == RANKS[height : height + 1] + suit
        if target[0] == "t" and top:
            return card[0] + top[0] in RANKS and (card[1] in "DH") != (top[1] in "DH")
        return target[0] == "t" and card[0] == "K"

    moves = [
        f"{source}-{target}" + f":{count}" * (count > 1)
        for source, cards in piles.items()
        for count in range(1, len(cards) + 1)
        for target in piles
        if target != source and allowed(source, target, cards[-count:])
    ]
    sizes = [len(piles[pile]) + count for pile, count in view.hidden.items()]
    if view.stock and (not spider or all(sizes) or sum(sizes) < 10):
        moves.append("draw")
    if not view.stock and piles.get("w"):
        moves.append("redeal")
    return [] if view.score == game.cards else moves


@pytest.mark.parametrize("game_id", ["klondike", "klondike_3", "spider_1", "spider_2"])
@settings(seeded, max_examples=3)
@given(seeds)
def test_klondike_and_spider_agree_with_the_plain_rules(game_id, seed):
    for run, _, _ in wander(game := get_game(game_id), seed):
        if run.seq % 3 == 0:
            assert sorted(run.board.legal()) == sorted(plainly_legal_with_runs(game, run.view()))
