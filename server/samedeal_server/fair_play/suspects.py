"""Whom the operator should look at, and why."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass

from pydantic import Json

from samedeal_protocol.messages import Player
from samedeal_protocol.modes import MODES
from samedeal_server.races.shapes import Result
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

from .judgement import Reason, reasons_for, too_fast
from .signals import INHUMAN_MS_PER_CARD, LEAST_TIMED_SCORE, Signals, is_judged, ms_per_card


class _KeptResult(Shape):
    race: str
    game: str
    mode: str
    ended_at: int
    result: Json[Result]


class _KeptSignals(Shape):
    player: str
    recent: Items[Json[Signals]]


@dataclass(frozen=True)
class FastResult:
    ms_per_card: int
    score: int
    ended_at: int
    game: str
    mode: str
    race: str
    player: Player


class Suspect(Shape):
    player: Player
    banned: bool
    reasons: list[Reason] = []  # noqa: RUF012


async def fast_results(store: Store, under_ms_per_card: int) -> list[FastResult]:
    """People's rated and daily results at that pace, fastest first, in every kept race."""
    # By race and player, since a scan may give a race twice.
    found = {}
    async for race in _kept_results(store, under_ms_per_card):
        for run in race.result.standings if is_judged(race.mode) else ():
            pace = ms_per_card(run.score, run.time_ms)
            if not run.player.bot and pace is not None and pace < under_ms_per_card:
                found[race.race, run.player.id] = FastResult(
                    pace, run.score, race.ended_at, race.game, race.mode, race.race, run.player
                )
    return sorted(found.values(), key=lambda result: (result.ms_per_card, result.race))


async def _kept_results(store: Store, under_ms_per_card: int) -> AsyncIterator[_KeptResult]:
    """All that are in Redis, and those of the archive that may be that fast."""
    async for step in store.scan("fair_play.signals.read_results"):
        for race in step["found"]:
            yield _KeptResult.model_validate(race)
    modes = list(filter(is_judged, MODES))
    archived = await store.read_archive(
        lambda database: database.races_faster_than(under_ms_per_card, LEAST_TIMED_SCORE, modes)
    )
    for race, fields in archived or ():
        yield _KeptResult.model_validate(fields | {"race": race})


async def find_suspects(store: Store) -> list[Suspect]:
    """Those with the most reasons first, and banned players last."""
    reasons: dict[str, list[Reason]] = defaultdict(list)
    async for step in store.scan("fair_play.signals.read_all"):
        for kept in map(_KeptSignals.model_validate, step["found"]):
            if found := reasons_for(kept.recent):
                reasons[kept.player] = found
    paces: dict[str, dict[str, int]] = defaultdict(dict)
    for result in await fast_results(store, INHUMAN_MS_PER_CARD):
        paces[result.player.id][result.race] = result.ms_per_card
    for player, by_race in paces.items():
        reasons[player].append(too_fast(by_race))
    suspects = []
    for player, found in sorted(reasons.items()):
        suspect = await store.fetch(Suspect, "fair_play.signals.read_suspect", player=player)
        suspects.append(suspect.model_copy(update={"reasons": found}))
    return sorted(suspects, key=lambda suspect: (suspect.banned, -len(suspect.reasons)))
