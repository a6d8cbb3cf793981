"""The commands of `samedeal-admin` that find players, and show their races and the log."""

import datetime
import sys
from pathlib import Path
from typing import Annotated

import typer

from samedeal_protocol import tables
from samedeal_protocol.messages import PastRace, Profile
from samedeal_protocol.messages.results import Result
from samedeal_protocol.printable import plain
from samedeal_protocol.spreadsheet import Cell
from samedeal_protocol.table_output import AsCsv, AsJson, form_of
from samedeal_server.moderation import review
from samedeal_server.moderation.actions import Action, read_log
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.storage.store import Store

from .admin_store import RedisUrlOption, on_store, who
from .backup import ArchiveUrlOption, DataDirOption, fail
from .moderate import PlayerArgument, RaceArgument, ReasonOption, operator

LimitOption = Annotated[int, typer.Option(min=1, max=10_000, help="The most lines to list.")]


def find(
    text: Annotated[str, typer.Argument(help="Part of a name. Case and accents don't matter.")],
    limit: LimitOption = 50,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the players whose names hold some text."""
    form = form_of(as_json, as_csv)
    found, total = on_store(lambda store: review.search(store, text, limit), data_dir, redis_url)
    if form:
        form.print(_players_table(found))
    else:
        for each in found:
            print(_described(each))
    notes = sys.stderr if form else sys.stdout
    if total > len(found):
        print(
            f"And {total - len(found):,} more: raise --limit, or give more of the name.", file=notes
        )
    elif not total:
        print("No player's name holds that text.", file=notes)


def show(
    player: PlayerArgument,
    limit: LimitOption = 20,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Show a player's ratings, struck results and latest races."""
    form = form_of(as_json, as_csv)

    async def read(store: Store) -> tuple[review.Found, Profile]:
        found = await review.identify(store, player)
        return found, await read_profile(store, found.player.id, 0, limit)

    found, profile = on_store(read, data_dir, redis_url)
    if form:
        form.print(tables.of_history(profile.races))
        return
    print(_described(found))
    for rating in profile.ratings:
        if rating.races:
            print(f"Rating in {rating.game}: {rating.rating}, rated races: {rating.races}")
    if found.struck:
        print("Struck:", *sorted(found.struck))
    print(f"Races: {profile.total:,}")
    for past in profile.races:
        print(_past_race(past))


def replay(
    race: RaceArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="RACE.json by default; - for stdout."),
    ] = None,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    archive_url: ArchiveUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Save the record of any finished race, even a daily that is still sealed."""
    form = form_of(as_json, as_csv)
    if form and output == Path("-"):
        fail("-o - prints the record, so it doesn't go with --json or --csv.")
    acting = operator(reason)
    record, sealed = on_store(
        lambda store: review.read_record(store, acting, race), data_dir, redis_url, archive_url
    )
    text = record.model_dump_json(ensure_ascii=True) + "\n"
    if output == Path("-"):
        sys.stdout.write(text)
    else:
        path = output or Path(f"{record.race}.json")
        try:
            path.write_text(text, "ascii")
        except OSError as error:
            fail(f"Can't write {path}: {error.strerror}.")
        if form:
            form.print(tables.of_races([(record.race, record.runs)]))
        else:
            for run in record.runs:
                print(f"{run.place}. {who(run.player)}: {_result(run)}, {len(run.moves)} moves")
            print(f"Saved {plain(str(path))}, which `samedeal verify` checks.")
    if sealed:
        print("Others can still play this deal, so keep the record private.", file=sys.stderr)


def log(
    player: Annotated[
        str | None, typer.Argument(help="Only what was done to this player: an id, name or link.")
    ] = None,
    limit: LimitOption = 50,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List what operators have done, ending with the latest."""
    form = form_of(as_json, as_csv)

    async def read(store: Store) -> list[Action]:
        actions = await read_log(store)
        if player is None:
            return actions
        id = (await review.identify(store, plain(player))).player.id
        return [action for action in actions if action.player and action.player.id == id]

    actions = on_store(read, data_dir, redis_url)
    if form:
        form.print(_actions_table(actions[:limit][::-1]))
        return
    for action in reversed(actions[:limit]):
        print(_action(action))
    if not actions:
        print("Nothing is logged.")


def _players_table(players: list[review.Found]) -> tables.Table:
    def row(found: review.Found) -> list[Cell]:
        facts = tables.time_cell(found.created_at), found.banned, found.name_locked
        return [found.player.name, *facts, *tables.who(found.player)]

    header = ["Name", "Joined (UTC)", "Banned", "Name locked", *tables.WHO]
    return tables.Table(header, [row(found) for found in players])


def _actions_table(actions: list[Action]) -> tables.Table:
    def row(action: Action) -> list[Cell]:
        player, by = action.player, action.operator
        whom = (player.name, tables.id_cell(player.id)) if player else (None, None)
        what = action.command, *whom, tables.id_cell(action.race), action.detail
        return [tables.time_cell(action.at), by.name, *what, by.reason]

    header = ["At (UTC)", "Operator", "Command", "Name", "Player id", "Race", "Detail", "Reason"]
    return tables.Table(header, [row(action) for action in actions])


def _described(found: review.Found) -> str:
    marks = {"bot": found.player.bot, "banned": found.banned, "name locked": found.name_locked}
    facts = [who(found.player), f"joined {_time(found.created_at)}"]
    return ", ".join(facts + [mark for mark, applies in marks.items() if applies])


def _past_race(past: PastRace) -> str:
    facts = [f"{past.game} {past.mode}", _result(past)]
    if past.opponent:
        facts.append(f"place {past.place} against {who(past.opponent)}")
    if past.rating_change is not None:
        facts.append(f"rating {past.rating_change:+}")
    if past.struck:
        facts.append("struck")
    return f"{_time(past.ended_at)}  {past.race}  {', '.join(facts)}"


def _result(result: Result) -> str:
    return f"{result.score} in {result.time_ms / 1000:.1f} s, {result.outcome}"


def _action(action: Action) -> str:
    player = who(action.player) if action.player else None
    words = action.command, action.race, player, action.detail
    line = f"{_time(action.at)}  {action.operator.name}  {' '.join(filter(None, words))}"
    return plain(f"{line}: {action.operator.reason}" if action.operator.reason else line)


def _time(unix_ms: int) -> str:
    return f"{datetime.datetime.fromtimestamp(unix_ms / 1000, datetime.UTC):%Y-%m-%d %H:%M} UTC"
