"""A settled race's record, which is kept compressed."""

import base64
import zlib

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.storage.store import Store


def pack(record: m.Record) -> str:
    return base64.b64encode(zlib.compress(record.model_dump_json().encode(), 3)).decode()


def unpack(packed: str) -> m.Record:
    return m.Record.model_validate_json(zlib.decompress(base64.b64decode(packed)))


async def read_record(store: Store, race: str) -> m.Record:
    """Refused while the race goes on or is sealed."""
    return unpack((await store.call("races.state.read_record", race=race))["record"])


class Replays(Feature):
    def __init__(self, store: Store) -> None:
        self._store = store

    @handles(m.GetReplay, access=Access.VISITORS, costly=True)
    async def get_replay(self, connection: Connection, ask: m.GetReplay) -> m.Replay:
        return m.Replay(ref=ask.ref, record=await read_record(self._store, ask.race))
