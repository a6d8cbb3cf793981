"""Works each event's standings out afresh from the replays, without the server's arithmetic."""

from collections import Counter, defaultdict


def event_faults(shown, store, records):
    """Pairs of a kind and a sentence. `shown` is each event as the server gave it at the end."""
    races = defaultdict(list)
    for race, record in records.items():
        stored = store.values[f"sd:race:{race}"]
        if "event" in stored:
            races[stored["event"]].append((int(stored["round"]), record))
    for id, event in shown.items():
        if event.state != "finished":
            yield "hung event", f"event {id} is still {event.state}"
        by_round = defaultdict(list)
        for round, record in races[id]:
            by_round[round].append(record)
        if sorted(by_round) != list(range(1, event.round + 1)):
            yield "wrong event", f"event {id} has had {event.round} rounds, not {sorted(by_round)}"
        for round, its_records in by_round.items():
            players = Counter(run.player.id for record in its_records for run in record.runs)
            if len({record.seed for record in its_records}) > 1 or max(players.values()) > 1:
                yield "repeated round", f"round {round} of event {id} was dealt twice"
        if event.format == "arena":
            due = _arena(record for round in sorted(by_round) for record in by_round[round])
        else:
            due = _rounds(by_round.values())
        found = {line.player.id: line.points for line in event.standings if line.points}
        if found != dict(+due):
            yield "wrong points", f"event {id} shows {found}, and its replays make {dict(due)}"


def _rounds(rounds):
    points = Counter()
    for records in rounds:
        field = [run for record in records for run in record.runs]
        for run in field:
            for other in field:
                if other is not run:
                    own, theirs = (run.score, -run.time_ms), (other.score, -other.time_ms)
                    points[run.player.id] += 2 if own > theirs else own == theirs
    return points


def _arena(records):
    points, streaks = Counter(), Counter()
    for record in records:
        drawn = record.runs[0].place == record.runs[1].place
        for run in record.runs:
            gave_up = len(run.moves) < 10 and run.outcome in ("stopped", "absent")
            earned = 0 if gave_up or run.place > 1 else 1 if drawn else 2
            points[run.player.id] += earned * (2 if streaks[run.player.id] >= 2 else 1)
            streaks[run.player.id] = streaks[run.player.id] + 1 if earned == 2 else 0
    return points
