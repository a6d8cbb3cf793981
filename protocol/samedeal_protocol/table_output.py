"""`--json` and `--csv`, for every command of `samedeal` and `samedeal-admin` that has a table."""

import json
import re
import sys
from enum import Enum, auto
from typing import Annotated

import typer

from .printable import plain
from .spreadsheet import Cell, csv_text
from .tables import Table

AsJson = Annotated[bool, typer.Option("--json", help="Print the table as JSON, for a program.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print the table as CSV, for a spreadsheet.")]


class Form(Enum):
    JSON = auto()
    CSV = auto()

    def print(self, table: Table) -> None:
        """Write the table to standard output, as UTF-8 whatever the terminal's encoding."""
        text = _json(table) if self is Form.JSON else _csv(table)
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())


def form_of(as_json: bool, as_csv: bool) -> Form | None:
    """What the two options ask for. None leaves the command to print for a person."""
    if as_json and as_csv:
        raise typer.BadParameter("give --json or --csv, not both.")
    return Form.JSON if as_json else Form.CSV if as_csv else None


def _json(table: Table) -> str:
    """An array with an object for each row. The heading "Time (ms)" gives the key `time_ms`."""
    keys = ["_".join(re.findall(r"\w+", heading.lower())) for heading in table.header]
    rows = [dict(zip(keys, row, strict=True)) for row in table.rows]
    return json.dumps(rows, indent=2, default=lambda date: date.isoformat()) + "\n"


def _csv(table: Table) -> str:
    return csv_text(table.header, ([_printable(cell) for cell in row] for row in table.rows))


def _printable(cell: Cell) -> Cell:
    """CSV has no escapes of its own, and may be printed to a terminal."""
    return type(cell)(plain(cell)) if isinstance(cell, str) else cell
