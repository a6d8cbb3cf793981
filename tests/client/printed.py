"""What the `samedeal` command prints: one that the fixture `start` has started, or a quick one."""

import os
import re

from tests.rig.forked import CLIENT, run_forked

TERMINAL = {"COLUMNS": "80", "PYTHONUTF8": "1"}


class QuickCommands:
    """Runs each command to its end, in a process that has its imports done."""

    def __init__(self, folder):
        self._folder = folder

    def run(self, *words, typed="", **variables):
        env = os.environ | TERMINAL | variables
        return run_forked(CLIENT, *words, input=typed, env=env, cwd=self._folder)

    def output(self, *words, **options):
        done = self.run(*words, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def complaint(self, *words, **options):
        done = self.run(*words, **options)
        assert done.returncode == 1 and done.stderr.startswith("samedeal: "), done.stderr
        return done.stderr


def output(process, typed=""):
    out, err = process.communicate(typed, timeout=120)
    assert (process.returncode, err) == (0, "")
    return out


def complaint(process, typed=""):
    _, err = process.communicate(typed, timeout=120)
    assert process.returncode == 1 and err.startswith("samedeal: "), err
    return err


def read_until(process, pattern):
    for line in process.stdout:
        if found := re.search(pattern, line):
            return found
    raise AssertionError(process.stderr.read())
