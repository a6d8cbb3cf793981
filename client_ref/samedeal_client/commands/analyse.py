"""`samedeal analyse`."""

import asyncio
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from samedeal_protocol import analysis as engine
from samedeal_protocol import pasted
from samedeal_protocol.messages import Analysis, Record, RunRecord
from samedeal_protocol.printable import plain

from ..address import DEFAULT_SERVER
from ..client import Client
from ..display import game_name
from ..errors import SamedealError
from ..naming import player_name
from .options import CommandError, Invite, Server, console, linked, say
from .results import verified_record
from .signing_in import player_file, read

_STEPS_SHOWN = 8


def analyse(
    race_or_file: Annotated[
        str, typer.Argument(help="A race's id or link, or a saved replay; - for stdin.")
    ],
    player: Annotated[
        str | None,
        typer.Option(
            "--player",
            "-p",
            metavar="WHO",
            help="A name or an id. By default you, or else the person placed last.",
        ),
    ] = None,
    whole_line: Annotated[
        bool, typer.Option("--line", help="Show the whole winning line.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
    server: Server = DEFAULT_SERVER,
    invite: Invite = None,
) -> None:
    """Show where a run's win went. A saved replay needs no server."""
    link = None if os.path.exists(race_or_file) else pasted.page_link(race_or_file)
    if link is None and _is_file(race_or_file):
        record = verified_record(Path(race_or_file))
        run = _chosen(record, player, server)
        with _progress() as show:
            found = engine.analyse(record, run.player.id, show)
    else:
        server, invite = linked(server, invite, race_or_file)
        if link and link.after("analysis"):
            player = player or link.after("analysis", link.page[1].lower())

        async def ask(client: Client) -> tuple[Record, RunRecord, Analysis]:
            record = await client.replay(race_or_file)
            run = _chosen(record, player, server)
            with _progress() as show:
                found = await client.analysis(
                    record.race, run.player.id, on_progress=lambda now: show(now.stage, now.percent)
                )
            return record, run, found

        record, run, found = asyncio.run(read(server, invite, ask))
    if as_json:
        print(found.model_dump_json(ensure_ascii=True, exclude={"ref"}))
        return
    _print(found, run, whole_line)
    if player is None and len(record.runs) > 1:
        say(f"\nFor another run, add --player with one of: {_players(record, but=run)}")


def _is_file(text: str) -> bool:
    """A path that doesn't exist counts too, so that a slip in it isn't sent to a server."""
    path = Path(text)
    return text == "-" or os.path.exists(text) or path.suffix[1:].isalpha() or len(path.parts) > 1


def _chosen(record: Record, wanted: str | None, server: str) -> RunRecord:
    if wanted is None:
        known = None
        with suppress(SamedealError):
            known = player_file(server).load()
        own = [run for run in record.runs if known and run.player.id == known.player]
        return (own or [run for run in record.runs if not run.player.ghost] or record.runs)[-1]
    runs = [run for run in record.runs if run.player.id == pasted.player_id(wanted)] or [
        run
        for run in record.runs
        if _folded(wanted)
        in (_folded(run.player.name), _folded(run.player.handle or run.player.id))
    ]
    if len(runs) != 1:
        problem = "More than one player is" if runs else "No player of this race is"
        raise CommandError(f"{problem} called {wanted!r}. Give one of: {_players(record)}")
    return runs[0]


def _folded(name: str) -> str:
    bare = " ".join(pasted.visible(name).split()).removeprefix("@")
    return unicodedata.normalize("NFKC", bare).casefold()


def _players(record: Record, but: RunRecord | None = None) -> str:
    others = (run.player for run in record.runs if run is not but)
    return plain(", ".join(f"{player.id} ({player.name})" for player in others))


@contextmanager
def _progress() -> Iterator[engine.OnProgress]:
    """A line on standard error that shows how far the work is, if that is a terminal."""
    with Console(stderr=True).status("Analysing") as status:
        yield lambda stage, percent: status.update(
            "Waiting for the server" if stage == "queued" else f"Analysing: {percent}%"
        )


def _print(found: Analysis, run: RunRecord, whole_line: bool) -> None:
    result = f" scored {found.score} at {game_name(found.game)}."
    say(Text.assemble(player_name(run.player), plain(result)))
    point = found.turning_point
    _section("The win", found.summary, point.text if point else "")
    if steps := found.steps if whole_line else found.steps[:_STEPS_SHOWN]:
        more = len(found.steps) - len(steps)
        _section(
            f"A winning line after move {found.winnable_until}"
            if found.winnable_until
            else "A winning line from the start",
            *(f"{number:>3}. {step.text}" for number, step in enumerate(steps, 1)),
            f"…and {more} more. --line shows them all." if more else "",
        )
    if found.moments:
        _section("Better moves that could be seen", *(moment.text for moment in found.moments))
    _section("Time", found.time.text)
    if opponent := found.opponent:
        _section(
            f"Against {player_name(opponent.player).plain}, who scored {opponent.score}",
            opponent.parting.text if opponent.parting else "The two runs never parted.",
            opponent.text,
            f"The opponent took {opponent.time.text}" if opponent.time.total_ms else "",
        )
    if field := found.field:
        lower, higher = sum(field.counts[: found.score]), sum(field.counts[found.score + 1 :])
        _section(
            f"The daily of {field.date}",
            f"Of {field.total:,} results, {higher:,} scored more and {lower:,} less.",
        )


def _section(title: str, *paragraphs: str) -> None:
    say()
    say(Text(plain(title), style="bold"))
    for paragraph in filter(None, paragraphs):
        for line in Text(plain(paragraph)).wrap(console(), console().width - 2):
            say(f"  {line.plain.rstrip()}")
