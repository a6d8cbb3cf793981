"""A run among all the results of its daily. It isn't cached, since the operator can strike one."""

from itertools import pairwise

from samedeal_protocol import messages as m
from samedeal_protocol.games import get_game
from samedeal_protocol.modes import Flag, has_flag
from samedeal_server.leaderboards import points
from samedeal_server.storage.store import Store


async def read_field(store: Store, record: m.Record, player: m.Player) -> m.DailyField | None:
    """None unless the deal is a daily's that has results. A later try at it has no rank."""
    if record.date is None:
        return None
    scores = range(get_game(record.game).cards + 1)
    found = await store.call(
        "analysis.field.read_counts",
        game=record.game,
        bots=player.bot,
        date=record.date,
        ceilings=[str(points.pack(score, 0)) for score in scores],
        player=player.id if has_flag(record.mode, Flag.DAILY) else None,
    )
    counts = [more - fewer for fewer, more in pairwise([0, *found["at_most"]])]
    if not any(counts):
        return None
    return m.DailyField(date=record.date, counts=counts, rank=found.get("rank"), total=sum(counts))
