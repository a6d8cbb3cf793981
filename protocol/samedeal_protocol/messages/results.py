"""Players and their results: the parts that messages and replay files are made of."""

from pydantic import Field

from .fields import Commitment, GameId, Mode, Model, RaceId, Score, optional

RECORD_VERSION = 1


class Player(Model):
    """A player, as anyone may see them."""

    id: str = Field(description="Public and permanent.")
    name: str = Field(description="The player's own text: never treat it as markup.")
    bot: bool = Field(description="Whether the player declared itself a program.")
    ghost: str | None = optional(
        "Present when nobody is playing live: `house` for a house opponent, `run` for a recording."
    )
    handle: str | None = optional("Only an account has one, and no two look alike.")


class Result(Model):
    """How a run ended."""

    place: int = Field(description="From 1, by score and then time. Equal runs share a place.")
    score: Score
    time_ms: int = Field(description="When the run first reached its score, on its own clock.")
    outcome: str = Field(
        description="`cleared`, `stuck`, `stopped`, `timeout`, `absent`, `beaten`, "
        "`move_limit` or `voided`; an open set."
    )
    lag_ms: int | None = optional("The time credited for waiting on the network, if any.")
    rating: int | None = optional("After a rated race: the new rating.")
    rating_change: int | None = optional("After a rated race: how far the rating moved.")
    provisional: bool | None = optional("After a rated race: whether the rating is provisional.")
    rating_reduced: str | None = optional(
        "Why the rating moved less than usual: `walkover` if the opponent is new and hardly "
        "played, `repeat` if these two have raced often in the last day, `house` if a bot has "
        "risen as far as the house can lift it; an open set."
    )


class Standing(Result):
    """One player's result in a race."""

    player: Player = Field(description="Whose run it was.")


class RunRecord(Standing):
    """A standing with the moves that earned it."""

    moves: list[str] = Field(description="Every accepted move. In practice, `undo` is one.")
    times_ms: list[int] = Field(description="When each move was stored, on the run's own clock.")


class Record(Model):
    """A finished race, whole: enough to replay it and check it offline."""

    version: int = Field(description="The record's format: 1.")
    race: RaceId
    game: GameId
    mode: Mode
    seed: str = Field(description="The text that the deal was shuffled from.")
    commitment: Commitment
    solution: list[str] | None = Field(description="A winning line; null for a chosen seed.")
    runs: list[RunRecord] = Field(description="Best first.")
    chosen_seed: bool | None = optional("Whether a player chose the seed.")
    rated: bool | None = optional("Whether the race changed ratings.")
    starts_at: int | None = optional("When the race started.")
    time_limit_ms: int | None = optional("The race's clock.")
    date: str | None = optional("For a daily or a past daily: its date.")
    head_start: int | None = optional(
        "For a practice from a position: how many of its first moves were given, all at time 0."
    )


class Rating(Model):
    """A player's strength at one game."""

    game: GameId
    rating: int = Field(description="1500 for a new player.")
    races: int = Field(description="Rated races so far.")
    provisional: bool = Field(description="True for the first 10 rated races.")


class Needs(Model):
    """What a player still lacks for a place on a game's `established` board."""

    races: int = Field(description="How many more rated races in which both players really play.")
    opponents: int = Field(description="How many more different opponents in such races.")
    recent_race: bool = Field(description="True if they lack a rated race in the last 30 days.")


class Streak(Model):
    """A player's attempts at one game's daily, each on the next UTC day or within 48 hours."""

    game: GameId
    current: int = Field(description="The present streak, or 0 if it has lapsed.")
    best: int = Field(description="The longest so far.")


class PastRace(Result):
    """One line of a player's history."""

    race: RaceId
    game: GameId
    mode: Mode
    ended_at: int = Field(description="When the race ended.")
    players: int = Field(description="How many runs the race had.")
    opponent: Player | None = optional("The best placed of the others.")
    date: str | None = optional("For a daily or a past daily: its date.")
    struck: bool | None = optional("True if the operator has taken the result off the boards.")


class Entry(Model):
    """One line of a leaderboard."""

    rank: int = Field(description="From 1. Equal results share a rank.")
    player: Player = Field(description="Whose line it is.")
    rating: int | None = optional("On `established` and `rating`.")
    races: int | None = optional("With `rating`: rated races so far.")
    provisional: bool | None = optional("With `rating`: whether it is provisional.")
    score: int | None = optional("On `daily` and `fastest`; on `season`, the month's sum.")
    time_ms: int | None = optional("On `daily` and `fastest`; on `season`, the month's sum.")
    race: str | None = optional("On `daily` and `fastest`: the race, for `get_replay`.")
    needs: Needs | None = optional("In `contenders`: what the player still lacks.")


class DailyResult(Model):
    """Where a daily run stands."""

    date: str = Field(description="The UTC day on which the run started.")
    rank: int | None = Field(description="On that day's board, now; null if it is struck.")
    total: int = Field(description="Results on that board, now.")
    streak: int = Field(description="The streak, up to and including this attempt.")
