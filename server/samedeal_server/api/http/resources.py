"""What the HTTP API serves. Each path stands for one of the socket's requests."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES
from samedeal_server.leaderboards.boards import BOARDS

#: The values that these parts of a path can have.
CHOICES = {"game": tuple(GAMES), "board": BOARDS}
# A visitor is nobody, and so follows nobody.
_NOT_PARAMETERS = {"type", "ref", "followed"}


@dataclass(frozen=True)
class Resource:
    #: Under /api. The names in braces are fields of the request.
    path: str
    summary: str
    request: type[m.Message]
    answer: type[m.Message]
    #: The answer's field that is the whole body, if the message isn't.
    part: str | None = None
    #: Fields of the request that the path decides.
    fixed: Mapping[str, bool] = field(default_factory=dict)

    @property
    def is_csv(self) -> bool:
        return self.path.endswith(".csv")

    @property
    def in_path(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @property
    def in_query(self) -> list[str]:
        taken = {*_NOT_PARAMETERS, *self.in_path, *self.fixed}
        return [name for name in self.request.model_fields if name not in taken]


#: The first that matches serves a path, so each CSV comes before its JSON.
RESOURCES = (
    Resource("/games", "The games on offer", m.ListGames, m.Games),
    Resource("/dailies/{game}", "Today's daily", m.GetDaily, m.DailyInfo),
    Resource(
        "/leaderboards/{game}/{board}.csv", "A leaderboard as CSV", m.GetLeaderboardCsv, m.Csv
    ),
    Resource(
        "/leaderboards/{game}/{board}", "A page of a leaderboard", m.GetLeaderboard, m.Leaderboard
    ),
    Resource("/players/{player}.csv", "A player's history as CSV", m.GetHistoryCsv, m.Csv),
    Resource("/players/{player}", "A player's profile", m.GetProfile, m.Profile),
    Resource("/races", "The public races under way", m.ListRaces, m.Races),
    Resource("/races/{race}", "A finished race's record", m.GetReplay, m.Replay, part="record"),
    Resource("/events", "The listed events that haven't finished", m.ListEvents, m.Events),
    Resource(
        "/events/{event}.csv",
        "An event's standings as CSV",
        m.GetEventCsv,
        m.EventCsv,
        fixed={"series": False},
    ),
    Resource("/events/{event}", "An event with its standings", m.GetEvent, m.EventInfo),
    Resource("/events/{event}/results", "An event's runs", m.GetEventResults, m.EventResults),
    Resource(
        "/events/{event}/series.csv",
        "The season table of an event's series as CSV",
        m.GetEventCsv,
        m.EventCsv,
        fixed={"series": True},
    ),
    Resource(
        "/events/{event}/series", "The season table of an event's series", m.GetSeries, m.Series
    ),
)
