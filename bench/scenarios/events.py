"""A round of an event: how soon all are dealt and have their standings, and what it costs."""

import asyncio
from functools import partial
from time import time

from bench.load import until
from bench.options import Options
from bench.racers import Guest, Message
from bench.report import Figure, Sample, interleaved, ratios
from bench.servers import samedeal
from bench.wire import Tally

WITHIN_MS = 1000.0
_SETTLE_DOWN_S = 0.5


class Entrant(Guest):
    """Notes when it got its board, and when the final standings."""

    def __init__(self, tally: Tally) -> None:
        super().__init__(tally)
        self.event: Message = {}
        self.dealt_at = self.told_at = 0.0

    def heard(self, message: Message) -> None:
        super().heard(message)
        if message["type"] == "board":
            self.dealt_at = time()
        elif message["type"] == "event":
            self.event = message
            if not self.told_at and message.get("own", {}).get("by_round"):
                self.told_at = time()


async def measure(options: Options) -> list[Figure]:
    many, few = options.entrants, max(options.entrants // 10, 2)
    trials = {f"{size} players": partial(_round, size, options.games[0]) for size in (few, many)}
    results, figures = await interleaved(options.runs, trials), []
    for name, result in results.items():
        figures.append(Figure(f"{name}: start to the last board", "ms", result["dealt"], WITHIN_MS))
        figures.append(
            Figure(f"{name}: last run's end to all standings", "ms", result["told"], WITHIN_MS)
        )
        figures.append(Figure(f"{name}: storing all the stops", "ms", result["stopping"]))
        figures.append(Figure(f"{name}: CPU per player", "ms", result["cpu"]))
    growth = ratios(results[f"{many} players"]["cpu"], results[f"{few} players"]["cpu"])
    return [*figures, Figure(f"CPU per player, {many} against {few}", "×", growth, 1.0)]


async def _round(size: int, game: str) -> Sample:
    """Everyone stops at the same moment, which is the most that the end of a round can cost."""
    async with samedeal() as node:
        tally = Tally()
        host, *_ = field = [Entrant(tally) for _ in range(size)]
        await asyncio.gather(*(entrant.connect(node.port, "/ws") for entrant in field))
        await until(tally, "the hellos", lambda: all(entrant.token for entrant in field))
        host.say("create_event", name="Bench", format="rounds", games=[game], rounds=2)
        await until(tally, "the event", lambda: bool(host.event))
        for entrant in field:
            entrant.say("join_event", code=host.event["code"])
        await until(tally, "the field", lambda: all(e.event.get("total") == size for e in field))
        await asyncio.sleep(_SETTLE_DOWN_S)

        cpu_before, started_at = node.cpu(), time()
        host.say("start_event", event=host.event["event"])
        await until(tally, "the boards", lambda: all(entrant.dealt_at for entrant in field))
        races = {f"sd:race:{entrant.race.decode()}" for entrant in field}
        await asyncio.sleep(_SETTLE_DOWN_S)
        for entrant in field:
            entrant.stop()
        stopped_at = time()
        await until(tally, "the standings", lambda: all(entrant.told_at for entrant in field))
        cpu_s = sum(node.cpu()[part] - cpu_before[part] for part in ("server", "redis"))
        ended_at = max(int(str(node.redis.hget(key, "ended_at"))) for key in races) / 1000
        return {
            "dealt": 1000 * (max(entrant.dealt_at for entrant in field) - started_at),
            "told": 1000 * (max(entrant.told_at for entrant in field) - ended_at),
            "stopping": 1000 * (ended_at - stopped_at),
            "cpu": 1000 * cpu_s / size,
        }
