"""`samedeal leaderboard`, `replay` and `verify`."""

import asyncio
import re
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

import typer

from samedeal_protocol import tables
from samedeal_protocol import verify as verifier
from samedeal_protocol.messages import Leaderboard, Record
from samedeal_protocol.printable import plain
from samedeal_protocol.table_output import AsCsv, AsJson, form_of

from ..address import DEFAULT_SERVER
from ..client import Client
from ..display import (
    BOARDS,
    contenders_table,
    game_name,
    leaderboard_table,
    leaderboard_title,
    standings_table,
)
from ..errors import BadRequest, NotFound, SamedealError
from ..wording import mode_name, needs_words
from .options import CommandError, GameId, Invite, Server, linked, say
from .profile import be_known
from .signing_in import player_file, read

# Far above the largest record: 16 runs of 5,000 moves, indented, in UTF-32.
_LARGEST_FILE = 64 * 2**20


def leaderboard(
    board: Annotated[
        str | None, typer.Argument(help=f"One of: {', '.join(BOARDS)}. The first by default.")
    ] = None,
    server: Server = DEFAULT_SERVER,
    game: GameId = "bobby",
    date: Annotated[
        str | None,
        typer.Option(metavar="YYYY-MM-DD", help="The UTC day of a daily, or any day of a season."),
    ] = None,
    bots: Annotated[bool, typer.Option("--bots", help="Show the bots' board.")] = False,
    me: Annotated[bool, typer.Option("--me", help="Show the part around your own rank.")] = False,
    followed: Annotated[
        bool, typer.Option("--followed", help="Rank only you and the players whom you follow.")
    ] = False,
    offset: Annotated[int, typer.Option(min=0, metavar="N", help="Entries to skip.")] = 0,
    limit: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="Entries to show.")] = 20,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Print a leaderboard."""
    form = form_of(as_json, as_csv)
    server, invite = linked(server, invite)
    own_id = None
    if me:
        if not (known := player_file(server).load()):
            raise CommandError("You haven't played on this server yet, so --me has no rank.")
        own_id = known.player

    async def page_of(client: Client, name: str, around: str | None) -> Leaderboard:
        return await client.leaderboard(
            game,
            name,
            date=date,
            bots=bots,
            offset=offset,
            limit=limit,
            around=around,
            followed=followed,
        )

    async def ask(client: Client) -> Leaderboard:
        # Being known adds what the player still needs. The board reads without that too.
        with nullcontext() if followed else suppress(SamedealError):
            await be_known(client, server)
        if board or bots:
            return await page_of(client, board or "rating", own_id)
        # A 1.0.0 server has no `established`, and --me may have no place on it.
        with suppress(BadRequest, NotFound):
            return await page_of(client, "established", own_id)
        return await page_of(client, "rating", own_id)

    page = asyncio.run(read(server, invite, ask))
    if form:
        form.print(tables.of_leaderboard(page.board, page.entries))
        return
    say(leaderboard_title(page))
    if page.entries:
        say(leaderboard_table(page, own_id, races=True))
        say(f"{page.offset + 1:,} to {page.offset + len(page.entries):,} of {page.total:,}")
    elif page.total:
        say(f"This board ends at entry {page.total:,}.")
    else:
        say("Nobody is on this board yet." + ("" if bots else " Bots have their own: --bots."))
    if page.contenders:
        say()
        say(contenders_table(page, own_id))
    if page.needs:
        say(f"For a place here you still need {needs_words(page.needs)}.")


def replay(
    race: Annotated[str, typer.Argument(help="The race's id, or a link to it.")],
    server: Server = DEFAULT_SERVER,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="RACE.json by default; - for stdout."),
    ] = None,
    invite: Invite = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Save the record of a finished race."""
    form = form_of(as_json, as_csv)
    if form and output == Path("-"):
        raise CommandError("-o - prints the record, so it doesn't go with --json or --csv.")
    server, invite = linked(server, invite, race)
    record = asyncio.run(read(server, invite, lambda client: client.replay(race)))
    data = record.model_dump_json(ensure_ascii=True).encode() + b"\n"
    if output == Path("-"):
        sys.stdout.buffer.write(data)
        return
    path = output or Path(re.sub(r"[^\w-]", "_", record.race) + ".json")
    try:
        if output is None and path.exists() and path.read_bytes() != data:
            raise CommandError(f"{path} exists and holds something else. Name a file with -o.")
        path.write_bytes(data)
    except OSError as error:
        raise CommandError(f"Can't write {path}: {error.strerror}.") from None
    if form:
        form.print(tables.of_races([(record.race, record.runs)]))
        return
    say(standings_table(record.runs))
    say(plain(f"Saved {path}. Check it with: samedeal verify {path}"))


def verify(
    file: Annotated[Path, typer.Argument(help="A saved replay; - for stdin.", readable=False)],
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Check a replay offline: the commitment, every move, score and place, and the winning line."""
    form = form_of(as_json, as_csv)
    record = verified_record(file)
    if form:
        form.print(tables.of_races([(record.race, record.runs)]))
        return
    moves = sum(len(run.moves) for run in record.runs)
    say(plain(f"Race {record.race} ({game_name(record.game)}, {mode_name(record.mode)}) verifies."))
    say("  The seed is the one committed to.")
    say(f"  Every move ({moves:,}) is legal, and gives these scores and places.")
    if record.solution is None:
        say("  A player chose the seed, so there is no winning line.")
    else:
        say(f"  The deal is winnable: its line of {len(record.solution):,} moves clears it.")
    say()
    say(standings_table(record.runs))


def verified_record(file: Path) -> Record:
    try:
        record = verifier.load_record(_contents(file))
        verifier.verify(record)
    except verifier.VerifyError as error:
        raise CommandError(f"{file}: {error}") from None
    return record


def _contents(file: Path) -> bytes:
    try:
        with sys.stdin.buffer if file == Path("-") else file.open("rb") as source:
            data = source.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise CommandError(f"Can't read {file}: {error.strerror}.") from None
    if len(data) > _LARGEST_FILE:
        raise CommandError(f"{file} is too large to be a replay.")
    return data
