"""How much a rated race counts: a win that was given away, or is one of many, counts for less."""

from collections.abc import Iterable
from typing import NamedTuple

from samedeal_protocol.games import Game
from samedeal_protocol.messages import Outcome, RunRecord
from samedeal_server.days import DAY_MS

from .strength import Strength, after_race

#: Until they have had this many contested races, a player is new. So is every provisional one.
CONTESTED_RACES = 10

# A run with this share of the cards was played. The easy house player averages twice as many.
_LEAST_SHARE = 0.2
# So was a run on a bad deal that went on for this long, with this many moves.
_LEAST_MS, _LEAST_MOVES = 60_000, 30

_WALKOVER_WEIGHT = 0.01
# By how many rated races the two have had together in the last day. Any more count for nothing.
_REPEAT_WEIGHTS = 1, 1, 0.5, 0.25, 0.1


class Entrant(NamedTuple):
    strength: Strength
    #: How many contested races they had had before.
    contested: int
    place: int
    #: See `was_played`. A race is contested if both runs were.
    played: bool


class Rated(NamedTuple):
    strength: Strength
    #: Why it moved less than it would have, as `rating_reduced` gives it.
    reduced: str | None


def was_played(game: Game, run: RunRecord) -> bool:
    """Whether the player made a real try, and didn't just let the other win."""
    if run.outcome == Outcome.STUCK or run.score >= _LEAST_SHARE * game.cards:
        return True
    return len(run.moves) >= _LEAST_MOVES and run.times_ms[-1] >= _LEAST_MS


def meetings_in_a_day(met_at: Iterable[int], now: int) -> int:
    return sum(at > now - DAY_MS for at in met_at)


def rate(first: Entrant, second: Entrant, meetings: int) -> tuple[Rated, Rated]:
    """The two strengths after their race, given their `meetings_in_a_day` before it."""
    full = after_race([first.strength, second.strength], [first.place, second.place])
    return _weigh(first, second, full[0], meetings), _weigh(second, first, full[1], meetings)


def _weigh(own: Entrant, other: Entrant, full: Strength, meetings: int) -> Rated:
    gains = full.mu > own.strength.mu
    if not gains and not own.played:
        return Rated(full, None)
    # Losses fade with the gains, or two friends would both sink by playing each other.
    weight = _REPEAT_WEIGHTS[meetings] if meetings < len(_REPEAT_WEIGHTS) else 0
    if gains and not other.played and other.contested < CONTESTED_RACES:
        return Rated(own.strength.towards(full, weight * _WALKOVER_WEIGHT), "walkover")
    if weight < 1:
        return Rated(own.strength.towards(full, weight), "repeat")
    return Rated(full, None)
