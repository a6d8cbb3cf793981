"""What a settled run adds to its player's statistics, and the figures that they come to. No I/O.

The stored sums only grow. A struck result is taken out as they are read, so a strike and its
undoing have nothing to keep in step.
"""

from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.games import Game
from samedeal_protocol.modes import Flag, has_flag
from samedeal_server.leaderboards import points
from samedeal_server.races.shapes import RaceState, Result
from samedeal_server.storage.shapes import Items, Shape


def counted(state: RaceState, result: Result, own: m.Standing) -> dict[str, Any]:
    """The statistics' `Contribution` to a settlement."""
    if not has_flag(state.mode, Flag.COUNTED) or state.chosen_seed:
        return {}
    places = {
        other.player.id: other.place for other in result.standings if other.player != own.player
    }
    fields = {"place", "score", "time_ms", "outcome", "rating", "rating_change"}
    return {"counted": own.model_dump(include=fields) | {"others": places}}


class StoredTotals(Shape):
    runs: int
    clears: int
    score_sum: int
    against_players: m.WinsAndLosses
    against_house: m.WinsAndLosses
    #: The best of each kind of run that still stands, as points.
    best: Items[float]
    #: The time of the best rated clear that still stands.
    clear_ms: int | None = None
    struck_clears: int
    struck_dailies: Items[float]

    def shown(self, game: Game) -> m.Totals:
        struck = [game.cards] * self.struck_clears
        struck += [points.unpack(each)[0] for each in self.struck_dailies]
        runs = self.runs - len(struck)
        best = [*self.best, points.pack(game.cards, self.clear_ms)] if self.clear_ms else self.best
        score, time_ms = points.unpack(max(best)) if best else (None, None)
        return m.Totals(
            game=game.id,
            runs=runs,
            clears=self.clears - struck.count(game.cards),
            mean_score=round((self.score_sum - sum(struck)) / runs, 2) if runs else None,
            best_score=score,
            fastest_clear_ms=time_ms if score == game.cards else None,
            against_players=self.against_players,
            against_house=self.against_house,
        )


class StoredTrend(Shape):
    ratings: Items[tuple[int, int, int]]
    #: Each is a date, its points, and whether it is struck.
    dailies: Items[tuple[str, float, bool]]

    def shown(self, game: str) -> m.Trend:
        ratings = [m.RatingPoint(races=n, at=at, rating=rating) for n, at, rating in self.ratings]
        dailies = []
        for date, earned, struck in sorted(self.dailies):
            score, time_ms = points.unpack(earned)
            dailies.append(
                m.DailyAttempt(date=date, score=score, time_ms=time_ms, struck=struck or None)
            )
        return m.Trend(game=game, ratings=ratings, dailies=dailies)
