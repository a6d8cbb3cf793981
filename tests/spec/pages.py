"""The fenced blocks of the pages under docs/, and what their programs print."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (DOCS / page).read_text("utf-8"), re.M | re.S)


def output(program):
    """What a program prints, once it has ended well."""
    printed, complaints = program.communicate(timeout=150)
    assert program.returncode == 0, printed + complaints
    return printed
