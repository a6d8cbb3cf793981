"""A profile as the command and the terminal client show it."""

import calendar
import datetime
from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import DailyAttempt, Profile, RatingPoint, Totals, WinsAndLosses

from .display import clock, game_name, rating_text
from .wording import counted

_BARS = " ▁▂▃▄▅▆▇█"
_GRAPH_ROWS, _GRAPH_COLUMNS = 4, 56
_MONTHS = 3


def record_words(record: WinsAndLosses) -> str:
    drawn = f", {record.draws:,} drawn" if record.draws else ""
    return f"{record.wins:,} won, {record.losses:,} lost{drawn}"


def most_played(profile: Profile) -> str | None:
    return max(profile.totals, key=lambda totals: totals.runs).game if profile.totals else None


def totals_table(profile: Profile) -> Table:
    """A line for each game played. Wins and losses are against other players."""
    table = Table(
        "Game", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for heading in "Rating", "Won", "Lost", "Runs", "Cleared", "Mean", "Best", "Fastest":
        table.add_column(heading, justify="right", no_wrap=True)
    ratings = {each.game: each for each in profile.ratings if each.races}
    for totals in profile.totals:
        rating, record = ratings.get(totals.game), totals.against_players
        table.add_row(
            Text(game_name(totals.game)),
            rating_text(rating.rating, rating.provisional) if rating else "–",
            *(f"{count:,}" for count in (record.wins, record.losses, totals.runs)),
            *_figures(totals),
        )
    return table


def game_lines(profile: Profile, today: datetime.date) -> list[Text]:
    """All about the game of the profile's `trend`."""
    if (trend := profile.trend) is None:
        return []
    totals = next((each for each in profile.totals if each.game == trend.game), None)
    if totals is None:
        return [Text(game_name(trend.game), "bold"), Text("No race or daily of this game yet.")]
    cleared, mean, best, fastest = _figures(totals)
    figures = f"{counted(totals.runs, 'run')} · {cleared} cleared · mean {mean} · best {best}"
    lines = [
        _headline(profile, trend.game),
        Text(figures + (f" · fastest {fastest}" if totals.fastest_clear_ms is not None else "")),
    ]
    for whom, record in ("players", totals.against_players), ("the house", totals.against_house):
        if record.wins or record.losses or record.draws:
            lines.append(Text(f"Against {whom}: {record_words(record)}"))
    if trend.ratings:
        lines += [Text(), *_graph(trend.ratings)]
    if trend.dailies and trend.game in GAMES:
        lines += [Text(), *_calendar(trend.dailies, GAMES[trend.game].cards, today)]
    return lines


def _headline(profile: Profile, game: str) -> Text:
    line = Text.assemble((game_name(game), "bold"))
    for rating in profile.ratings:
        if rating.game == game and rating.races:
            shown = rating_text(rating.rating, rating.provisional)
            line.append(f" · {shown} after {counted(rating.races, 'race')}")
    for streak in profile.streaks:
        if streak.game == game and streak.best:
            line.append(f" · streak {streak.current}, best {streak.best}")
    return line


def _figures(totals: Totals) -> tuple[str, str, str, str]:
    """The clear rate, the mean and the best score, and the fastest clear."""
    if not totals.runs:
        return "–", "–", "–", "–"
    fastest = (
        "–" if totals.fastest_clear_ms is None else clock(totals.fastest_clear_ms, tenths=True)
    )
    rate = f"{totals.clears / totals.runs:.0%}"
    return rate, f"{totals.mean_score:.1f}", str(totals.best_score), fastest


def _graph(points: Sequence[RatingPoint]) -> list[Text]:
    """The rating from race to race, as bars from just under its lowest."""
    first, span = points[0].races, points[-1].races - points[0].races
    columns = min(_GRAPH_COLUMNS, 4 * (span + 1))
    values = []
    for column in range(columns):
        races = span if column == columns - 1 else column * (span + 1) // columns
        values.append([each.rating for each in points if each.races <= first + races][-1])
    low, high = min(values), max(values)
    heights = [1 + (value - low) * (8 * _GRAPH_ROWS - 1) // (high - low or 1) for value in values]
    lines = []
    for row in reversed(range(_GRAPH_ROWS)):
        scale = {0: low, _GRAPH_ROWS - 1: high if high > low else ""}.get(row, "")
        bars = "".join(_BARS[min(max(height - 8 * row, 0), 8)] for height in heights)
        lines.append(Text.assemble((f"{scale:>5} ", "dim"), (bars, "green")))
    return lines


def _calendar(dailies: Sequence[DailyAttempt], cards: int, today: datetime.date) -> list[Text]:
    """A line for each of the latest months with a daily, and a bar for each day's score."""
    by_date = {each.date: each for each in dailies}
    lines = [Text(f"{'Dailies':9}{'1':9}{'10':10}{'20':10}30  ★ cleared  x struck", "dim")]
    for month in sorted({date[:7] for date in by_date})[-_MONTHS:]:
        start = datetime.date.fromisoformat(f"{month}-01")
        line = Text.assemble((f"{start:%b %Y} ", "dim"))
        for day in range(1, calendar.monthrange(start.year, start.month)[1] + 1):
            attempt = by_date.get(f"{month}-{day:02}")
            if attempt is None:
                line.append("·" if start.replace(day=day) <= today else " ", "dim")
            elif attempt.struck:
                line.append("x", "bright_red")
            elif attempt.score == cards:
                line.append("★", "yellow")
            else:
                line.append(_BARS[1 + attempt.score * 8 // cards], "green")
        lines.append(line)
    return lines
