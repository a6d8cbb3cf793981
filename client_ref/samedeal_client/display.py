"""Results as the commands and the terminal client show them. Others' text stays text."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import Entry, Leaderboard, Standing
from samedeal_protocol.printable import plain

from .naming import player_label
from .naming import player_name as player_name
from .wording import needs_words, outcome_name

BOARDS = {
    "established": "Established",
    "rating": "Rating",
    "daily": "Daily",
    "season": "Season",
    "fastest": "Fastest clears",
}


def game_name(game: str) -> str:
    return GAMES[game].name if game in GAMES else plain(game)


def clock(ms: int, *, tenths: bool = False) -> str:
    minutes, seconds = divmod(max(ms, 0) // 1000, 60)
    whole = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{whole}:{seconds:02}" + (f".{max(ms, 0) % 1000 // 100}" if tenths else "")


def standings_table(standings: Sequence[Standing], own_id: str | None = None) -> Table:
    rated = any(standing.rating is not None for standing in standings)
    table = _table("Score", "Time", "Run", *(["Rating"] if rated else []))
    credits = [
        f"{player_label(standing.player)} {standing.lag_ms / 1000:.2f}s"
        for standing in standings
        if standing.lag_ms
    ]
    if credits:
        table.caption = Text(f"Lag credited, and taken off: {', '.join(credits)}.", "dim")
        table.caption_justify = "left"
    for standing in standings:
        table.add_row(
            str(standing.place),
            player_name(standing.player),
            str(standing.score),
            clock(standing.time_ms, tenths=True),
            Text(outcome_name(standing.outcome)),
            *([_new_rating(standing)] if rated else []),
            style="bold" if standing.player.id == own_id else None,
        )
    return table


def leaderboard_title(page: Leaderboard) -> str:
    date = page.date and (page.date[:7] if page.board == "season" else page.date)
    parts = [game_name(page.game), BOARDS.get(page.board, page.board), date, page.bots and "bots"]
    parts.append(page.followed and "followed")
    return plain(" · ".join(part for part in parts if part))


def leaderboard_table(page: Leaderboard, own_id: str | None = None, *, races: bool) -> Table:
    """With `races`, each line that has one names its race, as `samedeal replay` takes it."""
    races = races and any(entry.race for entry in page.entries)
    headings = ("Rating", "Races") if page.board in ("established", "rating") else ("Score", "Time")
    table = _table(*headings, *(["Race"] if races else []))
    for entry in page.entries:
        table.add_row(
            str(entry.rank),
            player_name(entry.player),
            *_figures(entry),
            *([Text(plain(entry.race or ""))] if races else []),
            style="bold yellow" if entry.player.id == own_id else None,
        )
    return table


def contenders_table(page: Leaderboard, own_id: str | None = None) -> Table:
    """The best rated of those who have no place on `established` yet."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("On their way", overflow="fold")
    table.add_column("Rating", justify="right", no_wrap=True)
    table.add_column("Still needs")
    for entry in page.contenders or ():
        table.add_row(
            player_name(entry.player),
            _figures(entry)[0],
            needs_words(entry.needs) if entry.needs else "",
            style="bold yellow" if entry.player.id == own_id else None,
        )
    return table


def rating_text(rating: int, provisional: bool | None) -> str:
    return f"{rating}{'?' if provisional else ''}"


def _table(*figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Player", overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _figures(entry: Entry) -> tuple[str, str]:
    if entry.rating is not None:
        return rating_text(entry.rating, entry.provisional).ljust(5), str(entry.races or 0)
    return str(entry.score or 0), clock(entry.time_ms or 0, tenths=True)


def _new_rating(standing: Standing) -> Text:
    if standing.rating is None:
        return Text()
    change = standing.rating_change or 0
    return Text.assemble(
        rating_text(standing.rating, standing.provisional),
        (f" {change:+}", "green" if change > 0 else "bright_red" if change < 0 else "dim"),
    )
