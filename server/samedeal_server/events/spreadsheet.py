"""Standings as CSV that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Sequence

from samedeal_protocol import messages as m


def as_text(cell: str) -> str:
    """A spreadsheet reads a cell that begins with an apostrophe as text, whatever follows."""
    may_be_formula = cell.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠"))
    return f"'{cell}" if may_be_formula or cell[:1].isdigit() else cell


def standings_csv(lines: Sequence[m.EventTotal], rounds: int = 0) -> str:
    """With a column for each of `rounds`. The byte order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    totals = ["Rank", "Name", "Points", "Total score", "Total time (ms)", "Played"]
    writer.writerow([*totals, *(f"Round {n}" for n in range(1, rounds + 1)), "Bot", "Player id"])
    for line in lines:
        by_round = line.by_round[:rounds] if isinstance(line, m.EventStanding) else []
        player, sums = line.player, [line.points, line.score, line.time_ms, line.played]
        is_bot = "yes" if player.bot else "no"
        writer.writerow([line.rank, as_text(player.name), *sums, *by_round, is_bot, player.id])
    return "\ufeff" + text.getvalue()
