"""An event between its races: the standings, what comes next, and the organiser's controls."""

import datetime
from functools import partial

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from samedeal_protocol.messages import EventHeader, EventInfo, Player
from samedeal_protocol.pages import link_to
from samedeal_protocol.printable import plain

from ..display import clock, game_name, player_name
from ..errors import NotFound, SamedealError
from ..events import Event
from ..wording import counted
from .cards import ACCENT
from .confirming import ConfirmPage, RemovePage
from .invite import InvitePage
from .lesson import after_lesson
from .page import Choice, Page

_REFRESH_S = 5
_HOUR_MS = 3_600_000


def stage(event: EventHeader, now: int) -> str:
    """Where the event stands, in a few words."""
    if event.state == "finished":
        return "called off" if event.cancelled else "finished"
    if event.state == "open":
        return f"starts {_when(event.starts_at, now)}" if event.starts_at else "not started"
    if event.rounds is None:
        return f"ends {_when(event.ends_at, now)}" if event.ends_at else "under way"
    if event.racing:
        return f"round {event.round} of {event.rounds} is under way"
    when = _when(event.next_at, now) if event.next_at else "is next"
    return f"round {event.round + 1} of {event.rounds} {when}"


def _when(at: int, now: int) -> str:
    if at - now < _HOUR_MS:
        return f"in {clock(at - now + 999)}"
    local = datetime.datetime.fromtimestamp(at / 1000)
    return f"{local.day} {local:%b, %H:%M}"


class EventPage(Page):
    """The player comes back to it after each race, until they close it."""

    def __init__(self, event: str, info: EventInfo | None = None) -> None:
        super().__init__()
        self._event = event
        self.samedeal.event = event
        self._info = info

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_S, self._poll)

    def reload(self) -> None:
        self.attempt(partial(self.client.event, self._event), "load")

    def hear(self, event: Event) -> None:
        if isinstance(event, EventInfo) and event.event == self._event:
            self._info = event

    def failed(self, error: SamedealError) -> None:
        super().failed(error)
        if isinstance(error, NotFound) and self._info is None:
            self._close()

    def heading(self) -> str:
        return plain(self._info.name) if self._info else "Event"

    def body(self) -> RenderableType:
        info = self._info
        if info is None:
            return Text("Loading…")
        length = counted(info.rounds, "round") if info.rounds else f"arena, {info.minutes} min"
        games = ", ".join(map(game_name, dict.fromkeys(info.games)))
        own = ""
        if info.own and info.state != "finished":
            own = " You are paused." if info.own.status == "paused" else " You are in."
        if info.own and info.own.played:
            own += f" Your rank: {info.own.rank} of {info.total}."
        now = stage(info, self.client.now())
        return Group(
            Text.assemble(
                (f" {plain(info.code)} ", f"bold #101010 on {ACCENT}"), f" {length} · {games}"
            ),
            Text(f"{now[0].upper()}{now[1:]}.{own}", "bold"),
            _standings(info, self.client.player.id)
            if info.standings
            else Text("Nobody has joined yet.", "dim"),
        )

    def choices(self) -> list[Choice]:
        info, client, choices = self._info, self.client, []
        if info and info.state != "finished":
            if info.own and info.own.status == "in":
                label = "Withdraw" if info.state == "open" else "Pause"
                choices.append(self.asking("p", label, partial(client.leave_event, info)))
            else:
                label = "Come back" if info.own else "Join"
                join = partial(self.start, partial(client.join_event, info))
                game = info.games[info.round % len(info.games)]
                choices.append(Choice("j", label, after_lesson(self.samedeal, game, join)))
            if info.organiser and info.organiser.id == client.player.id:
                choices += self._organisers_choices(info)
            invite = partial(InvitePage, link_to(client.server, "event", info.code))
            choices.append(
                Choice("i", "Invite", lambda: self.app.push_screen(invite()), InvitePage.NOTE)
            )
        note = "you stay in, and are taken to each race" if info and info.own and choices else ""
        return [*choices, Choice("escape", "Back", self._close, note)]

    def _organisers_choices(self, info: EventInfo) -> list[Choice]:
        client, push, choices = self.client, self.app.push_screen, []
        if info.state == "open" or (info.rounds and not info.racing):
            label = "Start" if info.state == "open" else "Start the next round"
            choices.append(self.asking("s", label, partial(client.start_event, info)))
        elif info.rounds:
            end = partial(client.end_round, info)
            choices.append(self.asking("e", "End the round", end, "if nobody is moving"))
        if info.standings:
            choices.append(self.asking("x", "Remove someone", self._pick_removal))
        question = "Cancel the event? It ends with the standings that it has."
        cancel = partial(ConfirmPage, question, partial(client.cancel_event, info))
        return [*choices, Choice("c", "Cancel the event", lambda: push(cancel()))]

    async def _pick_removal(self) -> None:
        async def remove(player: Player) -> None:
            await self.client.remove_entrant(self._event, player.id)

        players = [line.player for line in (await self.client.event(self._event)).standings]
        self.app.push_screen(RemovePage(players, remove, "They can't join again."))

    def _poll(self) -> None:
        """The server pushes changes only to an event's players and its organiser."""
        if self._info and not self._info.own and self._info.state != "finished":
            self.reload()

    def _close(self) -> None:
        self.samedeal.event = None
        self.samedeal.go_back()


def _standings(info: EventInfo, own_id: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("#", justify="right")
    table.add_column("Player", no_wrap=True)
    for heading in ("Points", "Score"):
        table.add_column(heading, justify="right")
    table.add_column("Latest", no_wrap=True)
    for line in info.standings:
        name = player_name(line.player)
        if line.status == "paused" and info.state != "finished":
            name.append(" (paused)", "dim")
        latest = " ".join("–" if points is None else str(points) for points in line.by_round[-6:])
        table.add_row(
            str(line.rank),
            name,
            str(line.points),
            str(line.score),
            latest + (" ×2" if line.doubled else ""),
            style=f"bold {ACCENT}" if line.player.id == own_id else None,
        )
    return table
