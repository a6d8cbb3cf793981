"""Reading a page of a leaderboard."""

from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.games import Game
from samedeal_server.connection import Connection
from samedeal_server.days import DAY_MS, date_of
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.ratings.strength import Strength
from samedeal_server.refusals import Refusal, known_game
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

from . import points
from .following import follower

_PAGE = 20
BOARDS = ("established", "rating", "daily", "season", "fastest")
# A day's board is kept for 732 days from its last result, which may come on the next day.
_BOARD_DAYS = 733


async def board_dates(store: Store) -> list[str]:
    """The days that may have boards, up to tomorrow, since midnight may come first."""
    today = await store.exact_now() // DAY_MS
    return [date_of(day) for day in range(today - _BOARD_DAYS, today + 2)]


class StoredEntry(Shape):
    player: m.Player
    rank: int
    points: float
    rating: str | None = None
    race: str | None = None
    needs: m.Needs | None = None

    def shown(self, game: Game, board: str) -> m.Entry:
        facts: dict[str, Any]
        if board in ("established", "rating"):
            strength = Strength.load(self.rating)
            facts = {"races": strength.races, "provisional": strength.provisional}
            facts["rating"] = int(self.points)
        elif board == "fastest":
            facts = {"score": game.cards, "time_ms": -int(self.points)}
        else:
            facts = dict(zip(("score", "time_ms"), points.unpack(self.points), strict=True))
        return m.Entry(
            rank=self.rank, player=self.player, race=self.race, needs=self.needs, **facts
        )


class Page(Shape):
    offset: int
    total: int
    entries: Items[StoredEntry]
    own: StoredEntry | None = None
    needs: m.Needs | None = None
    contenders: Items[StoredEntry] | None = None


class Leaderboards(Feature):
    def __init__(self, store: Store) -> None:
        self._store = store

    @handles(m.GetLeaderboard, access=Access.VISITORS)
    async def get_leaderboard(self, connection: Connection, ask: m.GetLeaderboard) -> m.Leaderboard:
        game, board = known_game(ask.game), ask.board
        if board not in BOARDS:
            raise Refusal(m.ErrorCode.BAD_MESSAGE, f"The boards are {', '.join(BOARDS)}.")
        name, date = board, None
        if board in ("daily", "season"):
            date = ask.date or date_of(await self._store.exact_now() // DAY_MS)
            name = f"daily:{date}"
            if board == "season":
                name, date = f"season:{date[:7]}", f"{date[:7]}-01"
        page = await self._store.fetch(
            Page,
            "leaderboards.boards.read_page",
            game=game.id,
            bots=bool(ask.bots),
            board=name,
            offset=ask.offset or 0,
            limit=ask.limit or _PAGE,
            around=ask.around,
            player=follower(connection)
            if ask.followed
            else connection.asker and connection.asker.id,
            followed=ask.followed,
        )
        return m.Leaderboard(
            ref=ask.ref,
            game=game.id,
            board=board,
            total=page.total,
            entries=[entry.shown(game, board) for entry in page.entries],
            offset=page.offset,
            bots=bool(ask.bots),
            date=date,
            followed=ask.followed or None,
            own=page.own.shown(game, board) if page.own else None,
            needs=page.needs,
            contenders=[entry.shown(game, board) for entry in page.contenders or ()] or None,
        )
