"""What the daily's scripts return."""

from pydantic import Field

from samedeal_server.leaderboards.boards import Page
from samedeal_server.storage.shapes import Shape


class DailyDeal(Shape):
    #: Why it may not be played as a past daily, if it may not.
    why_sealed: str | None = None
    seed: str | None = Field(None, repr=False)
    solution: str = Field("", repr=False)


class Streak(Shape):
    #: When it lapses without another attempt.
    ends_at: int = 0
    length: int = 0
    best: int = 0

    def current(self, now: int) -> int:
        return self.length if now < self.ends_at else 0


class DailyStanding(Page):
    attempt: str | None = None
    struck: bool = False
    streak: Streak = Streak()
