"""The analysis of a run: asking for it, its progress, its result, and playing on from it."""

from typing import Annotated, Literal

from pydantic import Field

from .fields import GameId, Id, Message, Model, RaceId, Score, optional
from .results import Player

RunOwner = Annotated[Id, Field(description="The id of the player whose run it is.")]
Before = Annotated[int, Field(description="The position: after this many of the run's moves.")]
Sentence = Annotated[str, Field(description="The same in plain words. It holds no player's name.")]


class GetAnalysis(Message):
    """Ask where a finished run went wrong. Answer: `analysis`. Needs no `hello`.

    The answer comes at once or when it is ready, and `analysis_progress` may come before it.
    """

    type: Literal["get_analysis"] = "get_analysis"
    race: RaceId
    player: RunOwner


class PracticeFrom(Message):
    """Practise from any position of a finished run. Answer: `race_start`.

    A `board` at that position follows. The moves that led there are the first of your own run, so
    the board's `seq` counts them, and `undo` goes back through them.
    """

    type: Literal["practice_from"] = "practice_from"
    race: RaceId
    player: RunOwner
    seq: int = Field(description="How many of the run's moves are already made.", ge=0, le=5000)
    line_moves: int | None = optional(
        "To go on along the run's `analysis`: how many moves of its `line` are made too. `seq` "
        "must then be its `winnable_until`.",
        ge=0,
        le=5000,
    )


class Step(Model):
    """What a person does in one go: a move, a slide, or several draws in a row."""

    moves: list[str] = Field(description="Its moves, in order.")
    source: str = Field(description="Where an arrow starts: a pile, or `stock`.")
    target: str | None = Field(description="The pile where it ends; null for Spider's draw.")
    cards: int = Field(description="How many cards leave the top of `source`; 0 for the stock.")
    text: str = Field(description="The step as an instruction, such as `Slide to 7♦`.")


class TurningPoint(Model):
    """The move after which no win was found."""

    seq: Before
    played: Step = Field(description="What the player did there.")
    better: Step = Field(description="The first step of the winning line.")
    verdict: str = Field(
        description="Of the position after the move: `lost` if an exhaustive search proved that, "
        "or else `unknown`; an open set."
    )
    sight: str = Field(
        description="`seen` if the cards seen so far favoured the better move, `hindsight` if "
        "they didn't; an open set."
    )
    text: Sentence


class Moment(Model):
    """A choice at which another move scores clearly more, judged only by the cards seen so far."""

    seq: Before
    played: Step = Field(description="What the player did there.")
    better: Step = Field(description="What to do instead, or the start of it.")
    gain: float = Field(description="The score that it gains, on average over the unseen cards.")
    text: Sentence


class Parting(Model):
    """The position from which two runs went different ways."""

    seq: Before
    opponent_seq: int = Field(description="The same position in the opponent's run.")
    played: Step | None = Field(description="What the player did; null if their run ended there.")
    opponent_played: Step | None = Field(description="The same for the opponent.")
    worth: float = Field(
        description="The score that the player's choice gains over the opponent's, on average over "
        "the unseen cards. Negative if it loses, and 0 if no difference is clear."
    )
    text: Sentence


class Pause(Model):
    """A long wait before a move."""

    seq: Before
    ms: int = Field(description="How long it lasted.")


class TimeUse(Model):
    """Where a run's time went. The three parts add up to `total_ms`."""

    total_ms: int = Field(description="The time of the last move.")
    first_move_ms: int = Field(description="Before the first move.")
    drawing_ms: int = Field(description="Before later draws and redeals.")
    playing_ms: int = Field(description="Before all other moves.")
    pauses: list[Pause] = Field(description="Up to three, longest first.")
    text: Sentence


class Comparison(Model):
    """A run beside the best placed of the others in its race."""

    player: Player = Field(description="The opponent.")
    score: Score
    parting: Parting | None = Field(description="Null if the two runs never parted.")
    time: TimeUse = Field(description="The opponent's time.")
    text: str = Field(description="In plain words, who was quicker to a score that both reached.")


class DailyField(Model):
    """A run among all the results of a closed daily."""

    date: str = Field(description="The daily's UTC day.")
    counts: list[int] = Field(description="How many results had each score, from a score of 0.")
    rank: int | None = Field(description="The run's rank; null if it is not on the board.")
    total: int = Field(description="Results on that board.")


class Analysis(Message):
    """Where a run's win went, what the player could have seen, and how an opponent differed."""

    type: Literal["analysis"] = "analysis"
    race: RaceId
    player: RunOwner
    game: GameId
    score: Score
    seq: int = Field(description="How many moves the run has.")
    winnable_until: int | None = Field(
        description="After this many of the run's moves, `line` still wins. It equals `seq` if the "
        "run won or still could have, and is null if no win was found."
    )
    line: list[str] | None = Field(description="The moves that win from there; null with it.")
    steps: list[Step] = Field(description="`line`, as a person would play it.")
    summary: str = Field(description="The finding, in a sentence or two.")
    turning_point: TurningPoint | None = Field(
        description="Null if no win was found, or if the last position is won or winnable."
    )
    moments: list[Moment] = Field(description="Up to three, in the order of play.")
    time: TimeUse = Field(description="Where the run's time went.")
    opponent: Comparison | None = Field(description="Null if the race had one run.")
    field: DailyField | None = optional("For a run of a closed daily.")


class AnalysisProgress(Message):
    """How far the analysis that you asked for has got."""

    type: Literal["analysis_progress"] = "analysis_progress"
    race: RaceId
    player: RunOwner
    stage: str = Field(
        description="`queued`, `turning_point`, `moments` or `opponent`; an open set."
    )
    percent: int = Field(description="Of the whole analysis. It never falls.", ge=0, le=100)
    ahead: int | None = optional("While `queued`: how many analyses come first.")


AnalysisRequest = GetAnalysis | PracticeFrom
AnalysisAnswer = Analysis | AnalysisProgress
