"""What a command that the fixture `start` has started prints."""

import re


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
