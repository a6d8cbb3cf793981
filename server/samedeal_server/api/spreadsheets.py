"""A board or a history as CSV. It is read a page at a time, so that moves go on in between."""

from collections.abc import Awaitable, Callable

from samedeal_protocol import messages as m
from samedeal_protocol.messages.spreadsheets import MOST_ROWS
from samedeal_protocol.spreadsheet import csv_text
from samedeal_protocol.tables import of_history, of_leaderboard
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.leaderboards.boards import Leaderboards
from samedeal_server.players.finding import id_of
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.storage.store import Store

_PAGE = 100


class Spreadsheets(Feature):
    """A new result moves the rest down between two pages, so rows are kept by their ids."""

    def __init__(self, store: Store, boards: Leaderboards) -> None:
        self._store = store
        self._boards = boards

    @handles(m.GetLeaderboardCsv, access=Access.VISITORS, costly=True)
    async def get_leaderboard(self, connection: Connection, ask: m.GetLeaderboardCsv) -> m.Csv:
        request = m.GetLeaderboard(
            game=ask.game, board=ask.board, date=ask.date, bots=ask.bots, limit=_PAGE
        )
        entries: dict[str, m.Entry] = {}

        async def read_page(offset: int) -> int:
            nonlocal request
            request = request.model_copy(update={"offset": offset})
            page = await self._boards.get_leaderboard(connection, request)
            # Midnight may come before the next page.
            request = request.model_copy(update={"date": page.date})
            entries.update((entry.player.id, entry) for entry in page.entries)
            return page.total

        next_offset = await _read_pages(read_page, ask.offset or 0)
        table = of_leaderboard(ask.board, list(entries.values()))
        return m.Csv(ref=ask.ref, text=csv_text(*table), next_offset=next_offset)

    @handles(m.GetHistoryCsv, access=Access.VISITORS, costly=True)
    async def get_history(self, connection: Connection, ask: m.GetHistoryCsv) -> m.Csv:
        player = await id_of(self._store, ask.player)
        races: dict[str, m.PastRace] = {}

        async def read_page(offset: int) -> int:
            profile = await read_profile(self._store, player, offset, _PAGE)
            races.update((past.race, past) for past in profile.races)
            return profile.total

        next_offset = await _read_pages(read_page, ask.offset or 0)
        table = of_history(list(races.values()))
        return m.Csv(ref=ask.ref, text=csv_text(*table), next_offset=next_offset)


async def _read_pages(read_page: Callable[[int], Awaitable[int]], first: int) -> int | None:
    """`read_page(offset)` returns the total of rows. This returns the offset of any left over."""
    for offset in range(first, first + MOST_ROWS, _PAGE):
        if await read_page(offset) <= offset + _PAGE:
            return None
    return first + MOST_ROWS
