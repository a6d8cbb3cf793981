"""Standings as CSV."""

from collections.abc import Sequence

from samedeal_protocol import messages as m
from samedeal_protocol.spreadsheet import Cell, Verbatim, csv_text


def standings_csv(lines: Sequence[m.EventTotal], rounds: int = 0) -> str:
    """With a column for each of `rounds`."""

    def row(line: m.EventTotal) -> list[Cell]:
        by_round = line.by_round[:rounds] if isinstance(line, m.EventStanding) else []
        player, sums = line.player, [line.points, line.score, line.time_ms, line.played]
        return [line.rank, player.name, *sums, *by_round, player.bot, Verbatim(player.id)]

    totals = ["Rank", "Name", "Points", "Total score", "Total time (ms)", "Played"]
    header = [*totals, *(f"Round {n}" for n in range(1, rounds + 1)), "Bot", "Player id"]
    return csv_text(header, map(row, lines))
