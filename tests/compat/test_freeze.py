"""The recorder works, so that the next release can be frozen, and it spares what is frozen."""

import subprocess
import sys

from tests.spec.pages import ROOT

from . import store_text
from .frozen import VERSIONS


def freeze(*arguments):
    command = [sys.executable, "-m", "tests.compat.freeze", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_frozen_version_is_replaced_only_by_force(tmp_path):
    kept = tmp_path / "v9" / "store.txt"
    kept.parent.mkdir()
    kept.write_text("as it was")
    refused = freeze("v9", "--into", tmp_path)
    assert (refused.returncode, kept.read_text()) == (1, "as it was")
    assert "--force" in refused.stderr

    forced = freeze("v9", "--into", tmp_path, "--force")
    assert forced.returncode == 0, forced.stderr
    assert {file.name for file in kept.parent.iterdir()} >= {
        file.name for file in VERSIONS[-1].iterdir()
    }
    # Each way round: what a running server wrote is documented, and what is documented is left.
    keys, patterns = store_text.keys(kept), store_text.kinds_of_key().values()
    assert [key for key in keys if not any(kind.fullmatch(key) for kind in patterns)] == []
    assert [kind for kind in patterns if not any(map(kind.fullmatch, keys))] == []


def test_a_version_is_no_path(tmp_path):
    assert freeze("..", "--force", "--into", tmp_path / "versions").returncode == 2
