"""Tables as CSV that a spreadsheet opens rightly, and in which it runs nothing."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Sequence

__all__ = ["Cell", "Verbatim", "csv_text"]

Cell = str | int | float | bool | datetime.date | None

_FORMULA = r"\s*[=+\-@＝＋－＠]"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
_NOT_READ_AS_TEXT = re.compile(
    rf"{_FORMULA}|\W*\d|\s*(true|false|{_MONTH}\W*\d[\d\W]*)\s*$", re.IGNORECASE
)
# Where decimals have a comma, a spreadsheet starts a new cell at these, even inside quotes.
_FORMULA_IN_NEW_CELL = re.compile(rf"(?<=[;\t\r\n])(?=\"*{_FORMULA})")


class Verbatim(str):
    """Text that no user wrote, such as an id. It is left as it is, for programs to read."""


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Lines end in CRLF, and a byte order mark comes first to tell Excel that it is UTF-8.

    Text that would be taken for a formula, a number or a date gets an apostrophe before it. None
    is an empty cell, a bool is `yes` or `no`, and a datetime is written in UTC.
    """
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in (header, *rows))
    return "\ufeff" + text.getvalue()


def _written(cell: Cell) -> Cell:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, datetime.datetime):
        return f"{cell.astimezone(datetime.UTC):%Y-%m-%d %H:%M:%S}"
    if isinstance(cell, str) and not isinstance(cell, Verbatim):
        guard = "'" if _NOT_READ_AS_TEXT.match(cell) else ""
        return guard + _FORMULA_IN_NEW_CELL.sub("'", cell)
    return cell
