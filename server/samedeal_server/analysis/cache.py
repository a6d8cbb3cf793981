"""The analyses that any node has made lately, and which node is making which."""

import base64
import zlib
from typing import NamedTuple

from samedeal_protocol import messages as m
from samedeal_protocol.analysis import METHOD
from samedeal_server.races.records import run_of
from samedeal_server.storage.shapes import Shape
from samedeal_server.storage.store import Store

MOST_KEPT = 5000
_KEEP_S = 7 * 86_400


class RunId(NamedTuple):
    """A run by its position in the record, so that the cache holds nothing of any player."""

    race: str
    number: int

    @classmethod
    def of(cls, record: m.Record, player: str) -> "RunId":
        return cls(record.race, record.runs.index(run_of(record, player)))


class State(Shape):
    """An analysis, or how far another node has got with it, or neither."""

    packed: str | None = None
    node: str | None = None
    stage: str = "queued"
    percent: int = 0

    @property
    def analysis(self) -> m.Analysis | None:
        if self.packed is None:
            return None
        return m.Analysis.model_validate_json(zlib.decompress(base64.b64decode(self.packed)))


class Cache:
    """It knows nothing of sealed deals: read the run's record first."""

    def __init__(self, store: Store, most: int = MOST_KEPT) -> None:
        self._store = store
        self._most = most

    async def read(self, run: RunId) -> State:
        return await self._call("read_state", run)

    async def claim(self, run: RunId, for_s: int) -> State:
        """If the state has neither an analysis nor another node, the work is this node's."""
        return await self._call("claim", run, for_s=for_s)

    async def set_progress(self, run: RunId, stage: str, percent: int) -> None:
        await self._call("set_progress", run, stage=stage, percent=percent)

    async def release(self, run: RunId) -> None:
        await self._call("release", run)

    async def keep(self, run: RunId, analysis: m.Analysis) -> None:
        packed = base64.b64encode(zlib.compress(analysis.model_dump_json().encode())).decode()
        await self._call("keep", run, packed=packed, for_s=_KEEP_S, most=self._most)

    async def _call(self, script: str, run: RunId, **args: object) -> State:
        name = f"{METHOD}:{run.race}:{run.number}"
        return await self._store.fetch(State, f"analysis.cache.{script}", name=name, **args)
