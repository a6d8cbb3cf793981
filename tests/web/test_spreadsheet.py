"""The one CSV writer."""

import csv
import datetime
import io

import pytest

from samedeal_protocol.spreadsheet import Verbatim, csv_text


def cell_of(value):
    _, row = csv.reader(io.StringIO(csv_text(["A", "B"], [[value, 1]]), newline=""))
    return row[0]


@pytest.mark.parametrize(
    "name", ["=1+1", " @SUM(A1)", "＝1", "-2", "+x", "007", "1/2", ".5", "$5", "TRUE", "March 1"]
)
def test_what_a_spreadsheet_would_work_out_stays_text(name):
    assert cell_of(name) == f"'{name}"


@pytest.mark.parametrize("name", ['Zoë, "Z"', "Guest 12", "Marta 1", "May", "a;b", "👩‍🔧", "x=1"])
def test_other_text_is_unchanged(name):
    assert cell_of(name) == name


def test_no_formula_begins_after_a_semicolon():
    assert cell_of('a;=1;"@x') == "a;'=1;'\"@x"


def test_other_kinds_of_cell():
    noon = datetime.datetime.fromisoformat("2026-12-01T14:00:00+02:00")
    row = [-3, 1.5, True, None, noon.date(), noon, Verbatim("3qn8")]
    assert (
        csv_text(["A"], [row]) == "\ufeffA\r\n-3,1.5,yes,,2026-12-01,2026-12-01 12:00:00,3qn8\r\n"
    )
