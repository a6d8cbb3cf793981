"""The terminal's table and gestures, with no screen and no server."""

from dataclasses import replace

import pytest

from samedeal_client.terminal.cards import Size, card_name
from samedeal_client.terminal.gestures import Gesture, NoMove, moves_for
from samedeal_client.terminal.table import Table
from samedeal_protocol.games import GAMES, STOCK, Run

# What is left for the table on a screen of 80×24.
FELT = Size(80, 19)
BOBBY, BLONDES = GAMES.values()


def text_at(canvas, pile):
    cells = sorted((y, x) for (x, y), spot in canvas.spots.items() if spot.pile == pile)
    lines = ["".join(segment.text for segment in canvas.line(y)) for y in range(canvas.height)]
    return "".join(lines[y][x] for y, x in cells)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("spread", [False, True])
def test_all_that_matters_is_in_sight_throughout_a_run(game, spread):
    run, player = Run(game, "in-sight"), game.player("hard")
    while move := player(view := run.view()):
        canvas = Table(game, view, FELT, {}, spread=spread).canvas
        assert not view.stock or str(view.stock) in text_at(canvas, STOCK)
        for pile, cards in view.piles.items():
            assert not cards or card_name(cards[-1]) in text_at(canvas, pile)
        buried = {spot.buried for spot in canvas.spots.values() if spot.pile == "r"} - {None}
        assert buried == set(range(len(view.piles.get("r", ())) - 1))
        run.play(move)
    assert run.seq > 50


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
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
    shown = text_at(Table(BLONDES, view, FELT, {}, spread=False).canvas, "t1")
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
