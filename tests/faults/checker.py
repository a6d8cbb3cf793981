"""Holds the clients' ledger, the store and the logs against the promise."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from samedeal_protocol.games import get_game
from samedeal_protocol.messages import Standing
from samedeal_protocol.verify import VerifyError, verify
from samedeal_server.leaderboards import points
from samedeal_server.ratings import stakes
from samedeal_server.ratings.strength import Strength

from .accounts import account_faults
from .cluster import NODES
from .event_checker import event_faults
from .players import SHORT_CLOCK_S

# What asynchronous replication can cost. Every other kind is a fault after a failover too.
FAILOVER_LOSSES = frozenset(
    {"lost move", "lost race", "lost player", "lost account", "changed result"}
)
_WHILE_PLAYING = (
    "conn",
    "race",
    "unsettled",
    "queue",
    "room",
    "waiting",
    "ready",
    "rematch",
    "events",
)


class Finding(NamedTuple):
    kind: str
    detail: str


def past_race(line):
    """The first fields of a line of a history. See profiles/lua/history.lua."""
    names = "race game mode ended_at players place score time_ms outcome lag_ms rating"
    return dict(zip(names.split(), json.loads(line), strict=False))


def check(ledger, store, logs):
    """Everything that is wrong once the clients have gone home."""
    records = store.records()
    histories = {
        player: [past_race(line) for line in reversed(lines)]
        for player, lines in store.under("history").items()
    }
    return [
        *(Finding("client failed", failure) for failure in ledger.failures),
        *(Finding("lost player", f"{player} was forgotten") for player in ledger.forgotten),
        *_moves(ledger, records),
        *_results(ledger, store, records),
        *_records(store, records),
        *_histories(records, histories),
        *_ratings(store, records, histories),
        *_progress(store, records),
        *_boards(store, records),
        *_statistics(store, records),
        *(Finding(*fault) for fault in account_faults(ledger.accounts, store)),
        *(Finding(*fault) for fault in event_faults(ledger.events, store, records)),
        *leaks(store),
        *_logs(logs),
    ]


def _live_runs(record):
    return [run for run in record.runs if not run.player.ghost]


def _standing(run):
    return Standing.model_validate(run.model_dump())


def _moves(ledger, records):
    for race, record in records.items():
        for run in _live_runs(record):
            where = f"race {race}, player {run.player.id}"
            seen, stored = ledger.runs[race, run.player.id], dict(enumerate(run.moves, 1))
            if lost := sorted(seen.acknowledged - stored.items()):
                yield Finding("lost move", f"{where}: {lost} acknowledged but not stored")
            # A move that was lost and made again would otherwise leave no trace.
            for had, got in seen.setbacks:
                yield Finding("lost move", f"{where}: the board went back from {had} to {got}")
            if extra := sorted(stored.items() - seen.offered.items()):
                yield Finding("extra move", f"{where}: {extra} stored but not sent")


def _results(ledger, store, records):
    races = store.under("race")
    for race in races.keys() - records.keys():
        yield Finding("hung race", f"race {race} was never settled")
    for race in (ledger.starts.keys() | ledger.ends.keys()) - races.keys():
        yield Finding("lost race", f"race {race} was announced but isn't stored")
    for race, record in records.items():
        standings = [_standing(run) for run in record.runs]
        if not ledger.ends[race]:
            yield Finding("hung race", f"nobody was told the result of race {race}")
        for end in ledger.ends[race]:
            if (end.standings, end.rated) != (standings, record.rated):
                yield Finding("changed result", f"race {race}: told {end}, stored {standings}")
        if race in ledger.starts and ledger.starts[race].commitment != record.commitment:
            yield Finding("bad replay", f"race {race} was announced with another commitment")


def _records(store, records):
    dealt = {}
    for race, record in records.items():
        try:
            verify(record)
        except VerifyError as error:
            yield Finding("bad replay", f"race {race}: {error}")
        occasion = (record.game, record.date) if record.mode == "daily" else race
        if record.mode == "event":
            occasion = "round {round} of {event}".format(**store.values[f"sd:race:{race}"])
        if dealt.setdefault(record.seed, occasion) != occasion:
            yield Finding("repeated deal", f"race {race} has the deal of {dealt[record.seed]}")
        # Nobody in the crowd walks away, so a deadline that ends a run has covered up a hang.
        on_the_clock = record.time_limit_ms == SHORT_CLOCK_S * 1000
        for run in _live_runs(record):
            if run.outcome == "absent" or (run.outcome == "timeout" and not on_the_clock):
                yield Finding("hung race", f"race {race}: {run.player.id} was {run.outcome}")
        spoiled = "spoiled" in store.values[f"sd:race:{race}"]
        may_be_rated = record.mode == "ranked" and not spoiled
        all_dealt = all(run.moves for run in record.runs)
        if record.rated != may_be_rated and (record.rated or all_dealt):
            yield Finding("wrong rating", f"race {race} has rated={record.rated}")
    days = Counter(occasion for occasion in dealt.values() if isinstance(occasion, tuple))
    for day in (day for day, deals in days.items() if deals > 1):
        yield Finding("bad replay", f"the daily of {day} had several deals")


def _histories(records, histories):
    def line(race, result):
        return race, *(result.get(name) for name in ("place", "score", "time_ms", "rating"))

    due = Counter(
        (run.player.id, line(race, vars(run)))
        for race, record in records.items()
        for run in _live_runs(record)
    )
    found = Counter(
        (player, line(past["race"], past)) for player, pasts in histories.items() for past in pasts
    )
    for entry in found - due:
        kind = "doubled result" if entry in due else "wrong history"
        yield Finding(kind, f"one entry too many in a history: {entry}")
    for entry in due - found:
        yield Finding("wrong history", f"missing from a history: {entry}")


def _ratings(store, records, histories):
    """Work every rating out again, taking each player's races in the order of their history."""
    turns = defaultdict(list)
    for player, pasts in histories.items():
        for race in dict.fromkeys(past["race"] for past in pasts):
            if race in records and records[race].rated:
                turns[player, records[race].game].append(race)
    strengths, waiting = defaultdict(Strength), list(turns)
    contested, met_at = Counter(), defaultdict(list)
    while waiting:
        if not (line := turns[waiting.pop()]):
            continue
        record = records[line[0]]
        keys = [(run.player.id, record.game) for run in record.runs]
        if any(turns[key][:1] != [record.race] for key in keys):
            continue
        entrants = [
            stakes.Entrant(strengths[key], contested[key], run.place, _was_played(record, run))
            for key, run in zip(keys, record.runs, strict=True)
        ]
        ended_at, met = int(store.values[f"sd:race:{record.race}"]["ended_at"]), frozenset(keys)
        after = stakes.rate(*entrants, stakes.meetings_in_a_day(met_at[met], ended_at))
        met_at[met].append(ended_at)
        for key, run, (new, reduced) in zip(keys, record.runs, after, strict=True):
            shown = new.rating, new.rating - strengths[key].rating, reduced
            if (run.rating, run.rating_change, run.rating_reduced) != shown:
                yield Finding("wrong rating", f"race {record.race} should give {key} {shown}")
            strengths[key] = new
            contested[key] += all(entrant.played for entrant in entrants)
            turns[key].pop(0)
        waiting += keys
    due = {key: strength.stored() for key, strength in strengths.items()}
    found = {
        (player, name.removeprefix("rating:")): value
        for player, fields in store.under("player").items()
        for name, value in fields.items()
        if name.startswith("rating:")
    }
    yield from _differences("wrong rating", due, found)


def _was_played(record, run):
    return stakes.was_played(get_game(record.game), run)


def _contests(records):
    """For each player and game, the opponent in each of their contested races."""
    opponents = defaultdict(list)
    for record in records.values():
        if record.rated and all(_was_played(record, run) for run in record.runs):
            for run, other in zip(record.runs, reversed(record.runs), strict=True):
                opponents[run.player.id, record.game].append(other.player.id)
    return opponents


def _progress(store, records):
    """The contested races and opponents that are counted towards `established`."""
    due = {}
    for (player, game), met in _contests(records).items():
        due[player, f"contested:{game}"] = min(len(met), 10)
        due[player, f"opponents:{game}"] = min(len(set(met)), 5)
    found = {
        (player, name): len(value.split())
        for player, fields in store.under("player").items()
        for name, value in fields.items()
        if name.startswith(("contested:", "opponents:"))
    }
    yield from _differences("wrong board", due, found)


def _boards(store, records):
    due, contests = {}, _contests(records)
    for record in records.values():
        for run in _live_runs(record):
            player = run.player.id
            pool = f"{record.game}:{'bots' if run.player.bot else 'humans'}"
            if record.rated:
                stored = store.values[f"sd:player:{player}"].get(f"rating:{record.game}")
                due[f"{pool}:rating", player] = Strength.load(stored).rating
                met = contests[player, record.game]
                if len(met) >= 10 and len(set(met)) >= 5:
                    due[f"{pool}:established", player] = Strength.load(stored).rating
            if record.rated and run.outcome == "cleared":
                key = f"{pool}:fastest", player
                due[key] = max(-run.time_ms, due.get(key, -run.time_ms))
            if record.mode == "daily":
                for board in f"daily:{record.date}", f"season:{record.date[:7]}":
                    key = f"{pool}:{board}", player
                    due[key] = due.get(key, 0) + points.pack(run.score, run.time_ms)
    found = {
        (board, player): merit
        for board, lines in store.under("board").items()
        for player, merit in lines.items()
    }
    yield from _differences("wrong board", due, found)


def _statistics(store, records):
    due = defaultdict(lambda: (0, 0, 0))
    for record in records.values():
        for run in _live_runs(record):
            runs, clears, score = due[key := (run.player.id, record.game)]
            due[key] = runs + 1, clears + (run.outcome == "cleared"), score + run.score
    found = {
        (player, game): tuple(map(int, sums.split()))
        for player, fields in store.under("totals").items()
        for game, sums in fields.items()
        if ":" not in game
    }
    yield from _differences("wrong statistics", due, found)


def _differences(kind, due, found):
    for key in due.keys() | found.keys():
        if due.get(key) != found.get(key):
            yield Finding(
                kind, f"{key} is {found.get(key)}, and the results make it {due.get(key)}"
            )


def leaks(store):
    """What should have gone with the last client."""
    transient = "present", "queue", "room", "due", "log", "unfinished", "live", "event_races"
    for key, value in store.values.items():
        kind = key.split(":")[1]
        unarchived = kind in ("to_archive", "archived") or (
            kind == "race" and key in store.in_redis
        )
        if kind in transient or unarchived or (kind == "run" and key not in store.expiring):
            yield Finding("leak", f"{key} is left: {value!r:.200}")
        elif kind == "player":
            for name in _WHILE_PLAYING:
                if value.get(name):
                    yield Finding("leak", f"{key} still has {name} {value[name]}")
        elif kind == "daily" and value.get("running", "0") != "0":
            yield Finding("leak", f"{key} counts {value['running']} runs under way")
        elif kind == "nodes" and len(value) != NODES:
            yield Finding("leak", f"{len(value)} nodes hold leases")


def _logs(logs):
    for name, log in logs.items():
        for line in log.splitlines():
            if "Traceback" in line or '"level": "error"' in line:
                yield Finding("error logged", f"{name}: {line}")
