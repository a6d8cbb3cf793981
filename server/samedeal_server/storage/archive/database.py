"""The archive's reads and writes. They block, so a node runs them in threads: see archive.py."""

import base64
import json
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql

from . import engines
from .erasing import GHOST_PREFIX, without_player
from .location import Location
from .shapes import ArchiveError, FinishedEvent, KeptResult, Mark, RaceFields
from .tables import about, erased, events, metadata, races, runs

_ROWS_AT_A_TIME = 200


class Database:
    def __init__(self, location: Location) -> None:
        self._engine = engines.open_engine(location)

    def close(self) -> None:
        self._engine.dispose()

    def check(self, mark: Mark) -> str:
        """The archive's id, if it is the one that the mark speaks of and lacks nothing."""
        with self._engine.connect() as connection:
            id, writes = connection.execute(sql.select(about)).one()
        if mark.id not in (None, id):
            problem = f"it isn't the archive that this store's races are in, which was {mark.name}"
        elif writes < mark.writes:
            problem = "it is older than the store, and lacks races that Redis has let go of"
        else:
            return str(id)
        raise ArchiveError(
            f"{problem}. Bring the right one back, or give those races up with "
            "samedeal-admin forget-archive"
        )

    def race(self, race: str) -> RaceFields | None:
        if "\0" in race:
            # Anyone may ask for any id, and PostgreSQL would take this for an error.
            return None
        with self._engine.connect() as connection:
            row = connection.execute(sql.select(races).where(races.c.race == race)).first()
        return _fields_of(row) if row else None

    def races_of(self, player: str) -> list[str]:
        """Newest first."""
        query = (
            sql.select(races.c.race)
            .join(runs, runs.c.race == races.c.race)
            .where(runs.c.player == player)
            .order_by(races.c.ended_at.desc())
        )
        with self._engine.connect() as connection:
            return list(connection.scalars(query))

    def races_faster_than(
        self, ms_per_card: int, least_score: int, modes: Collection[str]
    ) -> list[KeptResult]:
        """Those with a run of that score that took less for each card, without their records."""
        fast = sql.select(runs.c.race).where(runs.c.time_ms < runs.c.score * ms_per_card)
        query = sql.select(races.c.race, races.c.fields).where(
            races.c.race.in_(fast.where(runs.c.score >= least_score)), races.c.mode.in_(modes)
        )
        with self._engine.connect() as connection:
            found = connection.execute(query)
            return [KeptResult(race, json.loads(zlib.decompress(text))) for race, text in found]

    def event(self, event: str) -> FinishedEvent | None:
        with self._engine.connect() as connection:
            found = connection.scalar(sql.select(events.c.contents).where(events.c.event == event))
        return FinishedEvent.model_validate_json(zlib.decompress(found)) if found else None

    def events_before(self, ended_at: int) -> list[str]:
        query = sql.select(events.c.event).where(events.c.ended_at < ended_at)
        with self._engine.connect() as connection:
            return list(connection.scalars(query.limit(_ROWS_AT_A_TIME)))

    def add(self, new_races: Mapping[str, RaceFields], new_events: Sequence[FinishedEvent]) -> int:
        """Store them for good, in place of any of the same id. Returns the archive's `writes`."""
        with self._writing() as connection:
            _put_races(connection, new_races)
            for event in new_events:
                contents = zlib.compress(event.model_dump_json().encode())
                connection.execute(events.delete().where(events.c.event == event.event))
                row = {"event": event.event, "ended_at": event.ended_at, "contents": contents}
                connection.execute(events.insert(), row)
            return int(connection.execute(sql.select(about.c.writes)).scalar_one())

    def erase(self, player: str) -> bool:
        """Take the player out of some of their races. Returns whether more may be left."""
        theirs = sql.select(runs.c.race).where(runs.c.player.in_([player, GHOST_PREFIX + player]))
        with self._writing() as connection:
            connection.execute(erased.delete().where(erased.c.player == player))
            connection.execute(erased.insert(), {"player": player})
            query = sql.select(races).where(races.c.race.in_(theirs.limit(_ROWS_AT_A_TIME)))
            found = {row.race: _fields_of(row) for row in connection.execute(query)}
            _put_races(connection, found)
        if not found:
            engines.drop_old_pages(self._engine)
        return bool(found)

    def forget(self, races_before: int, these_events: Collection[str]) -> bool:
        """Delete the events, and some races that ended before then. Returns whether any did."""
        old = sql.select(races.c.race).where(races.c.ended_at < races_before)
        with self._writing() as connection:
            connection.execute(events.delete().where(events.c.event.in_(these_events)))
            ids = list(connection.scalars(old.limit(_ROWS_AT_A_TIME)))
            _delete_races(connection, ids)
        return bool(ids or these_events)

    def copy_to(self, target: "Database") -> int:
        """Make an empty archive the same as this one is at one instant. Returns how many races."""
        steady = "REPEATABLE READ" if self._engine.dialect.name == "postgresql" else "SERIALIZABLE"
        with (
            self._engine.connect().execution_options(isolation_level=steady) as source,
            target._writing() as copy,
        ):
            if any(copy.execute(sql.select(table).limit(1)).first() for table in (races, events)):
                raise ArchiveError("the archive to copy into holds races already")
            for table in metadata.sorted_tables:
                copy.execute(table.delete())
                rows = source.execute(
                    sql.select(table), execution_options={"yield_per": _ROWS_AT_A_TIME}
                )
                for some in rows.mappings().partitions():
                    copy.execute(table.insert(), [dict(row) for row in some])
            return copy.execute(sql.select(sql.func.count()).select_from(races)).scalar_one()

    @contextmanager
    def _writing(self) -> Iterator[sql.Connection]:
        with self._engine.begin() as connection:
            engines.limit_lock_holding(connection)
            connection.execute(about.update().values(writes=about.c.writes + 1))
            yield connection


def _put_races(connection: sql.Connection, found: Mapping[str, RaceFields]) -> None:
    players = {race: _players_of(fields) for race, fields in found.items()}
    everyone = set().union(*players.values())
    gone = set(connection.scalars(sql.select(erased).where(erased.c.player.in_(everyone))))
    race_rows, run_rows = [], []
    for race, fields in found.items():
        for player in sorted(players[race] & gone):
            fields = without_player(fields, player)
        race_rows.append(_row_of(race, fields))
        run_rows += [
            {"race": race, "player": id, "score": run["score"], "time_ms": run["time_ms"]}
            for id, run in _standings(fields).items()
        ]
    if found:
        _delete_races(connection, found.keys())
        connection.execute(races.insert(), race_rows)
        connection.execute(runs.insert(), run_rows)


def _delete_races(connection: sql.Connection, ids: Collection[str]) -> None:
    for table in races, runs:
        connection.execute(table.delete().where(table.c.race.in_(list(ids))))


def _standings(fields: RaceFields) -> dict[str, Any]:
    return {run["player"]["id"]: run for run in json.loads(fields["result"])["standings"]}


def _players_of(fields: RaceFields) -> set[str]:
    return {id.removeprefix(GHOST_PREFIX) for id in _standings(fields)}


def _row_of(race: str, fields: RaceFields) -> dict[str, Any]:
    others = {name: text for name, text in fields.items() if name != "record"}
    return {
        "race": race,
        "ended_at": int(fields["ended_at"]),
        "mode": fields["mode"],
        "record": base64.b64decode(fields["record"]),
        "fields": zlib.compress(json.dumps(others).encode()),
    }


def _fields_of(row: sql.Row[Any]) -> RaceFields:
    others: RaceFields = json.loads(zlib.decompress(row.fields))
    return others | {"record": base64.b64encode(row.record).decode()}
