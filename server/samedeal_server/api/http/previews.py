"""A page's title and description, which chat programs show with its link.

They name no card, score or winner, and a race's players are in the order of their names.
"""

import asyncio
import datetime
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from samedeal_protocol import messages as m
from samedeal_protocol import pasted
from samedeal_protocol.games import GAMES
from samedeal_server.api.http.lookups import Lookups
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal

# The page itself waits for its preview.
_PATIENCE_S = 1.0
_MOST_NAMES = 3


class Preview(NamedTuple):
    title: str
    description: str


SITE = Preview("Samedeal", "Race other people at solitaire on the identical deal.")
#: For a private server, a sealed deal, a wrong code, and an address that has made too many guesses.
_WITHOUT_DETAILS = {
    "room": Preview("You're invited to a race", SITE.description),
    "event": Preview("A solitaire event", SITE.description),
    "replay": Preview("A solitaire race", "Watch the replay, or race the same deal."),
    "analysis": Preview("Where the win went", "The turning point of a run, and a way to win."),
    "ghost": Preview("Can you beat this run?", "Race the recording on the same deal."),
    "daily": Preview("The daily challenge", "One deal for everyone, and one attempt each."),
    "player": Preview("A player", "Ratings, streaks and past races."),
    "boards": Preview("Leaderboards", SITE.description),
}


class Previews:
    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    async def describe(
        self, address: str, page: Sequence[str], query: Mapping[str, str]
    ) -> Preview:
        """`page` is the parts of the path, and `address` is who asks."""
        # A path that can't be a request raises pydantic's ValueError.
        with suppress(Refusal, StoreUnavailable, TimeoutError, ValueError):
            async with asyncio.timeout(_PATIENCE_S):
                if found := await self._look_up(address, page, query):
                    return found
        return _WITHOUT_DETAILS.get(page[0], SITE)

    async def _look_up(
        self, address: str, page: Sequence[str], query: Mapping[str, str]
    ) -> Preview | None:
        ask = self._lookups.ask
        match page:
            case ["room", code, *_] | ["watch", "room", code, *_]:
                room = await ask(address, m.WatchRoom(code=code), m.WatchingRoom)
                return _room(room, invited=page[0] == "room")
            case ["event", code, *_]:
                return _event(await ask(address, m.GetEvent(event=code), m.EventInfo))
            case ["replay" | "race", race, *_] | ["watch", "race", race, *_]:
                return _result((await ask(address, m.GetReplay(race=race), m.Replay)).record)
            case ["ghost", race, *player]:
                return _challenge(
                    (await ask(address, m.GetReplay(race=race), m.Replay)).record, player
                )
            case ["player", id, *_]:
                return _profile(await ask(address, m.GetProfile(player=id), m.Profile))
            case ["daily", game, *date] if game in GAMES:
                return _daily(game, pasted.day(date[0]) if date else None)
            case ["boards"] if query.get("board") == "daily" and query.get("game") in GAMES:
                day = query.get("date")
                return _daily(query["game"], pasted.day(day) if day else None)
        return None


def _room(room: m.WatchingRoom, invited: bool) -> Preview:
    game = _name_of(room.game)
    seated = f"With {_listed([p.name for p in room.players])}. " if room.players else ""
    return Preview(
        f"You're invited to a race at {game}" if invited else f"Watch a race at {game}",
        f"{seated}{room.seats} seats, and the same deal for everyone.",
    )


def _event(event: m.EventInfo) -> Preview:
    games = _listed([_name_of(game) for game in dict.fromkeys(event.games)])
    length = _counted(event.rounds, "round") if event.rounds else f"A {event.minutes}-minute arena"
    state = {"open": "Open to join", "running": "Under way"}.get(event.state, "Finished")
    if event.cancelled:
        state = "Called off"
    return Preview(event.name, f"{length} of {games}. {state}: {_counted(event.total, 'player')}.")


def _result(record: m.Record) -> Preview:
    names = sorted((run.player.name for run in record.runs), key=str.casefold)
    title = f"{_listed(names)} at {_name_of(record.game)}"
    return _WITHOUT_DETAILS["replay"]._replace(title=title)


def _challenge(record: m.Record, player: Sequence[str]) -> Preview | None:
    # A link that names no player leads to the winner's run.
    for run in record.runs:
        if run.player.id in player:
            title = f"Can you beat {run.player.name} at {_name_of(record.game)}?"
            return _WITHOUT_DETAILS["ghost"]._replace(title=title)
    return None


def _profile(profile: m.Profile) -> Preview:
    rated = sorted((r for r in profile.ratings if r.races), key=lambda r: -r.races)[:_MOST_NAMES]
    ratings = [f"{_name_of(r.game)} {r.rating}{'?' if r.provisional else ''}" for r in rated]
    races = f"{_counted(profile.total, 'race')} at solitaire."
    return Preview(profile.player.name, f"{races} Rated {', '.join(ratings)}" if rated else races)


def _daily(game: str, day: datetime.date | None) -> Preview:
    of_day = f" of {day.day} {day:%B %Y}" if day else ""
    return _WITHOUT_DETAILS["daily"]._replace(title=f"The {_name_of(game)} daily{of_day}")


def _name_of(game: str) -> str:
    return GAMES[game].name if game in GAMES else game


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
