"""Ratings: openskill's estimate of strength, shown on a scale around 1500."""

from collections.abc import Sequence
from dataclasses import dataclass

from openskill.models import PlackettLuce

from samedeal_protocol.messages import Rating

PROVISIONAL_RACES = 10
# This makes a newcomer 1500 ± 333, near Glicko's 1500 ± 350.
_POINTS_PER_MU = 40

_model = PlackettLuce()


@dataclass(frozen=True, slots=True)
class Strength:
    mu: float = _model.mu
    sigma: float = _model.sigma
    races: int = 0

    @classmethod
    def load(cls, stored: str | None) -> "Strength":
        if stored is None:
            return cls()
        mu, sigma, races = stored.split()
        return cls(float(mu), float(sigma), int(races))

    @staticmethod
    def mu_of(rating: int) -> float:
        return _model.mu + (rating - 1500) / _POINTS_PER_MU

    def stored(self) -> str:
        """The text is also the rating's version, since the count of races only rises."""
        return f"{self.mu!r} {self.sigma!r} {self.races}"

    @property
    def rating(self) -> int:
        return round(1500 + (self.mu - _model.mu) * _POINTS_PER_MU)

    @property
    def provisional(self) -> bool:
        return self.races < PROVISIONAL_RACES

    def towards(self, after: "Strength", weight: float) -> "Strength":
        """The strength after a race that counts only for this share of a whole one."""
        mu = self.mu + weight * (after.mu - self.mu)
        return Strength(mu, self.sigma + weight * (after.sigma - self.sigma), after.races)

    def shown(self, game: str) -> Rating:
        return Rating(game=game, rating=self.rating, races=self.races, provisional=self.provisional)


def after_race(strengths: Sequence[Strength], places: Sequence[int]) -> list[Strength]:
    teams = [[_model.rating(strength.mu, strength.sigma)] for strength in strengths]
    return [
        Strength(new.mu, new.sigma, old.races + 1)
        for old, (new,) in zip(strengths, _model.rate(teams, ranks=list(places)), strict=True)
    ]
