"""The house levels' ratings. They are fixed, so the bots' scale doesn't drift with who plays."""

from .stakes import Rated
from .strength import PROVISIONAL_RACES, Strength, after_race

#: About where players of these strengths end up among each other.
RATINGS = {"easy": 1000, "medium": 1500, "hard": 2000}
#: A bot that always beats the house would otherwise rise for as long as it kept playing.
CEILING = 2400
_SIGMA = 1.0


def strength(level: str) -> Strength:
    return Strength(Strength.mu_of(RATINGS[level]), _SIGMA, PROVISIONAL_RACES)


def nearest_level(rating: float) -> str:
    return min(RATINGS, key=lambda level: abs(RATINGS[level] - rating))


def rate(own: Strength, place: int, level: str, house_place: int) -> Rated:
    """Every race counts in full up to the ceiling, since the house gives none away."""
    new, _ = after_race([own, strength(level)], [place, house_place])
    highest = max(own.mu, Strength.mu_of(CEILING))
    if new.mu > highest:
        return Rated(Strength(highest, new.sigma, new.races), "house")
    return Rated(new, None)
