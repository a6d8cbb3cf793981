"""The terminal's table and gestures, with no screen and no server."""

import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import pytest

from samedeal_client.terminal.cards import Size
from samedeal_client.terminal.cascade import fitted, run_start
from samedeal_client.terminal.controls import Controls
from samedeal_client.terminal.forecast import UNKNOWN, Forecast
from samedeal_client.terminal.gestures import Gesture, NoMove, moves_for
from samedeal_client.terminal.table import Table
from samedeal_protocol.games import GAMES, STOCK, Run, card_name
from tests.client.screen import BLONDES, BOBBY

# What is left for the table on a screen of 80×24.
FELT = Size(80, 19)


def texts_by_pile(canvas):
    lines = ["".join(segment.text for segment in canvas.line(y)) for y in range(canvas.height)]
    texts = defaultdict(str)
    for y, x, pile in sorted((y, x, spot.pile) for (x, y), spot in canvas.spots.items()):
        texts[pile] += lines[y][x]
    return texts


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("spread", [False, True])
def test_all_that_matters_is_in_sight_throughout_a_run(game, spread):
    run, player = Run(game, "in-sight"), game.player("hard")
    while move := player(view := run.view()):
        run.play(move)
        if game not in (BOBBY, BLONDES) and run.seq % 8:
            continue
        canvas = Table(game, view, FELT, {}, spread=spread).canvas
        texts = texts_by_pile(canvas)
        assert not view.stock or str(view.stock) in texts[STOCK]
        for pile, cards in view.piles.items():
            if "w" in view.piles or game.kinds[pile] == "tableau":
                assert not cards or card_name(cards[-1]) in texts[pile]
            assert not view.hidden.get(pile) or f" {view.hidden[pile]} " in texts[pile]
        buried = {spot.buried for spot in canvas.spots.values() if spot.pile == "r"} - {None}
        assert buried == set(range(len(view.piles.get("r", ())) - 1))
    assert run.seq > (50 if game in (BOBBY, BLONDES) else 16)


@pytest.mark.parametrize("game", [game for game in GAMES.values() if "w" in game.kinds], ids=str)
def test_the_longest_waste_spreads_out_whole(game):
    run = Run(game, "spread")
    while run.board.stock:
        run.play("draw")
    canvas = Table(game, run.view(), FELT, {}, spread=True).canvas
    words = " ".join(segment.text for y in range(FELT.height) for segment in canvas.line(y)).split()
    waste = [card_name(card) for card in run.view().piles["w"]]
    assert words[-len(waste) :] == waste


def test_a_tableau_pile_of_thirteen_shows_every_card():
    view = Run(BLONDES, "long").view()
    pile = [rank + "SH"[number % 2] for number, rank in enumerate("KQJT98765432A")]
    view = replace(view, piles={**view.piles, "t1": pile})
    shown = texts_by_pile(Table(BLONDES, view, FELT, {}, spread=False).canvas)["t1"]
    assert all(card_name(card) in shown for card in pile)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("size", [Size(0, 0), Size(20, 5), Size(300, 90)])
def test_any_size_can_be_drawn(game, size):
    canvas = Table(game, Run(game, "size").view(), size, {}, spread=True).canvas
    for y in range(size.height):
        assert sum(segment.cell_length for segment in canvas.line(y)) == size.width


def test_a_buried_card_slides_the_chain_down_to_it_unless_it_has_moved():
    piles = {"w": [], "f1": ["5S", "6H", "7C", "8D"], "f2": []}
    view = replace(Run(BOBBY, "chain").view(), piles=piles, legal=["draw", "f1-f2"])
    assert moves_for(BOBBY, view, Gesture("f1", down_to=(1, "6H"))) == ["f1-f2"] * 3
    with pytest.raises(NoMove, match="6♦ has moved"):
        moves_for(BOBBY, view, Gesture("f1", down_to=(1, "6D")))


def test_a_long_pile_is_squeezed_without_hiding_a_card_while_that_is_possible():
    rng = random.Random(0)
    for _ in range(300):
        cards = []
        for _ in range(rng.randint(1, 16)):
            start, suit = rng.randrange(13), rng.choice("SH")
            cards += [rank + suit for rank in "KQJT98765432A"[start:][: rng.choice([1, 1, 2, 6])]]
        room = rng.randint(1, 15)
        lines = fitted(cards, room)
        assert len(lines) <= room
        assert [place for line in lines for place in range(*line)] == list(range(len(cards)))
        for start, stop in lines[len(cards) > 2 * room :]:
            assert stop - start <= 2 or run_start(cards, stop - 1) <= start


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_forecast_is_the_next_board_but_for_the_cards_never_seen(game):
    run, player = Run(game, "forecast"), game.player("medium")
    forecast = Forecast(game, run.view())
    while move := player(run.view()):
        unseen = run.unseen
        run.play(move)
        forecast.play(move)
        assert forecast.certain == (run.unseen == unseen)
        if forecast.certain:
            assert forecast.view == run.view()
        elif run.seq % 8 == 0:
            Table(game, forecast.view, FELT, {}, spread=True)
        if forecast.view.score == run.score:
            for pile, cards in run.view().piles.items():
                shown = zip(forecast.view.piles[pile], cards, strict=False)
                assert all(mine in (UNKNOWN, card) for mine, card in shown)
        forecast.view = run.view()
    assert run.seq > 20


def score_by_mashing(keys, seed):
    run = Run(BOBBY, seed)

    def make(gesture):
        with suppress(NoMove):
            for move in moves_for(BOBBY, run.view(), gesture):
                run.play(move)

    controls = Controls(BOBBY, run.view, make)
    for key in keys * 160:
        controls.key(key)
    return run.score


def test_mashing_the_foundations_keys_gains_nothing():
    for seed in map(str, range(10)):
        assert score_by_mashing("dww1w2ww", seed) == score_by_mashing("dwwwww", seed) > 10
