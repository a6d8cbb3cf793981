"""Whether a player's recent signals give reason to look at their races.

The thresholds were fixed on simulated players: see `python -m bench fair_play`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log

from samedeal_protocol.games import GAMES

from .comparisons import TRIES
from .signals import INHUMAN_MS_PER_CARD, Signals, is_inhuman

#: How many of a player's latest runs are judged.
RECENT_RUNS = 30

# Whole runs that match a bot must hold this many choices, unless one was too quick for thought.
_BOT_CHOICES = 300
_THOUGHTLESS_MS_PER_CHOICE = 500

# Surprise is the negative logarithm of the chance that a good honest player does as well. That
# chance is taken to be at least `_LEAST_CHANCE`, since people can be better than the house.
_LEAST_CHANCE = 0.1
_FALLING_SHORT = -2.0
# This much surprise lists a player who has up to this many runs. More runs need more.
_SURPRISE, _SURPRISE_RUNS = 7.0, 10
# A daily that no table-only try equalled, at this pace, was not worked out at the table.
_REHEARSED_MS_PER_CARD = 1000

_WALKOVERS, _WALKOVER_SHARE = 6, 0.75
_ONE_SIDED_WINS, _FEW_OPPONENTS, _FEW_OPPONENTS_SHARE = 15, 2, 0.8

Runs = Sequence[Signals]


@dataclass(frozen=True)
class Reason:
    #: `pace`, `bot`, `solver`, `results`, `scouting` or `farming`.
    kind: str
    sentence: str
    #: The races to look at.
    races: tuple[str, ...]


def reasons_for(recent: Runs) -> list[Reason]:
    """All but pace, which is read from the results. `recent` has the oldest run first."""
    found = [_matches_bot(recent), _matches_solver(recent)]
    for game in dict.fromkeys(run.game for run in recent):
        runs = [run for run in recent if run.game == game]
        name = GAMES[game].name if game in GAMES else game
        found += [judge(runs, name) for judge in _BY_GAME]
    return [reason for reason in found if reason]


def too_fast(ms_per_card: Mapping[str, int]) -> Reason:
    """The reason for a player's results at an inhuman pace, which are given by race."""
    sentence = (
        f"Took under {INHUMAN_MS_PER_CARD} ms a card in {_count(len(ms_per_card), 'race')}, "
        f"and as little as {min(ms_per_card.values())} ms."
    )
    return Reason("pace", sentence, tuple(ms_per_card))


def _matches_bot(recent: Runs) -> Reason | None:
    def is_mostly_bot(stretch: Runs) -> bool:
        matched = [run.choices for run in stretch if run.bot]
        return sum(matched) >= _BOT_CHOICES and 2 * len(matched) >= len(stretch)

    compared = [run for run in recent if run.choices]
    matched = [run for run in compared if run.bot]
    pace = min((run.ms_per_choice for run in matched), default=_THOUGHTLESS_MS_PER_CHOICE)
    is_quick = pace < _THOUGHTLESS_MS_PER_CHOICE
    if not is_quick and not any(map(is_mostly_bot, _stretches(compared))):
        return None
    levels = " or ".join(sorted({str(run.bot) for run in matched}))
    sentence = (
        f"Made every move that the {levels} bot makes in {_count(len(matched), 'race')} "
        f"of {len(compared)}, {sum(run.choices for run in matched)} choices in all"
    )
    sentence += f", taking as little as {pace} ms for a choice." if is_quick else "."
    return Reason("bot", sentence, _races(matched))


def _matches_solver(recent: Runs) -> Reason | None:
    matched = [run for run in recent if run.solver_moves]
    if not matched:
        return None
    sentence = (
        f"Followed the solver, which knows every card, in {_count(len(matched), 'race')}, "
        f"for up to {max(run.solver_moves for run in matched)} moves in a row."
    )
    return Reason("solver", sentence, _races(matched))


def _beyond_the_table(runs: Runs, game: str) -> Reason | None:
    stretch = _most_surprising(runs)
    if not stretch:
        return None
    sentence = f"Results in {game} are far beyond play that sees only the table: {_feats(stretch)}."
    return Reason("results", sentence, _races([run for run in stretch if _surprise(run) > 0]))


def _scouted(runs: Runs, game: str) -> Reason | None:
    followed = [run for run in runs if run.earlier]
    shown = [run for run in followed if _shows_foresight(run)]
    if shown:
        how = (
            "the solver's line"
            if shown[-1].solver_moves
            else f"{shown[-1].score} cards in {round(shown[-1].time_ms / 1000)} s"
        )
    elif stretch := _most_surprising(followed):
        shown, how = [run for run in stretch if _surprise(run) > 0], _feats(stretch)
    else:
        return None
    earlier = [attempt for run in shown for attempt in run.earlier]
    others = ", ".join(dict.fromkeys(attempt.player for attempt in earlier))
    sentence = (
        f"Played the {game} daily with foresight ({how}) after it had been started from the same "
        f"network by {others}."
    )
    return Reason("scouting", sentence, _races(shown) + tuple(other.race for other in earlier))


def _shows_foresight(run: Signals) -> bool:
    is_rehearsed = run.equalled_by == 0 and run.time_ms < _REHEARSED_MS_PER_CARD * run.score
    return bool(run.solver_moves) or is_rehearsed or is_inhuman(run.score, run.time_ms)


def _farmed(runs: Runs, game: str) -> Reason | None:
    rated = [run for run in runs if run.opponent]
    if any(_is_mostly_walkovers(stretch) for stretch in _stretches(rated)):
        fed, how = [run for run in rated if run.walkover], "who hardly played"
    elif fed := _one_sided_wins(rated):
        how = "who never won"
    else:
        return None
    opponents = dict.fromkeys(str(run.opponent) for run in fed)
    sentence = (
        f"Won {len(fed)} of {len(rated)} rated races in {game}, for "
        f"{sum(run.rating_change for run in fed):+} points, against "
        f"{_count(len(opponents), 'opponent')} {how}: {', '.join(opponents)}."
    )
    return Reason("farming", sentence, _races(fed))


def _is_mostly_walkovers(stretch: Runs) -> bool:
    return sum(run.walkover for run in stretch) >= max(_WALKOVERS, _WALKOVER_SHARE * len(stretch))


def _one_sided_wins(rated: Runs) -> list[Signals]:
    have_won = {run.opponent for run in rated if not run.won}
    beaten = Counter(run.opponent for run in rated if run.opponent not in have_won)
    few = dict(beaten.most_common(_FEW_OPPONENTS))
    wins = [run for run in rated if run.opponent in few]
    return wins if len(wins) >= max(_ONE_SIDED_WINS, _FEW_OPPONENTS_SHARE * len(rated)) else []


_BY_GAME: tuple[Callable[[Runs, str], Reason | None], ...] = (_beyond_the_table, _scouted, _farmed)


def _surprise(run: Signals) -> float:
    if run.equalled_by is None:
        return _FALLING_SHORT if run.fell_short else 0
    return -log(_LEAST_CHANCE + (1 - _LEAST_CHANCE) * run.equalled_by / TRIES)


def _most_surprising(runs: Runs) -> Runs:
    """The stretch of runs with the most surprise, or none if luck could explain it."""
    least = _SURPRISE + log(max(1, len(runs) / _SURPRISE_RUNS))
    judged = [run for run in runs if run.fell_short or run.equalled_by is not None]
    best = max(_stretches(judged), key=lambda stretch: sum(map(_surprise, stretch)), default=())
    return best if sum(map(_surprise, best)) >= least else ()


def _feats(stretch: Runs) -> str:
    equalled = [run.equalled_by for run in stretch if run.equalled_by is not None]
    return (
        f"cleared or nearly cleared {len(equalled)} of {len(stretch)} deals, on which the hard "
        f"house player did as well in {sum(equalled)} of {TRIES * len(equalled)} tries"
    )


def _stretches(runs: Runs) -> Iterator[Runs]:
    """Every unbroken part, so that honest play before or after doesn't hide the rest."""
    return (runs[start:end] for end in range(len(runs) + 1) for start in range(end))


def _races(runs: Runs) -> tuple[str, ...]:
    return tuple(run.race for run in runs)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
