"""The one way to read a settled race's record, whether it is in Redis or in the archive."""

import base64
import zlib
from typing import NamedTuple

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store


def pack(record: m.Record) -> str:
    return base64.b64encode(zlib.compress(record.model_dump_json().encode(), 3)).decode()


def unpack(packed: str) -> m.Record:
    return m.Record.model_validate_json(zlib.decompress(base64.b64decode(packed)))


class Finished(NamedTuple):
    record: m.Record
    #: Whether others can still play the deal, so that no player may see it.
    sealed: bool


async def read_record(store: Store, race: str) -> m.Record:
    """Refused if the race is unknown, still going or sealed, or in an archive that is down."""
    return (await _read(store, race, even_sealed=False)).record


async def read_even_sealed(store: Store, race: str) -> Finished:
    """Like `read_record`, for the server's own use and the operator's."""
    return await _read(store, race, even_sealed=True)


async def archived_races_of(store: Store, player: str) -> list[str]:
    """The ids of the player's races in the archive, newest first."""
    return await store.read_archive(lambda database: database.races_of(player)) or []


async def _read(store: Store, race: str, even_sealed: bool) -> Finished:
    found = await store.call("races.state.read_record", race=race, even_sealed=even_sealed)
    return Finished(unpack(found["record"]), found["sealed"])


def run_of(record: m.Record, player: str | None) -> m.RunRecord:
    """The run of the player with this id, or with None the best."""
    for run in record.runs:
        if player in (None, run.player.id):
            return run
    raise Refusal(m.ErrorCode.NOT_FOUND, "That player has no run in that race.")


class Replays(Feature):
    def __init__(self, store: Store) -> None:
        self._store = store

    @handles(m.GetReplay, access=Access.VISITORS, costly=True)
    async def get_replay(self, connection: Connection, ask: m.GetReplay) -> m.Replay:
        return m.Replay(ref=ask.ref, record=await read_record(self._store, ask.race))
