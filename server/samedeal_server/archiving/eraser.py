"""Erasing deleted players from the races that they played, in Redis and in the archive."""

import asyncio
from contextlib import suppress
from operator import methodcaller

import structlog

from samedeal_server.errors import StoreUnavailable
from samedeal_server.feature import Feature, Task
from samedeal_server.storage.archive.erasing import without_player
from samedeal_server.storage.archive.shapes import ArchiveError, Mark
from samedeal_server.storage.store import Store

_LOOK_AGAIN_S = 1.0
_PATIENCE_S = 30

log = structlog.get_logger()


class Eraser(Feature):
    """A player who isn't wholly erased stays in the store's list, and is taken again later."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def tasks(self) -> list[Task]:
        return [self._follow_deletions()]

    async def _follow_deletions(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_AGAIN_S)
            try:
                with suppress(StoreUnavailable):
                    if players := (await self._store.call("archiving.erasures.take"))["players"]:
                        await self._erase(players)
            except Exception:
                log.exception("erasure_failed")

    async def _erase(self, players: list[str]) -> None:
        # The archive is first, since from then on it erases them from whatever it is given.
        is_archive_done = await self._erase_in_archive(players)
        still_racing = await self._erase_in_redis(players)
        if is_archive_done:
            done = [player for player in players if player not in still_racing]
            await self._store.call("archiving.erasures.finish", players=done)

    async def _erase_in_archive(self, players: list[str]) -> bool:
        mark = await self._store.fetch(Mark, "storage.archive.read_mark")
        try:
            for player in players if mark.name else ():
                erase = methodcaller("erase", player)
                while await self._store.archive.run(mark, erase, _PATIENCE_S):
                    pass
        except ArchiveError:
            return False
        return True

    async def _erase_in_redis(self, players: list[str]) -> set[str]:
        """Returns those who have a run or a ghost in a race that isn't settled yet."""
        store, unsettled, rewritten = self._store, set(), False
        process = store.link.redis_process
        async for step in store.scan("archiving.erasures.read_races", players=players):
            for found in step["found"]:
                race, player = found["race"], found["player"]
                fields = await store.call("archiving.erasures.read_race", race=race)
                if "result" in fields:
                    erased = await asyncio.to_thread(without_player, fields, player)
                    await store.call(
                        "archiving.erasures.rewrite", race=race, was=fields["result"], fields=erased
                    )
                    rewritten = True
                else:
                    unsettled.add(player)
        # Meanwhile someone may have begun to race a ghost from a record that was still whole.
        # And a scan can miss keys if Redis restarts during it.
        if rewritten or store.link.redis_process != process:
            return await self._erase_in_redis(players)
        return unsettled
