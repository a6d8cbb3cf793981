"""The examples in the pages on the games do what they say."""

import doctest
import re
from pathlib import Path

from samedeal_protocol.games import Run, house_run, signora
from samedeal_protocol.verify import load_record, verify

DOCS = Path(__file__).parents[2] / "docs"


def block(page, language, number=0):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)[number]


def test_the_published_shuffle_is_ours(game):
    names = {}
    exec(block("players/rules.md", "python"), names)
    assert names["shuffle"](game.id, "Zoë") == game.deck("Zoë")


def test_the_example_at_the_prompt():
    example = doctest.DocTestParser().get_doctest(block("players/rules.md", "pycon"), {}, "", "", 0)
    results = doctest.DocTestRunner().run(example)
    assert results.attempted and not results.failed


def test_the_example_replay_verifies():
    record = load_record(block("players/fairness.md", "json").encode())
    verify(record)
    assert record.runs[0].score == 2


def test_the_worked_example_is_the_real_signora():
    source = Path(signora.__file__).read_text(encoding="utf-8")
    assert source.endswith(block("contributors/adding-a-game.md", "python"))


def test_the_example_game_can_be_solved_undone_and_played_by_the_house():
    names = {"__name__": "samedeal_protocol.games.suits", "__package__": "samedeal_protocol.games"}
    exec(block("contributors/adding-a-game.md", "python", 1), names)
    suits = names["Suits"]()
    assert Run(suits, "a", ["draw", "undo", *suits.solve("a")]).outcome == "cleared"
    assert Run(suits, "a", house_run(suits, "a", "easy")[0]).outcome == "cleared"
