"""The commands of `samedeal-admin` for the server's own events."""

import datetime
from enum import StrEnum, auto
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer
from pydantic import ValidationError

from samedeal_protocol import pasted, tables
from samedeal_protocol.messages import CreateEvent
from samedeal_protocol.printable import plain
from samedeal_protocol.table_output import AsCsv, AsJson, form_of
from samedeal_server.events import creating
from samedeal_server.events.shapes import Listing, StoredHeader
from samedeal_server.events.standings import EventReader
from samedeal_server.storage.store import Store

from .admin_store import RedisUrlOption, on_store
from .backup import DataDirOption, fail

_KEEP_CANCELLED_S = 30 * 86400


class Every(StrEnum):
    DAY = auto()
    WEEK = auto()


def schedule_event(
    name: Annotated[str, typer.Argument(help="The event's name.")],
    at: Annotated[
        datetime.datetime,
        typer.Option(formats=["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"], help="Its first start."),
    ],
    zone: Annotated[str, typer.Option(help="The time zone of --at, as in Europe/Paris.")] = "UTC",
    every: Annotated[Every | None, typer.Option(help="Hold it again and again.")] = None,
    game: Annotated[
        list[str] | None, typer.Option(help="May be repeated; bobby by default.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(help="Play rounds, and not an arena.")] = None,
    minutes: Annotated[int | None, typer.Option(help="An arena's length; 30 by default.")] = None,
    pause: Annotated[int, typer.Option(help="Seconds between rounds.")] = 60,
    entrants: Annotated[str, typer.Option(help="people, bots or mixed.")] = "people",
    series: Annotated[str | None, typer.Option(help="Sum its events into this table.")] = None,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Schedule a listed event that runs by itself, once or recurring."""
    try:
        ask = CreateEvent(
            name=name,
            format="arena" if rounds is None else "rounds",
            games=game or ["bobby"],
            rounds=rounds,
            minutes=minutes,
            pause_s=None if rounds is None else pause,
            starts_at=round(at.replace(tzinfo=ZoneInfo(zone)).timestamp() * 1000),
            entrants=entrants,
            series=series,
            listed=True,
        )
    except ValidationError as error:
        problem = error.errors()[0]
        fail(f"Bad value for {problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}.")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        fail(f"There is no time zone {zone!r}. Write it as in Europe/Paris.")

    async def create(store: Store) -> StoredHeader:
        terms = creating.terms_of(ask, by_bot=False, now=await store.exact_now())
        terms.repeat_days, terms.zone = {Every.DAY: 1, Every.WEEK: 7, None: None}[every], zone
        return (await EventReader(store).read(await creating.create(store, terms))).event

    print(f"Scheduled {_line(on_store(create, data_dir, redis_url))}")


def events(
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the listed events that are coming or running."""
    form = form_of(as_json, as_csv)
    found = on_store(lambda s: s.fetch(Listing, "events.state.read_list"), data_dir, redis_url)
    if form:
        form.print(_table(found.listed))
    else:
        print("\n".join(map(_line, found.listed)) or "No event is listed.")


def cancel_event(
    event: Annotated[str, typer.Argument(help="The event's code or link.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Call off anyone's event. Calling off the coming one of a recurring event ends them all."""
    args = {"event": pasted.event_key(event), "keep_s": str(_KEEP_CANCELLED_S)}
    on_store(lambda store: store.call("events.organising.cancel", **args), data_dir, redis_url)
    print("Called off.")


def _table(listed: list[StoredHeader]) -> tables.Table:
    return tables.Table(
        ["Code", "Name", "State", "Starts (UTC)", "Repeat (days)", "Players", "Event id"],
        [
            [
                *(tables.id_cell(event.code), event.name, event.state),
                *(tables.time_cell(event.starts_at), event.repeat_days, event.total),
                tables.id_cell(event.event),
            ]
            for event in listed
        ],
    )


def _line(event: StoredHeader) -> str:
    when = "when its organiser starts it"
    if event.starts_at:
        zone = ZoneInfo(event.zone or "UTC")
        when = (
            f"{datetime.datetime.fromtimestamp(event.starts_at / 1000, zone):%Y-%m-%d %H:%M} {zone}"
        )
    again = f", every {event.repeat_days} days" if event.repeat_days else ""
    return f"{event.code} ({plain(event.name)}): {event.state}, {when}{again}"
