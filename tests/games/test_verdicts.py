"""The solvers' verdicts, held against a search that knows nothing but `legal` and `play`."""

from random import Random

import pytest

from bench.endings import endings, hold_against_plain_search
from samedeal_protocol.analysis.track import wins
from samedeal_protocol.games import GAMES, Run, get_game, house_run
from samedeal_protocol.games.blondes_and_brunettes import proof as blondes_proof
from samedeal_protocol.games.deck import DECK, RANKS
from tests.games.positions import blondes, bobby, klondike, spider, suit


def small_bobby(rng):
    """A few cards of neighbouring ranks, so that a fair share can be won."""
    cards = rng.sample([card for card in DECK if card[0] in "KA23456"], rng.randint(5, 8))
    board = bobby(f1=cards[0], stock=" ".join(cards[1:]), redeals=rng.choice((0, 0, 1)))
    for _ in range(rng.randint(0, 3)):
        board.play(rng.choice(board.legal()))
    return board


def small_blondes(rng):
    """The top few cards of some foundations, scattered. The others are complete."""
    piles, loose = {}, []
    for number in range(8):
        cards = [rank + "SH"[(number + height) % 2] for height, rank in enumerate(RANKS)]
        kept = 13 - (rng.randint(2, 4) if number < 3 else 0)
        piles[f"f{number + 1}"] = " ".join(cards[:kept])
        loose += cards[kept:]
    rng.shuffle(loose)
    return blondes(base="A", rest="", r=" ".join(loose[2:]), t1=loose[0], t2=loose[1], **piles)


def small_klondike(rng, draws):
    home = [rng.randint(9, 11) for _ in range(4)]
    loose = [
        rank + name for name, count in zip("CDHS", home, strict=True) for rank in RANKS[count:]
    ]
    rng.shuffle(loose)
    piles = {f"f{at + 1}": suit("CDHS"[at], RANKS[: home[at]]) for at in range(4)}
    piles["t1"] = f"{' '.join(loose[3:-1])} | {loose[-1]}"
    return klondike(draws=draws, rest="", stock=" ".join(loose[:3]), **piles)


def small_spider(rng):
    """One suit to finish, in two piles, with the stock's last row or without it."""
    cards = rng.sample(suit("S").split(), 13)
    piles = {f"f{number}": suit("H") for number in range(1, 8)}
    if rng.random() < 0.5:
        return spider(rest="", stock=" ".join(cards[3:]), t1=" ".join(cards[:3]), **piles)
    tops = {f"t{at + 1}": card for at, card in enumerate(cards[:10])}
    return spider(**tops | {"t1": f"{' '.join(cards[10:])} | {cards[0]}"}, **piles)


def agreements(game, boards, most):
    """How many of the boards both searches call won, and how many lost."""
    won, lost, disputed = hold_against_plain_search(game, boards, most)
    assert [board.view() for board in disputed] == []
    return won, lost


def test_small_endings_of_bobby():
    rng = Random(1)
    won, lost = agreements(get_game("bobby"), (small_bobby(rng) for _ in range(150)), 1500)
    assert won >= 20 and lost >= 20


@pytest.mark.parametrize("game", [GAMES["klondike"], GAMES["klondike_3"]], ids=repr)
def test_small_endings_of_klondike(game):
    rng = Random(1)
    won, lost = agreements(game, (small_klondike(rng, game.draws) for _ in range(25)), 400)
    assert won and lost


def test_small_endings_of_blondes_and_brunettes():
    rng, game = Random(1), get_game("blondes_and_brunettes")
    won, lost = agreements(game, (small_blondes(rng) for _ in range(40)), 200)
    assert won and lost


def test_small_endings_of_spider():
    rng = Random(1)
    won, _ = agreements(get_game("spider_2"), (small_spider(rng) for _ in range(6)), 300)
    assert won


def test_the_exhaustive_search_of_spider_does_not_put_off_a_draw():
    """This table can be rearranged in more ways than any budget allows."""
    tableau = ["4", "762A", "4", "432AJT", "KQJT98765", "2", "KQJT987654", "76K", "2A", "QJT98"]
    piles = {f"t{at + 1}": suit("S", ranks) for at, ranks in enumerate(tableau)}
    piles |= {f"f{number}": suit("H") for number in range(1, 5)}
    board = spider(stock=suit("S", "5A3QK59833"), **piles)
    assert wins(board, get_game("spider_2").prove(board, 2000).line or [])


def test_real_endings(game):
    # In Klondike the stock goes round, so even a dead end has hundreds of positions.
    deals, most = (12, 600) if game.family == "Klondike" else (6, 150)
    won, lost = agreements(game, endings(game, deals), most)
    assert won and lost


def test_no_position_on_a_winning_line_is_called_lost(game):
    lines = ((seed, game.solve(seed)) for seed in map(str, range(99)))
    seed, line = next(found for found in lines if found[1])
    board = game.deal(seed)
    for move in line:
        assert game.prove(board, 25).result != "lost"
        board.play(move)


@pytest.mark.parametrize("game", [GAMES["blondes_and_brunettes"], GAMES["signora"]], ids=repr)
def test_the_looser_game_allows_every_real_move(game):
    """This is what makes its loss a proof."""
    rng, checked = Random(1), 0
    for seed in map(str, range(12)):
        board = game.deal(seed)
        for move in game.solve(seed) or house_run(game, seed, "hard")[0]:
            before = blondes_proof._loosened(board, board.base)
            allowed = {before, *(after for _, after in blondes_proof._loose_steps(before))}
            for other in {move, rng.choice(board.legal())}:
                after = board._after([other])
                if all(board.piles[f"t{number}"] for number in range(1, 10)):
                    assert blondes_proof._loosened(after, board.base) in allowed, other
                    checked += 1
            board.play(move)
    assert checked > 2000


def test_a_verdict_keeps_to_its_budget_and_is_repeatable(game):
    board = Run(game, "budget", house_run(game, "budget", "easy")[0][:20]).board
    before = board.view()
    for positions in (0, 1, 40, 900):
        verdict = game.judge(board, positions)
        assert verdict.positions <= positions and verdict == game.judge(board, positions)
        assert positions > 1 or verdict.result == "unknown"
    assert board.view() == before


def test_judging_finds_the_line_that_proved_the_deal(game):
    seed = next(seed for seed in map(str, range(99)) if game.solve(seed))
    assert game.judge(game.deal(seed)).line == game.solve(seed)


def test_a_quick_player_does_about_as_well_as_the_house(game):
    rng, seeds = Random(1), [f"quick-{number}" for number in range(8)]
    quick = [game.play_out(game.deal(seed), rng) for seed in seeds]
    easy = [Run(game, seed, house_run(game, seed, "easy")[0]).score for seed in seeds]
    assert max(quick) <= game.cards and sum(quick) >= sum(easy)
