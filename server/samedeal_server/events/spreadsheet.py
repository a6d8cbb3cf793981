"""Standings as CSV."""

from collections.abc import Sequence

from samedeal_protocol import messages as m
from samedeal_protocol import tables
from samedeal_protocol.spreadsheet import csv_text


def standings_csv(lines: Sequence[m.EventTotal], rounds: int = 0) -> str:
    """With a column for each of `rounds`."""
    return csv_text(*tables.of_event(lines, rounds))
