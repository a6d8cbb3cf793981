"""An event as last read, with its standings, and the messages that are built from it."""

from collections import OrderedDict
from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.messages.events import MOST_PLAYERS
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .scoring import Scoreboard, Total, ranked
from .shapes import EventState, StoredHeader, StoredSeries

_ARENA_RACES_SHOWN = 10
_SCOREBOARDS_KEPT = 100


def header(event: StoredHeader) -> dict[str, Any]:
    """The fields of `EventHeader`."""
    fields = event.model_dump(include=m.EventHeader.model_fields.keys() - {"games", "organiser"})
    running = event.state == "running"
    between_rounds = running and not event.racing and event.round < (event.rounds or 0)
    return fields | {
        "games": event.games,
        "organiser": event.organiser,
        "next_at": event.due_at if between_rounds else None,
        "ends_at": event.ends_at if event.is_arena or event.racing else None,
        "cancelled": event.cancelled or None,
    }


class Standings:
    """Build its lines and results at once: the next read of the event adds to its scoreboard."""

    def __init__(self, event: EventState, scoreboard: Scoreboard) -> None:
        self.event = event
        self.scoreboard = scoreboard
        self.runs_seen, self.waiting = scoreboard.runs_seen, list(scoreboard.waiting)
        self.players = {entrant.player.id: entrant.player for entrant in event.players}
        by_name = sorted(event.players, key=lambda e: (e.player.name.casefold(), e.player.id))
        entered = [entrant for entrant in by_name if entrant.status != "removed"]
        #: A banned player's too, since a ban only hides them.
        self.totals = {e.player.id: scoreboard.forms[e.player.id].total for e in entered}
        self._status = {e.player.id: e.status for e in entered if not e.banned}
        #: Best first.
        self.ranks = {id: rank for rank, id in ranked({id: self.totals[id] for id in self._status})}

    def message(self, most: int = MOST_PLAYERS, **more: Any) -> m.EventInfo:
        lines = [self.line(player) for player in list(self.ranks)[:most]]
        fields: dict[str, Any] = header(self.event) | {"total": len(self.ranks)}
        return m.EventInfo(**fields, standings=lines, **more)

    def own(self, player: m.Player | None) -> m.EventStanding | None:
        return self.line(player.id) if player and player.id in self.ranks else None

    def line(self, player: str) -> m.EventStanding:
        form, event = self.scoreboard.forms[player], self.event
        by_round: list[int | None]
        if event.is_arena:
            by_round = [earned.points for earned in form.earned[-_ARENA_RACES_SHOWN:]]
        else:
            points = {e.run.round: e.points for e in form.earned if not e.run.missed}
            by_round = [points.get(round) for round in range(1, event.counted + 1)]
        return m.EventStanding(
            rank=self.ranks[player],
            player=self.players[player],
            **form.total._asdict(),
            status=self._status[player],
            by_round=by_round,
            doubled=form.doubled or None,
        )

    def results(self, ask: m.GetEventResults) -> m.EventResults:
        counted = [
            earned
            for id in self.ranks
            for earned in self.scoreboard.forms[id].earned
            if ask.player in (None, id) and ask.round in (None, earned.run.round)
        ]
        counted.sort(key=lambda earned: (-earned.run.round, earned.place))
        start = ask.offset or 0
        end = start + MOST_PLAYERS
        results = [
            m.EventResult(
                **run.model_dump(include={"round", "race", "game", "score", "time_ms", "outcome"}),
                player=self.players[run.player],
                place=place,
                points=points,
            )
            for run, place, points in counted[start:end]
        ]
        rest = end if end < len(counted) else None
        return m.EventResults(
            ref=ask.ref, event=self.event.event, results=results, next_offset=rest
        )


class EventReader:
    """It keeps the latest events' scoreboards, so that a read brings only the new results."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._scoreboards: OrderedDict[str, Scoreboard] = OrderedDict()

    def forget(self) -> None:
        """A failover may have replaced results."""
        self._scoreboards = OrderedDict()

    async def read(self, id: str) -> Standings:
        scoreboards = self._scoreboards
        scoreboard = scoreboards.get(id) or Scoreboard()
        known = scoreboard.runs_seen
        event = await self._read_state(id, known)
        if scoreboard.runs_seen > event.result_count:
            self.forget()
        if scoreboards is not self._scoreboards:
            return await self.read(id)
        # Another read may have added some of these meanwhile.
        runs = event.new_results[scoreboard.runs_seen - known :]
        if event.is_arena:
            scoreboard.add_arena_runs(runs)
        else:
            scoreboard.add_round_runs(runs, event.counted)
        scoreboards[id] = scoreboard
        scoreboards.move_to_end(id)
        if len(scoreboards) > _SCOREBOARDS_KEPT:
            scoreboards.popitem(last=False)
        return Standings(event, scoreboard)

    async def _read_state(self, id: str, known: int) -> EventState:
        store, script = self._store, "events.state.read_event"
        try:
            return await store.fetch(EventState, script, event=id, known=known)
        except Refusal as refusal:
            if refusal.reason != "archived":
                raise
            found = refusal.facts["event"]
            kept = await store.read_archive(lambda database: database.event(found))
            if kept is None:
                raise
        # Names and bans are still read from Redis, so they are as they are now.
        event = await store.call(script, event=id, known=known, entrants=kept.entrants)
        results = {"result_count": len(kept.results), "new_results": kept.results[known:]}
        return EventState.model_validate(event | results)


def season_table(series: StoredSeries, most: int | None = MOST_PLAYERS) -> list[m.EventTotal]:
    sums: dict[str, Total] = {}
    for totals in series.totals:
        for player in sorted(totals.keys() & series.players.keys()):
            sums[player] = sums.get(player, Total()).plus(totals[player]._replace(played=1))
    return [
        m.EventTotal(rank=rank, player=series.players[player], **sums[player]._asdict())
        for rank, player in ranked(sums)[:most]
    ]
