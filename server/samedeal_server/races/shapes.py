"""A race as it goes into the store, and as it comes back."""

from bisect import bisect_right
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field, InstanceOf, Json, PlainSerializer

from samedeal_protocol.games import MoveError, Run
from samedeal_protocol.messages import DailyResult, Player, RunRecord, Standing
from samedeal_protocol.modes import Flag
from samedeal_server.storage.shapes import Items, Shape

# Text, not `Flag`, since a later release may have stored flags that this one doesn't have.
Flags = Annotated[
    frozenset[str],
    BeforeValidator(lambda flags: flags.split() if isinstance(flags, str) else flags),
    PlainSerializer(lambda flags: " ".join(sorted(flags))),
]


class Step(NamedTuple):
    at_ms: int
    score: int
    outcome: str | None = None


class Ghost(Shape):
    """What may be shown of a ghost during its race: each rise of its score, and then its end."""

    player: Player
    steps: list[Step]

    def steps_by(self, clock_ms: int) -> int:
        """How many steps it has taken: at least the first, which is its opening score."""
        return bisect_right(self.steps, clock_ms, key=lambda step: step.at_ms)


class Plan(Shape):
    """A race as it is about to be seated."""

    game: str
    mode: str
    flags: Flags
    seed: str = Field(repr=False)
    solution: str | None = Field(repr=False)
    chosen_seed: bool
    opening_score: int
    limit_ms: int
    #: When runs are ended, and as what: at the time limit, or sooner by a ghost's clear.
    cutoff_ms: int
    cutoff_outcome: str = "timeout"
    open_table: bool = False
    date: str | None = None
    event: str | None = None
    round: int | None = None
    #: For a practice from a position: how many moves its log starts with.
    head_start: int | None = None
    #: A `Ghost` and its `RunRecord`, as JSON.
    ghost: str | None = None
    ghost_run: str | None = None


class Seated(Shape):
    player: Player
    rating: str | None = None


class RunState(Shape):
    seq: int
    score: int
    time_ms: int
    #: Its own clock now, and the time that had been credited to it at its last move.
    clock_ms: int = 0
    lag: int = 0
    #: Whether the player has been sent their board.
    dealt: bool = False
    outcome: str | None = None
    conn: str | None = None
    #: Only where the script says that it comes.
    log: str | None = None
    #: The player's rating now, and their contested races. They are read only for settling.
    rating: str | None = None
    contested: int = 0

    def moves(self, after: int = 0) -> list[str]:
        """Those in `log`, which has all but the first `after`. `MoveError` if it hasn't."""
        words = self._log()
        if len(words) != 2 * (self.seq - after):
            raise MoveError(f"The log doesn't have {self.seq} moves.")
        return words[0::2]

    def times_ms(self) -> list[int]:
        try:
            return list(map(int, self._log()[1::2]))
        except ValueError:
            raise MoveError("The log has a time that is no number.") from None

    def _log(self) -> list[str]:
        assert self.log is not None
        return self.log.replace("@", " ").split()


class Result(Shape):
    rated: bool
    standings: list[Standing]
    #: How many moves each player's run stored.
    seqs: dict[str, int]
    unrated_because: str | None = None


class RaceState(Shape):
    race: str
    now: int
    game: str
    mode: str
    flags: Flags
    seed: str = Field(repr=False)
    chosen_seed: bool = False
    opening_score: int = 1
    starts_at: int
    limit_ms: int
    seats: Json[list[Seated]]
    #: Empty once the race is settled.
    runs: dict[str, RunState]
    #: Whether the node that asked is notified of the race's changes.
    subscribed: bool = False
    #: Why the deal is secret although the race may be over, if it is.
    why_sealed: str | None = None
    #: When moves stop being accepted; 0 once the race is settled.
    cutoff_ms: int = 0
    #: Where outages pause the clock: their total when the race started, and how much since.
    down: int | None = None
    paused_ms: int = 0
    #: These two are read only for a player. An outage can put the first off.
    first_move_by: int | None = None
    reconnect_ms: int | None = None
    idle_ms: int | None = None
    open_table: bool = False
    date: str | None = None
    event: str | None = None
    round: int | None = None
    head_start: int | None = None
    ghost: Json[Ghost] | None = None
    ended_at: int | None = None
    #: Whether it spanned a long outage.
    spoiled: bool = False
    #: Whether it was called off for damage. It then has a result, but no record.
    voided: bool = False
    #: These three are read only for settling. `met_at` is when the players' last races ended.
    met_at: Items[int] = Field(default_factory=list)
    solution: str | None = Field(None, repr=False)
    ghost_run: Json[RunRecord] | None = Field(None, repr=False)
    result: Json[Result] | None = None
    daily: DailyResult | None = None
    ended_by_host: list[str] | None = None
    #: Not stored: a seat that has read the race may add its run.
    own_run: InstanceOf[Run] | None = None

    @property
    def ends_at(self) -> int:
        return self.starts_at + self.limit_ms + self.paused_ms

    @property
    def ghost_clock_ms(self) -> int:
        """A ghost keeps to the clock of the one run that races it."""
        (run,) = self.runs.values()
        return run.clock_ms

    @property
    def next_change_ms(self) -> int | None:
        """How long until the clock alone changes what is seen: the start, or a ghost's step."""
        if self.ended_at is not None:
            return None
        if not self.has_started:
            return self.starts_at - self.now
        if self.ghost and (taken := self.ghost.steps_by(self.ghost_clock_ms)) < len(
            self.ghost.steps
        ):
            return self.ghost.steps[taken].at_ms - self.ghost_clock_ms
        return None

    @property
    def is_unplayed(self) -> bool:
        """Whether it is kept only if it is played, and has had no move."""
        moved = any(run.seq > (self.head_start or 0) for run in self.runs.values())
        return Flag.KEPT_IF_PLAYED in self.flags and not moved

    @property
    def has_started(self) -> bool:
        return self.now >= self.starts_at


class PlayersRaces(Shape):
    """The section `races` of a player's state."""

    unsettled: Items[str]
    latest: str | None = None
    latest_ended_lately: bool = False
