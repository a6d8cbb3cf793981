"""A leaderboard or a player's history as CSV."""

from typing import Literal

from pydantic import Field

from .fields import Date, GameId, Id, Message, optional

MOST_ROWS = 10_000


class GetLeaderboardCsv(Message):
    """Read a leaderboard as a spreadsheet. Answer: `csv`. Needs no `hello`."""

    type: Literal["get_leaderboard_csv"] = "get_leaderboard_csv"
    game: GameId
    board: Id = Field(description="As in `get_leaderboard`.")
    date: Date | None = optional("The day of `daily`, or any day in `season`; today by default.")
    bots: bool | None = optional("True for the bots' board.")
    offset: int | None = optional("Entries to skip.", ge=0, le=2**31)


class GetHistoryCsv(Message):
    """Read a player's races as a spreadsheet, newest first. Answer: `csv`. Needs no `hello`."""

    type: Literal["get_history_csv"] = "get_history_csv"
    player: Id = Field(description="The player's id or `@handle`.")
    offset: int | None = optional("Races to skip.", ge=0, le=2**31)


class Csv(Message):
    """A header and up to 10,000 rows."""

    type: Literal["csv"] = "csv"
    text: str = Field(description="Save it unchanged as UTF-8: it begins with a byte order mark.")
    next_offset: int | None = optional("If there are more rows: the `offset` at which they start.")


SpreadsheetRequest = GetLeaderboardCsv | GetHistoryCsv
