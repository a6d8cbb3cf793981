"""Loading a bot author's strategy, and `samedeal arena`."""

import json
import multiprocessing
import re
import signal
import sys

import pytest
import typer
from typer.testing import CliRunner

from samedeal_client import trials
from samedeal_client.arena import arena
from samedeal_client.commands.arena_report import Mean, Share
from samedeal_client.strategy import StrategyError, choose, load_strategy
from samedeal_protocol.games import Run, get_game

BOT = """
def drawer(view):
    return "draw" if view.stock else None

def cheat(view):
    view.legal.append("w-f1")
    return "w-f1"

def broken(view):
    return view.piles["nowhere"]

def restless(view):
    return view.legal[-1]

class Once:
    played = False

    def __call__(self, view):
        played, self.played = self.played, True
        return None if played else "draw"

def chatty(view):
    import random
    print("thinking")
    return random.choice(view.legal) if view.stock else None

def ponders(view):
    import time
    time.sleep(0.05)

def crashes(view):
    import os
    os._exit(3)

async def waits(view): ...

LIMIT = 3
"""


@pytest.fixture(autouse=True)
def authors_directory(tmp_path, monkeypatch):
    (tmp_path / "own_bot.py").write_text(BOT)
    (tmp_path / "needy_bot.py").write_text("import not_installed_anywhere\n")
    (tmp_path / "typo_bot.py").write_text("def play(view)\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("own_bot", None)
    trials.loaded.cache_clear()


@pytest.fixture
def view():
    return get_game("bobby").deal("example-0").view()


def run_arena(*arguments, jobs=1):
    app = typer.Typer()
    app.command()(arena)
    return CliRunner().invoke(app, [*arguments, f"--jobs={jobs}"], env={"COLUMNS": "100"})


@pytest.mark.parametrize(
    "name", ["own_bot:drawer", "own_bot.py:drawer", "{}/own_bot.py:drawer", "easy"]
)
def test_a_strategy_is_a_module_a_file_or_a_level(name, tmp_path, view):
    assert choose(load_strategy(name.format(tmp_path))("bobby"), view) == "draw"


def test_a_class_gives_each_run_its_own_memory(view):
    factory = load_strategy("own_bot:Once")
    first, second = factory("bobby"), factory("bobby")
    assert [choose(strategy, view) for strategy in (first, first, second)] == ["draw", None, "draw"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("expert", "module:function.*easy, medium, hard"),
        ("own_bot:", "module:function"),
        ("missing_bot:play", "no module 'missing_bot'"),
        ("missing_bot.py:play", "no file missing_bot.py"),
        ("own_bot:play", "nothing called 'play'"),
        ("own_bot:LIMIT", "plain function"),
        ("own_bot:waits", "plain function"),
        ("needy_bot:play", "(?s)failed to load.*not_installed_anywhere"),
        ("typo_bot.py:play", "(?s)failed to load.*line 1.*SyntaxError"),
    ],
)
def test_a_strategy_that_wont_load_says_why(name, reason):
    with pytest.raises(StrategyError, match=reason):
        load_strategy(name)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("cheat", "returned 'w-f1'"), ("broken", r"(?s)own_bot.py.*KeyError: 'nowhere'")],
)
def test_a_bad_choice_shows_the_board(name, reason, view):
    with pytest.raises(StrategyError, match=reason) as failed:
        choose(load_strategy(f"own_bot:{name}")("bobby"), view)
    assert "f1: KC" in str(failed.value)


def test_one_strategy_meets_the_house_on_the_same_deals_each_time():
    first, second = (run_arena("own_bot:drawer", "--deals", "12") for _ in range(2))
    assert first.exit_code == 0
    assert first.stdout.partition("Thinks")[0] == second.stdout.partition("Thinks")[0]
    rows = [line.split()[0] for line in first.stdout.splitlines() if "±" in line]
    assert rows == ["hard", "medium", "easy", "own_bot:drawer"]
    assert re.search(r"own_bot:drawer +0.0% \(0.0–24.2\) +1.0 ±0.0", first.stdout)


def test_equal_strategies_share_the_deals_and_an_endless_one_is_stopped(game):
    names = ["own_bot:restless"] * 2
    result = run_arena(*names, "--deals", "2", "--game", game.id, "--any-deal")
    assert result.stdout.count(" 50.0% (9.5–90.5)") == 2


def test_the_arena_names_the_strategy_and_the_deal_that_failed():
    result = run_arena("own_bot:cheat", "--any-deal")
    assert result.exit_code == 1
    assert result.stderr.startswith("own_bot:cheat, seed 'arena-0', move 1: The strategy returned")


def results(*arguments, jobs=1):
    done = run_arena(*arguments, "--json", jobs=jobs)
    assert done.exit_code == 0, done.output
    return {row.pop("strategy"): row for row in json.loads(done.stdout)}


def test_more_cores_change_nothing_but_the_time():
    arguments = "own_bot:chatty", "easy", "-g", "blondes", "--deals", "6"
    one, two = results(*arguments), results(*arguments, jobs=2)
    for row in *one.values(), *two.values():
        del row["thinking_a_deal_ms"], row["longest_think_ms"]
    assert one == two


def test_the_lost_deals_are_named_worst_first_and_play_again_alike():
    def moves(deal, name):
        return deal[name]["moves_to_score"]

    table = results("easy", "medium", "--deals", "6", "--any-deal")
    deals = {f"arena-{n}": results("easy", "medium", "--replay", f"arena-{n}") for n in range(6)}
    gaps = {seed: deal["medium"]["score"] - deal["easy"]["score"] for seed, deal in deals.items()}
    slower = [s for s, deal in deals.items() if moves(deal, "easy") > moves(deal, "medium")]
    lost = [seed for seed, gap in gaps.items() if gap > 0 or (gap == 0 and seed in slower)]
    assert table["easy"]["lost_deals"].split() == sorted(lost, key=lambda seed: -gaps[seed]) != []
    run = deals["arena-0"]["easy"]
    assert Run(get_game("bobby"), "arena-0", run["moves"].split()).score == run["score"]


def test_thinking_is_timed():
    row = results("own_bot:ponders", "easy", "--deals", "2", "--any-deal")["own_bot:ponders"]
    assert 50 <= row["thinking_a_deal_ms"] <= row["longest_think_ms"]


@pytest.mark.parametrize(
    ("name", "said"), [("cheat", "seed 'arena-0', move 1"), ("crashes", "killed its process")]
)
def test_a_failure_on_another_core_ends_the_arena(name, said):
    bystander = multiprocessing.get_context("spawn").Process(target=signal.pause, daemon=True)
    bystander.start()
    try:
        result = run_arena(f"own_bot:{name}", "--any-deal", jobs=2)
        assert result.exit_code == 1 and said in result.stderr
    finally:
        bystander.terminate()
        bystander.join()
    assert bystander.exitcode == -signal.SIGTERM


def test_an_unknown_game_is_one_line():
    result = run_arena("--game", "[red]no_such_game")
    assert result.exit_code == 1
    assert result.stderr.startswith("There is no game '[red]no_such_game'.")


def test_the_intervals_match_the_tables():
    assert str(Share.of(50, 100)) == "50.0% (40.4–59.6)"
    assert str(Share.of(0, 10)) == "0.0% (0.0–27.8)"
    # t is 12.706 for one degree of freedom, and 2.262 for nine.
    assert str(Mean.of([0, 2])) == "1.0 ±12.7"
    assert str(Mean.of([0, 60] * 5)) == "30.0 ±22.6"
