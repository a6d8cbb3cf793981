"""`samedeal-admin suspects`."""

from typing import Annotated

import typer

from samedeal_protocol import tables
from samedeal_protocol.table_output import AsCsv, AsJson, form_of
from samedeal_server.days import DAY_MS, date_of
from samedeal_server.fair_play.suspects import FastResult, Suspect, fast_results, find_suspects

from .admin_store import RedisUrlOption, on_store, who
from .backup import ArchiveUrlOption, DataDirOption

_RACES_SHOWN = 10


def suspects(
    ms_per_card: Annotated[
        int | None,
        typer.Option(
            min=1, help="Print only a table of the results that took less than this for each card."
        ),
    ] = None,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    archive_url: ArchiveUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the players whose rated races or dailies deserve a look, with the reasons."""
    form = form_of(as_json, as_csv)
    if ms_per_card is None:
        found = on_store(find_suspects, data_dir, redis_url, archive_url)
        if form:
            form.print(_reasons_table(found))
        else:
            _print_suspects(found)
        return
    results = on_store(
        lambda store: fast_results(store, ms_per_card), data_dir, redis_url, archive_url
    )
    if form:
        form.print(_results_table(results))
    else:
        _print_table(results)


def _reasons_table(found: list[Suspect]) -> tables.Table:
    return tables.Table(
        ["Name", "Banned", "Kind", "Reason", "Races", *tables.WHO],
        [
            [
                *(suspect.player.name, suspect.banned, reason.kind, reason.sentence),
                *(tables.id_cell(" ".join(reason.races)), *tables.who(suspect.player)),
            ]
            for suspect in found
            for reason in suspect.reasons
        ],
    )


def _results_table(results: list[FastResult]) -> tables.Table:
    return tables.Table(
        ["Ms per card", "Score", "Ended (UTC)", "Game", "Mode", "Race", "Name", *tables.WHO],
        [
            [
                *(fast.ms_per_card, fast.score, tables.time_cell(fast.ended_at), fast.game),
                *(fast.mode, tables.id_cell(fast.race), fast.player.name, *tables.who(fast.player)),
            ]
            for fast in results
        ],
    )


def _print_suspects(found: list[Suspect]) -> None:
    for suspect in found:
        print(who(suspect.player) + (", banned" if suspect.banned else ""))
        for reason in suspect.reasons:
            more = len(reason.races) - _RACES_SHOWN
            races = " ".join(reason.races[:_RACES_SHOWN])
            print(f"  {reason.sentence}")
            print(f"    Look at: {races}" + (f" and {more} more" if more > 0 else ""))
        print()
    print(
        "These are reasons to watch the replays, not proof."
        if found
        else "No result gives a reason to suspect anyone."
    )


def _print_table(results: list[FastResult]) -> None:
    print(
        "ms/card\tscore\tdate\tgame\tmode\trace\tplayer" if results else "No result is that fast."
    )
    for fast in results:
        date = date_of(fast.ended_at // DAY_MS)
        row = fast.ms_per_card, fast.score, date, fast.game, fast.mode, fast.race, who(fast.player)
        print(*row, sep="\t")
