"""Where the frozen versions are, and what their recorder and their tests must agree on."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
VERSIONS = sorted(HERE.glob("v[0-9]*"))
# An error's wording, a hint's choice, the rating formula and an analysis's findings may improve.
TUNED = {
    "message",
    "move",
    "rating",
    "rating_change",
    "line",
    "steps",
    "summary",
    "moments",
    "time",
}
BOT = ("bot", "--name", "Frozen bot", "--practice", "--strategy", "easy")

each_version = pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)


def read(file):
    return json.loads(file.read_text("utf-8"))
