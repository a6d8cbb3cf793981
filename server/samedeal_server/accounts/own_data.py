"""A player's data is theirs: downloading it, and deleting it."""

from collections.abc import Sequence

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.leaderboards.boards import board_dates
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.races.records import archived_races_of, read_record
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .guard import Guard
from .shapes import own_token

# A page ends at whichever of these comes first.
_RACES_A_PAGE, _MOVES_A_PAGE = 25, 20_000
# A cursor is one of these and an offset: the history comes first, then the archive's older races.
_HISTORY, _ARCHIVE = "h", "a"
_NO_REPLAY = (m.ErrorCode.NOT_FOUND, m.ErrorCode.NOT_REVEALED)


class OwnData(Feature):
    def __init__(self, store: Store, guard: Guard) -> None:
        self._store = store
        self._guard = guard

    @handles(m.ExportData, access=Access.ANYONE, costly=True)
    async def export_data(self, connection: Connection, ask: m.ExportData) -> m.ExportedData:
        player = (await self._guard.owner(connection)).player.id
        if ask.cursor is None:
            page = await self._all_but_races(connection, player)
        elif ask.cursor[0] == _HISTORY:
            page = await self._from_history(player, int(ask.cursor[1:]))
        elif ask.cursor[0] == _ARCHIVE:
            page = await self._from_archive(player, int(ask.cursor[1:]))
        else:
            raise Refusal(m.ErrorCode.BAD_MESSAGE, "`cursor` must be an earlier page's `next`.")
        return page.model_copy(update={"ref": ask.ref})

    @handles(m.DeleteAccount, access=Access.ANYONE, costly=True)
    async def delete_account(self, connection: Connection, ask: m.DeleteAccount) -> m.Message:
        verified = None
        if (await self._guard.owner(connection)).player.handle:
            async with self._guard.confirming(connection, ask.password or "") as owner:
                verified = owner.password
        await self._store.call(
            "accounts.deleting.delete_own",
            token=own_token(connection),
            verified=verified,
            dates=await board_dates(self._store),
        )
        return m.AccountDeleted(ref=ask.ref)

    async def _all_but_races(self, connection: Connection, player: str) -> m.ExportedData:
        profile = await read_profile(self._store, player, 0, 1)
        data = profile.model_dump(exclude={"type", "races"})
        data |= await self._store.call("accounts.accounts.read_export", token=own_token(connection))
        return m.ExportedData(data=data, races=[], replays=[], next=f"{_HISTORY}0")

    async def _from_history(self, player: str, offset: int) -> m.ExportedData:
        profile = await read_profile(self._store, player, offset, _RACES_A_PAGE)
        replays, done = await self._replays([past.race for past in profile.races])
        if done and offset + done < profile.total:
            after = f"{_HISTORY}{offset + done}"
        else:
            after = f"{_ARCHIVE}{await self._first_beyond_history(player, profile.total)}"
        return m.ExportedData(races=profile.races[:done], replays=replays, next=after)

    async def _first_beyond_history(self, player: str, total: int) -> int:
        """Where the races that are too old for the history begin, among the archived ones."""
        listed = {past.race for past in (await read_profile(self._store, player, 0, total)).races}
        archived = await archived_races_of(self._store, player)
        return next((at for at, race in enumerate(archived) if race not in listed), len(archived))

    async def _from_archive(self, player: str, offset: int) -> m.ExportedData:
        left = (await archived_races_of(self._store, player))[offset:]
        replays, done = await self._replays(left[:_RACES_A_PAGE])
        after = f"{_ARCHIVE}{offset + done}" if done < len(left) else None
        return m.ExportedData(races=[], replays=replays, next=after)

    async def _replays(self, races: Sequence[str]) -> tuple[list[m.Record], int]:
        """The records that fill one page, and how many of the races that has taken."""
        records: list[m.Record] = []
        moves = 0
        for done, race in enumerate(races):
            if moves > _MOVES_A_PAGE:
                return records, done
            try:
                records.append(await read_record(self._store, race))
            except Refusal as refusal:
                if refusal.code not in _NO_REPLAY:
                    raise
            else:
                moves += sum(len(run.moves) for run in records[-1].runs)
        return records, len(races)
