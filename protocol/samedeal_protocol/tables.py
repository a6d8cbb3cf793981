"""Results as plain tables, with the same columns from a command as from the server."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from . import messages as m
from .spreadsheet import Cell, Verbatim


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


#: The last columns of a table that has a row for each player.
WHO = ("Handle", "Bot", "Player id")


def who(player: m.Player) -> list[Cell]:
    return [player.handle, player.bot, Verbatim(player.id)]


def id_cell(id: str | None) -> Cell:
    return Verbatim(id) if id else None


def time_cell(unix_ms: int | None) -> Cell:
    if unix_ms is None:
        return None
    return datetime.datetime.fromtimestamp(unix_ms // 1000, datetime.UTC)


def of_races(races: Sequence[tuple[str, Sequence[m.Standing]]]) -> Table:
    """A row for each run, given each race's id and standings."""
    figures = ["Score", "Time (ms)", "Outcome", "Lag (ms)", "Rating", "Rating change"]
    return Table(
        ["Race", "Place", "Name", *figures, *WHO],
        [
            [
                *(id_cell(race), run.place, run.player.name, run.score, run.time_ms, run.outcome),
                *(run.lag_ms or 0, run.rating, run.rating_change, *who(run.player)),
            ]
            for race, standings in races
            for run in standings
        ],
    )


def of_leaderboard(board: str, entries: Sequence[m.Entry]) -> Table:
    rated = board in ("established", "rating")

    def figures(entry: m.Entry) -> list[Cell]:
        if rated:
            return [entry.rating, entry.races, bool(entry.provisional)]
        return [entry.score, entry.time_ms, id_cell(entry.race)]

    headings = ["Rating", "Races", "Provisional"] if rated else ["Score", "Time (ms)", "Race"]
    return Table(
        ["Rank", "Name", *headings, *WHO],
        [[entry.rank, entry.player.name, *figures(entry), *who(entry.player)] for entry in entries],
    )


def of_event(lines: Sequence[m.EventTotal], rounds: int = 0) -> Table:
    """An event's standings or a season table, with a column for each of `rounds`."""

    def row(line: m.EventTotal) -> list[Cell]:
        by_round = line.by_round[:rounds] if isinstance(line, m.EventStanding) else []
        sums = [line.points, line.score, line.time_ms, line.played]
        return [line.rank, line.player.name, *sums, *by_round, *who(line.player)]

    totals = ["Rank", "Name", "Points", "Total score", "Total time (ms)", "Played"]
    header = [*totals, *(f"Round {n}" for n in range(1, rounds + 1)), *WHO]
    return Table(header, [row(line) for line in lines])


def of_history(races: Sequence[m.PastRace]) -> Table:
    def row(past: m.PastRace) -> list[Cell]:
        rival = past.opponent
        return [
            *(time_cell(past.ended_at), id_cell(past.race), past.game, past.mode),
            *(past.place, past.players, past.score, past.time_ms, past.outcome),
            *(past.rating, past.rating_change, bool(past.struck)),
            *((rival.name, id_cell(rival.id)) if rival else (None, None)),
        ]

    result = ["Place", "Players", "Score", "Time (ms)", "Outcome", "Rating", "Rating change"]
    header = ["Ended (UTC)", "Race", "Game", "Mode", *result, "Struck", "Opponent", "Opponent id"]
    return Table(header, [row(past) for past in races])


def of_totals(profile: m.Profile) -> Table:
    """A row for each game played."""
    ratings = {each.game: each.rating for each in profile.ratings if each.races}

    def row(totals: m.Totals) -> list[Cell]:
        players, house = totals.against_players, totals.against_house
        return [
            *(totals.game, ratings.get(totals.game), totals.runs, totals.clears),
            *(totals.mean_score, totals.best_score, totals.fastest_clear_ms),
            *(players.wins, players.losses, players.draws, house.wins, house.losses, house.draws),
        ]

    scores = ["Runs", "Clears", "Mean score", "Best score", "Fastest clear (ms)"]
    records = ["Wins", "Losses", "Draws"]
    records += [f"{each} against the house" for each in records]
    return Table(["Game", "Rating", *scores, *records], [row(each) for each in profile.totals])


def of_players(players: Sequence[m.Player]) -> Table:
    return Table(["Name", *WHO], [[player.name, *who(player)] for player in players])


def of_devices(devices: Sequence[m.Device]) -> Table:
    def row(device: m.Device) -> list[Cell]:
        times = time_cell(device.signed_in_at), time_cell(device.seen_at)
        return [Verbatim(device.id), device.name, *times, device.current]

    header = ["Device id", "Name", "Signed in (UTC)", "Last seen (UTC)", "This device"]
    return Table(header, [row(device) for device in devices])
