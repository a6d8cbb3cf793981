"""A player's statistics, and following other players."""

from typing import Literal

from pydantic import Field

from .fields import GameId, Id, Message, Model, Score, optional
from .results import Player

MOST_FOLLOWED = 200


class WinsAndLosses(Model):
    """How some races went for a player."""

    wins: int = Field(description="Races won.")
    losses: int = Field(description="Races lost.")
    draws: int = Field(description="Races that ended level.")


class Totals(Model):
    """A player's results in one game, over all time.

    Only deals that they can't have known count: no practice, ghost race, past daily or chosen seed.
    """

    game: GameId
    runs: int = Field(description="Finished runs, less those that the operator has struck.")
    clears: int = Field(description="How many of them cleared the board.")
    mean_score: float | None = optional("Their mean score, to two places.")
    best_score: int | None = optional("Their best score.")
    fastest_clear_ms: int | None = optional("The time of the fastest clear among them.")
    against_players: WinsAndLosses = Field(description="Only first place is a win or a draw.")
    against_house: WinsAndLosses = Field(description="At any level.")


class RatingPoint(Model):
    """A player's rating after one of their rated races."""

    races: int = Field(description="Rated races by then.")
    at: int = Field(description="When that race ended.")
    rating: int = Field(description="The rating after it.")


class DailyAttempt(Model):
    """A player's result in one day's daily."""

    date: str = Field(description="The daily's UTC day.")
    score: Score
    time_ms: int = Field(description="When the run first reached its score.")
    struck: bool | None = optional("True if the operator has taken the result off the boards.")


class Trend(Model):
    """How a player has done in one game as time went by."""

    game: GameId
    ratings: list[RatingPoint] = Field(
        description="Oldest first, from the rating before their first race to the present one. "
        "There are at most 200, so a long career's earlier part is evenly thinned."
    )
    dailies: list[DailyAttempt] = Field(description="The latest 732, oldest first.")


class Follow(Message):
    """Follow a player, who isn't told. Answer: `followed`. `identify` serves for `hello`."""

    type: Literal["follow"] = "follow"
    player: Id = Field(description="A player's id or `@handle`.")


class Unfollow(Message):
    """Stop following a player. Answer: `followed`. `identify` serves for `hello`."""

    type: Literal["unfollow"] = "unfollow"
    player: Id = Field(description="A player's id or `@handle`.")


class ListFollowed(Message):
    """Read whom you follow. Answer: `followed`. `identify` serves for `hello`."""

    type: Literal["list_followed"] = "list_followed"


class Followed(Message):
    """The players whom you follow now. Nobody else can read this."""

    type: Literal["followed"] = "followed"
    players: list[Player] = Field(description=f"At most {MOST_FOLLOWED}, by name.")
