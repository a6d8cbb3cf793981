"""The benchmark still drives today's server. Its figures are not judged here."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def bench(*arguments):
    command = [sys.executable, "-m", "bench", "--quick", "--no-colyseus", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("scenario", ["moves", "races", "reconnect", "leaderboards", "watchers"])
def test_a_scenario_reports_its_figures(scenario):
    done = bench(scenario, "--game", "bobby", "--json")
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    figures = json.loads(done.stdout)["scenarios"][scenario]
    assert figures and all(figure["value"] > 0 for figure in figures)


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["mooves"], "no scenario 'mooves'"), (["--runs", "0"], "at least 1")]
)
def test_a_mistake_is_named(arguments, cause):
    done = bench(*arguments)
    assert done.returncode == 2 and cause in done.stderr
