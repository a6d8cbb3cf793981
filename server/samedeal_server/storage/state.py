"""What goes into the scripts and what comes back. Redis keeps text, so these models convert."""

from bisect import bisect_right
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Json

from samedeal_protocol.messages import PastRace, Player, RunRecord, Standing

T = TypeVar("T")
# Lua has one kind of table, and writes an empty one as {}.
Items = Annotated[list[T], BeforeValidator(lambda value: value or [])]


class State(BaseModel):
    # Seeds and tokens pass through here, and an error's text goes to the log.
    model_config = ConfigDict(hide_input_in_errors=True)


class Step(NamedTuple):
    at_ms: int
    score: int
    outcome: str | None = None


class Ghost(State):
    """What may be shown of a ghost during its race: each rise of its score, and then its end."""

    player: Player
    steps: list[Step]

    def steps_by(self, elapsed_ms: int) -> int:
        """How many steps it has taken: at least the first, which is its opening score."""
        return bisect_right(self.steps, max(elapsed_ms, 0), key=lambda step: step.at_ms)


class Plan(State):
    """A race as it is about to be seated."""

    game: str
    mode: str
    seed: str = Field(repr=False)
    solution: str | None = Field(repr=False)
    limit_ms: int
    cutoff_ms: int
    cutoff_outcome: str = "timeout"
    chosen_seed: bool = False
    public: bool = False
    open_table: bool = False
    room: str | None = None
    date: str | None = None
    day: int | None = None
    ghost: str | None = None
    ghost_run: str | None = None


class Beat(State):
    now: int
    down: int
    lapsed: bool
    races: int


class Swept(State):
    unsettled: Items[str]
    more: bool


class Greeted(State):
    player: Player
    since: int


class RoomState(State):
    code: str
    game: str
    seats: int
    time_limit_s: int
    players: list[Player]
    seed: str | None = Field(None, repr=False)
    open_table: bool = False
    starting: bool = False
    live: str | None = None
    latest: str | None = None


class RematchState(State):
    race: str
    game: str
    offers: Items[str]
    agreed: bool


class PlayerState(State):
    now: int
    unsettled: Items[str]
    conn: str | None = None
    since: int = 0
    banned: bool = False
    race: str | None = None
    latest: str | None = None
    latest_is_recent: bool = False
    queue: str | None = None
    room: RoomState | None = None
    rematch: RematchState | None = None

    @property
    def queued_for(self) -> str | None:
        return self.queue and self.queue.partition(":")[0]


class QueueEntry(State):
    now: int
    rating: str | None = None
    no_shows: int = 0
    no_show_at: int = 0


class Ticket(State):
    text: str
    player: str
    since: int
    rating: float


class Neighbours(State):
    now: int
    own: Ticket | None = None
    others: Items[Ticket] = []


class DailyDeal(State):
    open: bool
    secret: str = Field(repr=False)
    seed: str | None = Field(None, repr=False)
    solution: str = Field("", repr=False)


class Seated(State):
    player: Player
    rating: str | None = None


class RunState(State):
    seq: int
    score: int
    time_ms: int
    dealt: bool = False
    outcome: str | None = None
    conn: str | None = None
    log: str | None = None
    rating: str | None = None

    def moves(self) -> list[str]:
        return self._log()[0::2]

    def times_ms(self) -> list[int]:
        return list(map(int, self._log()[1::2]))

    def _log(self) -> list[str]:
        assert self.log is not None
        return self.log.replace("@", " ").split()


class Result(State):
    rated: bool
    standings: list[Standing]
    # How many moves each player's run stored.
    seqs: dict[str, int]


class RaceState(State):
    race: str
    now: int
    game: str
    mode: str
    seed: str = Field(repr=False)
    starts_at: int
    limit_ms: int
    seats: Json[list[Seated]]
    # Empty once the race is settled.
    runs: dict[str, RunState]
    # Whether this is a daily that someone can still play.
    sealed: bool
    # When moves stop being accepted; 0 once the race is settled.
    cutoff_ms: int = 0
    # For a daily: the total of all outages when it started, and how much has come since.
    down: int | None = None
    given_back_ms: int = 0
    chosen_seed: bool = False
    open_table: bool = False
    room: str | None = None
    date: str | None = None
    ghost: Json[Ghost] | None = None
    ended_at: int | None = None
    # Whether it spanned a long outage.
    spoiled: bool = False
    # These two are read only for settling.
    solution: str | None = Field(None, repr=False)
    ghost_run: Json[RunRecord] | None = Field(None, repr=False)
    result: Json[Result] | None = None
    streak: int = 0
    daily_rank: int | None = None
    daily_total: int = 0

    @property
    def ends_at(self) -> int:
        return self.starts_at + self.limit_ms + self.given_back_ms


class LiveRaces(State):
    total: int
    races: Items[RaceState]


class RatingWrite(State):
    was: str | None
    now: str
    merit: int


class SettledRun(State):
    player: str
    history: str
    rating: RatingWrite | None
    clear_ms: int | None
    daily_merit: str | None


class Line(State):
    player: Player
    rank: int
    merit: float
    rating: str | None = None
    race: str | None = None


class StreakState(State):
    day: int = 0
    length: int = 0
    best: int = 0


class Page(State):
    offset: int
    total: int
    lines: Items[Line]
    own: Line | None = None
    attempt: str | None = None
    streak: StreakState = StreakState()


class ProfileState(State):
    now: int
    player: Player
    created_at: int
    ratings: dict[str, str]
    streaks: dict[str, StreakState]
    total: int
    races: Items[Json[PastRace]]


class SettledRace(State):
    race: str
    game: str
    mode: str
    ended_at: int
    result: Json[Result]
