"""The short run of the harness, and proof that its checker sees what it should."""

import asyncio
import base64
import copy
import zlib

from . import harness
from .mischief import ONE_REDIS


async def test_no_fault_loses_a_move(tmp_path):
    evidence = await harness.run(tmp_path, seed=1, races=30, faults=len(ONE_REDIS), players=24)
    assert evidence.findings() == []
    assert set(evidence.faults) == {fault.__name__ for fault in ONE_REDIS}
    assert any(line.points for event in evidence.ledger.events.values() for line in event.standings)
    assert evidence.ledger.counts["reconnections"] and evidence.ledger.counts["unavailable"]


async def test_a_redis_that_forgets_its_last_writes_is_caught(tmp_path):
    async def forget(cluster, _rng):
        (log,) = cluster.redis.folder.glob("appendonlydir/*.incr.aof")
        await asyncio.sleep(3)
        kept = log.read_bytes()
        # Until some run that had begun by then has gone on.
        while log.read_bytes()[len(kept) :].count(b"sd:log:") < 100:
            await asyncio.sleep(0.1)
        cluster.redis.kill()
        log.write_bytes(kept)
        await asyncio.to_thread(cluster.redis.start)

    evidence = await harness.run(tmp_path, seed=1, races=1, faults=1, players=12, kinds=[forget])
    assert "lost move" in {finding.kind for finding in evidence.findings()}


def _rated(evidence):
    """A rated race's record, with moves in its first run."""
    return next(r for r in evidence.store.records().values() if r.rated and r.runs[0].moves)


def _rewrite(evidence, record):
    packed = base64.b64encode(zlib.compress(record.model_dump_json().encode()))
    evidence.store.values[f"sd:race:{record.race}"]["record"] = packed


def lose_a_move(evidence, record, player):
    record.runs[0].moves.pop()
    record.runs[0].times_ms.pop()
    _rewrite(evidence, record)


def store_a_move_twice(evidence, record, player):
    record.runs[0].moves.append(record.runs[0].moves[-1])
    _rewrite(evidence, record)


def count_a_result_twice(evidence, record, player):
    history = evidence.store.values[f"sd:history:{player}"]
    history.append(history[0])


def drop_a_result(evidence, record, player):
    evidence.store.values[f"sd:history:{player}"].pop(0)


def raise_a_rating(evidence, record, player):
    fields = evidence.store.values[f"sd:player:{player}"]
    mu, rest = fields[f"rating:{record.game}"].split(" ", 1)
    fields[f"rating:{record.game}"] = f"{float(mu) + 0.001} {rest}"


def raise_a_line_on_a_board(evidence, record, player):
    pool = "bots" if record.runs[0].player.bot else "humans"
    evidence.store.values[f"sd:board:{record.game}:{pool}:rating"][player] += 1


def establish_a_newcomer(evidence, record, player):
    board = f"sd:board:{record.game}:{'bots' if record.runs[0].player.bot else 'humans'}"
    evidence.store.values[f"{board}:established"] = evidence.store.values[f"{board}:rating"]


def count_a_contest_too_many(evidence, record, player):
    fields, name = evidence.store.values[f"sd:player:{player}"], f"contested:{record.game}"
    fields[name] = fields.get(name, "") + " another"


def leave_a_race_unsettled(evidence, record, player):
    del evidence.store.values[f"sd:race:{record.race}"]["record"]


def lose_a_race(evidence, record, player):
    del evidence.store.values[f"sd:race:{record.race}"]


def deal_twice(evidence, record, player):
    other = next(r for r in evidence.store.records().values() if r.race != record.race)
    _rewrite(evidence, other.model_copy(update={"seed": record.seed}))


def raise_a_score(evidence, record, player):
    record.runs[0] = record.runs[0].model_copy(update={"score": record.runs[0].score + 1})
    _rewrite(evidence, record)


def leave_a_ticket(evidence, record, player):
    evidence.store.values["sd:queue:bobby:humans"] = {f"1:{player}": 1500}


def lose_a_point(evidence, record, player):
    lines = next(
        e.standings for e in evidence.ledger.events.values() if any(s.points for s in e.standings)
    )
    lines[0] = lines[0].model_copy(update={"points": lines[0].points - 1})


def lose_an_account(evidence, record, player):
    del evidence.store.values[f"sd:player:{next(iter(evidence.ledger.accounts))}"]["handle"]


def lose_a_new_password(evidence, record, player):
    next(iter(evidence.ledger.accounts.values())).passwords = ["one that was never stored"]


def count_a_run_twice(evidence, record, player):
    totals = evidence.store.values[f"sd:totals:{player}"]
    runs, rest = totals[record.game].split(" ", 1)
    totals[record.game] = f"{int(runs) + 1} {rest}"


def leave_a_race_in_redis(evidence, record, player):
    evidence.store.in_redis.add(f"sd:race:{record.race}")


def log_a_traceback(evidence, record, player):
    evidence.logs["node2"] += "Traceback (most recent call last):\n"


PLANTED = {
    lose_a_move: "lost move",
    store_a_move_twice: "extra move",
    count_a_result_twice: "doubled result",
    drop_a_result: "wrong history",
    raise_a_rating: "wrong rating",
    raise_a_line_on_a_board: "wrong board",
    establish_a_newcomer: "wrong board",
    count_a_contest_too_many: "wrong board",
    leave_a_race_unsettled: "hung race",
    lose_a_race: "lost race",
    deal_twice: "repeated deal",
    raise_a_score: "bad replay",
    leave_a_ticket: "leak",
    lose_a_point: "wrong points",
    lose_an_account: "lost account",
    lose_a_new_password: "lost account",
    count_a_run_twice: "wrong statistics",
    leave_a_race_in_redis: "leak",
    log_a_traceback: "error logged",
}


async def test_the_checker_catches_planted_faults(tmp_path):
    calm = await harness.run(tmp_path, seed=1, races=10, faults=0, players=16)
    assert calm.findings() == []
    for plant, kind in PLANTED.items():
        evidence = copy.deepcopy(calm)
        record = _rated(evidence)
        plant(evidence, record, record.runs[0].player.id)
        assert kind in {finding.kind for finding in evidence.findings()}, plant.__name__
