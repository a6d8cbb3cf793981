"""What holds in every game, over seeded random play."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from samedeal_protocol.games import STOCK, MalformedMove, MoveError, Run, get_game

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
    for _ in range(moves):
        if run.outcome:
            return
        hint = game.hint(run.view()) if rng.random() < 0.7 else None
        before = run.view()
        changed = run.play(hint or rng.choice(before.legal))
        yield run, before, changed


@seeded
@given(seeds)
def test_no_card_is_gained_or_lost(game, seed):
    deck = Counter(game.deck(seed))
    assert set(deck.values()) == {game.cards // 52}
    for run, _, _ in wander(game, seed):
        table = [card for cards in run.board.piles.values() for card in cards]
        assert Counter(table + run.board._stock) == deck


@seeded
@given(seeds)
def test_a_move_names_exactly_the_piles_it_changed_and_the_score_is_the_best_so_far(game, seed):
    for run, before, changed in wander(game, seed):
        piles = run.board.piles
        different = {pile for pile in piles if piles[pile] != before.piles[pile]}
        # With two decks, a pile can be refilled by the twin of the card that left it.
        named = set(run.moves[-1].split("-")) & set(piles)
        assert sorted(changed) == sorted(different | named)
        home = sum(len(piles[pile]) for pile in piles if pile[0] == "f")
        assert run.score == max(before.score, home)


@seeded
@given(seeds)
def test_a_move_is_accepted_exactly_when_it_is_legal(game, seed):
    piles = game.deal(seed).piles
    every_move = ["draw", "redeal", *(f"{a}-{b}" for a in piles for b in piles)]
    for run, _, _ in wander(game, seed):
        if run.seq % 20:
            continue
        view, board, accepted = run.view(), run.board.copy(), []
        seen = {card for cards in view.piles.values() for card in cards}
        for move in every_move:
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
        view = run.view()
        for pile in (STOCK, *view.piles, "nowhere"):
            for moves in filter(None, (game.obvious(view, pile), game.slide(view, pile))):
                board = run.board.copy()
                for move in moves:
                    assert pile == STOCK or move.startswith(f"{pile}-")
                    board.play(move)


@settings(seeded, max_examples=200)
@given(st.text() | st.text("wrtf19-\n\x1b") | st.none() | st.lists(st.integers()))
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
