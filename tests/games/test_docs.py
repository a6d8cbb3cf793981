"""The examples in the pages on the games do what they say."""

import doctest
import re
from pathlib import Path

from samedeal_protocol.games import Run, house_run
from samedeal_protocol.verify import load_record, verify

DOCS = Path(__file__).parents[2] / "docs"


def first_block(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.search(rf"(?s)```{language}\n(.*?)```", text)[1]


def test_the_published_shuffle_is_ours(game):
    names = {}
    exec(first_block("rules.md", "python"), names)
    assert names["shuffle"](game.id, "Zoë", game.cards // 52) == game.deck("Zoë")


def test_the_example_at_the_prompt():
    example = doctest.DocTestParser().get_doctest(first_block("rules.md", "pycon"), {}, "", "", 0)
    results = doctest.DocTestRunner().run(example)
    assert results.attempted and not results.failed


def test_the_example_replay_verifies():
    record = load_record(first_block("fairness.md", "json").encode())
    verify(record)
    assert record.runs[0].score == 2


def test_the_example_game_can_be_solved_undone_and_played_by_the_house():
    names = {"__name__": "samedeal_protocol.games.suits", "__package__": "samedeal_protocol.games"}
    exec(first_block("adding-a-game.md", "python"), names)
    suits = names["Suits"]()
    assert Run(suits, "a", ["draw", "undo", *suits.solve("a")]).outcome == "cleared"
    assert Run(suits, "a", house_run(suits, "a", "easy")[0]).outcome == "cleared"
