"""What one settled race says about each person who played in it."""

from statistics import median

from pydantic import BaseModel

from samedeal_protocol.games import Game, card_move, get_game
from samedeal_protocol.messages import Outcome, Record, RunRecord
from samedeal_protocol.modes import Flag, has_flag

from . import comparisons

#: Nobody scores faster than this for long.
INHUMAN_MS_PER_CARD = 400

# Fewer cards than this can fall quickly by luck.
LEAST_TIMED_SCORE = 20
# A shorter run can match a bot by chance.
_LEAST_CHOICES = 30
# Only a score of this share of the cards is worth the solver's time.
_MOST = 0.75
# A score of this share of the cards counts as nearly a clear.
_NEARLY_ALL = 0.9
# A loser who moved fewer cards than this hardly played.
_LEAST_CARD_MOVES = 10
# A loser with this share of the cards tried, whatever the easy house player makes of the deal.
_FAIR_SHARE = 0.25


class Attempt(BaseModel):
    """Someone's attempt at a daily."""

    race: str
    player: str


class Signals(BaseModel):
    """One run, as far as it bears on fair play. It is stored, so a new field needs a default."""

    race: str
    game: str
    score: int
    time_ms: int
    #: The run's choices, if it was compared with the programs, and the median time taken for one.
    choices: int = 0
    ms_per_choice: int = 0
    #: The level of the bot that makes every move of the run.
    bot: str | None = None
    #: How many moves in a row were the solver's.
    solver_moves: int = 0
    #: For a run that scored nearly all: how many table-only tries did as well.
    equalled_by: int | None = None
    #: The run had its chance of nearly all the cards, and scored fewer.
    fell_short: bool = False
    #: In a rated race: against whom, whether it was won, and whether they hardly played.
    opponent: str | None = None
    won: bool = False
    walkover: bool = False
    rating_change: int = 0
    #: For a daily: the latest attempts that others started from its network before it ended.
    earlier: list[Attempt] = []

    @property
    def is_worth_keeping(self) -> bool:
        return bool(self.choices or self.opponent) or is_inhuman(self.score, self.time_ms)


def is_judged(mode: str) -> bool:
    """Only races that count for a board are."""
    return has_flag(mode, Flag.RATED) or has_flag(mode, Flag.DAILY)


def ms_per_card(score: int, time_ms: int) -> int | None:
    """None for a score too low to show a pace."""
    return time_ms // score if score >= LEAST_TIMED_SCORE else None


def is_inhuman(score: int, time_ms: int) -> bool:
    pace = ms_per_card(score, time_ms)
    return pace is not None and pace < INHUMAN_MS_PER_CARD


def needs_replaying(record: Record) -> bool:
    """Whether `signals_of` will play moves, which is slow."""
    game = get_game(record.game)
    return any(
        _is_worth_comparing(run) or _may_have_given_way(game, _loser_to(record, run))
        for run in _people(record)
    )


def signals_of(record: Record) -> dict[str, Signals]:
    """By player, for a rated race or a daily. Declared bots and ghosts have none."""
    return {run.player.id: _signals(record, run) for run in _people(record)}


def _people(record: Record) -> list[RunRecord]:
    return [run for run in record.runs if not run.player.bot and not run.player.ghost]


def _signals(record: Record, run: RunRecord) -> Signals:
    game = get_game(record.game)
    signals = Signals(race=record.race, game=game.id, score=run.score, time_ms=run.time_ms)
    if _is_worth_comparing(run):
        _compare(game, record, run, signals)
    if opponent := _rated_opponent(record, run):
        signals.opponent = opponent.player.id
        signals.rating_change = run.rating_change or 0
    if loser := _loser_to(record, run):
        signals.won = True
        signals.walkover = _hardly_moved(loser) or (
            _may_have_given_way(game, loser)
            and 2 * loser.score < comparisons.easy_score(game, record.seed)
        )
    return signals


def _is_worth_comparing(run: RunRecord) -> bool:
    """An inhuman pace lists a player by itself, and such runs could come faster than replays."""
    is_long = comparisons.count_choices(run.moves) >= _LEAST_CHOICES
    return is_long and not is_inhuman(run.score, run.time_ms)


def _compare(game: Game, record: Record, run: RunRecord, signals: Signals) -> None:
    seed, moves, times = record.seed, run.moves, run.times_ms
    waits = [times[n] - times[n - 1] for n in range(1, len(moves)) if moves[n] != moves[n - 1]]
    signals.choices = comparisons.count_choices(moves)
    signals.ms_per_choice = round(median(waits))
    signals.bot = comparisons.matching_bot(game, seed, moves)
    signals.solver_moves = comparisons.moves_of_solver(game, seed, moves, record.solution or ())
    if not signals.solver_moves and run.score >= _MOST * game.cards:
        signals.solver_moves = comparisons.moves_of_solver_midway(game, seed, moves)
    if run.score >= _NEARLY_ALL * game.cards:
        tries = comparisons.table_only_scores(game, seed)
        signals.equalled_by = sum(score >= run.score for score in tries)
    else:
        signals.fell_short = run.outcome != Outcome.BEATEN


def _rated_opponent(record: Record, run: RunRecord) -> RunRecord | None:
    others = (other for other in record.runs if other is not run)
    return next(others, None) if record.rated else None


def _loser_to(record: Record, run: RunRecord) -> RunRecord | None:
    opponent = _rated_opponent(record, run)
    return opponent if opponent and run.place < opponent.place else None


def _hardly_moved(loser: RunRecord) -> bool:
    card_moves = sum(card_move(move) is not None for move in loser.moves)
    return loser.outcome != Outcome.BEATEN and card_moves < _LEAST_CARD_MOVES


def _may_have_given_way(game: Game, loser: RunRecord | None) -> bool:
    """The loser made moves, but scored so little that the deal must be asked why."""
    if loser is None or loser.outcome == Outcome.BEATEN or _hardly_moved(loser):
        return False
    return loser.score < _FAIR_SHARE * game.cards
