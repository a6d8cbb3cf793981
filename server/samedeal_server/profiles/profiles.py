"""A player's ratings, streaks, statistics and history."""

from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES
from samedeal_server.connection import Connection
from samedeal_server.daily.shapes import Streak
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.players.finding import id_of
from samedeal_server.races.shapes import RaceState, Result
from samedeal_server.ratings.strength import Strength
from samedeal_server.refusals import Refusal, known_game
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

from .statistics import StoredTotals, StoredTrend

_PAGE = 20


class _Stored(Shape):
    now: int
    player: m.Player
    created_at: int
    ratings: dict[str, str]
    streaks: dict[str, Streak]
    total: int
    races: Items[m.PastRace]
    needs: dict[str, m.Needs]
    totals: dict[str, StoredTotals]
    trend: StoredTrend | None = None
    head_to_head: m.WinsAndLosses | None = None
    followed: bool | None = None


def history_line(state: RaceState, result: Result, own: m.Standing) -> dict[str, Any]:
    """The profiles' `Contribution` to a settlement."""
    assert state.ended_at is not None
    past = m.PastRace(
        **own.model_dump(exclude={"player"}),
        race=state.race,
        game=state.game,
        mode=state.mode,
        ended_at=state.ended_at,
        date=state.date,
        players=len(result.standings),
        opponent=next((other.player for other in result.standings if other != own), None),
    )
    return {"history": past.model_dump_json()}


async def read_profile(
    store: Store,
    player: str,
    offset: int,
    limit: int,
    *,
    game: str | None = None,
    viewer: str | None = None,
) -> m.Profile:
    """With a `game` it has that game's trend, and with a `viewer` how the two players stand."""
    game = None if game is None else known_game(game).id
    stored = await store.fetch(
        _Stored,
        "profiles.profiles.read_profile",
        player=player,
        games=list(GAMES),
        offset=offset,
        limit=limit,
        game=game,
        viewer=viewer,
    )
    now, streaks = stored.now, stored.streaks
    return m.Profile(
        player=stored.player,
        created_at=stored.created_at,
        ratings=[Strength.load(stored.ratings.get(game)).shown(game) for game in GAMES],
        streaks=[
            m.Streak(game=game, current=streaks[game].current(now), best=streaks[game].best)
            for game in GAMES
        ],
        total=stored.total,
        races=stored.races,
        needs=stored.needs or None,
        totals=[stored.totals[id].shown(GAMES[id]) for id in GAMES if id in stored.totals],
        trend=stored.trend.shown(game) if stored.trend and game else None,
        head_to_head=stored.head_to_head,
        followed=stored.followed,
    )


class Profiles(Feature):
    def __init__(self, store: Store) -> None:
        self._store = store

    @handles(m.GetProfile, access=Access.VISITORS)
    async def get_profile(self, connection: Connection, ask: m.GetProfile) -> m.Profile:
        asker = connection.asker
        player = asker.id if ask.player is None and asker else ask.player
        if player is None:
            message = "Name a `player`, or send `hello` for your own."
            raise Refusal(m.ErrorCode.HELLO_REQUIRED, message)
        profile = await read_profile(
            self._store,
            await id_of(self._store, player),
            ask.offset or 0,
            ask.limit or _PAGE,
            game=ask.game,
            viewer=asker.id if asker else None,
        )
        return profile.model_copy(update={"ref": ask.ref})
