"""A room between its races: who is in it, how they stand, and the host's controls."""

from functools import partial

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import Player, Room
from samedeal_protocol.pages import link_to
from samedeal_protocol.printable import plain

from ..display import clock, game_name, player_name
from ..naming import player_label
from ..wording import counted
from .cards import ACCENT
from .confirming import RemovePage
from .forms import RoomSettingsForm
from .invite import InvitePage
from .page import Choice, Page
from .watch_screen import watch_pasted

_STATUS_STYLES = {"away": "bright_red", "ready": f"bold {ACCENT}", "racing": "#7dd3fc"}
_MEMBER_ROWS = 6


class RoomPage(Page):
    def heading(self) -> str:
        room = self.client.room
        return f"{game_name(room.game)} · room" if room else "Room"

    def body(self) -> RenderableType:
        room = self.client.room
        if room is None:
            return Text("You are no longer in the room.")
        seated = len(room.players) - (not room.host_plays)
        terms = [
            f"{seated} of {room.seats} seats",
            room.time_limit_s and f"clock {clock(room.time_limit_s * 1000)}",
            room.open_table and "open table",
            not room.host_plays and "the host doesn't play",
        ]
        notes = [
            room.chosen_seed and "The host chose the deal, and may know it.",
            _last_result(room),
            _next_step(room),
        ]
        return Group(
            Text.assemble(
                (f" {plain(room.code)} ", f"bold #101010 on {ACCENT}"), f" {self._invitation()}"
            ),
            Text(" · ".join(term for term in terms if term), "dim"),
            _members(room),
            Text(" ".join(note for note in notes if note), "dim"),
        )

    def choices(self) -> list[Choice]:
        room, client = self.client.room, self.client
        if room is None:
            return [Choice("escape", "Home", self.samedeal.go_back)]
        hosting = room.players[0].id == client.player.id
        choices = []
        if room.status.get(client.player.id) == "ready":
            choices.append(self.asking("n", "Not ready", partial(client.set_ready, False)))
        elif room.host_plays or not hosting:
            choices.append(self.asking("r", "Ready", client.set_ready))
        if hosting:
            choices += self._hosts_choices(room)
        if room.race or room.last:
            choices.append(self.asking("w", "Watch" if room.race else "The last race", self._watch))
        if room.game in GAMES:
            choices.append(
                self.asking("p", "Practise meanwhile", partial(client.practice, room.game))
            )
        return [
            *choices,
            Choice("i", "Invite", self._invite, InvitePage.NOTE),
            self.asking("escape", "Leave the room", self._leave),
        ]

    def _hosts_choices(self, room: Room) -> list[Choice]:
        client, push = self.client, self.app.push_screen
        choices = []
        if room.race:
            choices.append(
                self.asking("e", "End the race", client.end_room_race, "if nobody is moving")
            )
        else:
            if len(room.players) - (not room.host_plays) > 1:
                start = (
                    partial(client.start_room, wait=False)
                    if room.host_plays
                    else self._start_others
                )
                choices.append(self.asking("s", "Start now", start, "with those who are here"))
            choices.append(
                Choice(
                    "c",
                    "Change the room",
                    lambda: push(RoomSettingsForm(room)),
                    "game, seats, clock",
                )
            )
        if len(room.players) > 1:
            removal = partial(
                RemovePage, room.players[1:], self._remove, "They can join again with the code."
            )
            choices.append(Choice("x", "Remove someone", lambda: push(removal())))
        return choices

    def _invitation(self) -> str:
        room = self.client.room
        return link_to(self.client.server, "room", room.code if room else "")

    def _invite(self) -> None:
        self.app.push_screen(InvitePage(self._invitation()))

    async def _remove(self, member: Player) -> None:
        await self.client.remove_member(member.id)

    async def _start_others(self) -> None:
        await self.client.start_room_for_others()
        await self._watch()

    async def _watch(self) -> None:
        self.app.push_screen(await watch_pasted(self.client, self._invitation(), may_play=False))

    async def _leave(self) -> None:
        await self.client.leave_room()
        if not self.client.race:
            self.samedeal.go_back()


def _members(room: Room) -> Table:
    cells = []
    for member in room.players:
        status, tally = room.status.get(member.id, "here"), room.tally.get(member.id)
        name = player_name(member)
        won = f"won {tally.wins} of {tally.races}" if tally else ""
        if len(room.players) > _MEMBER_ROWS:
            name = player_name(member, 11)
            won = str(tally.wins) if tally else ""
        elif member is room.players[0]:
            name.append(" (host)", "dim")
        cells.append((name, Text(plain(status), _STATUS_STYLES.get(status, "dim")), won))
    table = Table.grid(padding=(0, 1))
    for row in range(min(len(cells), _MEMBER_ROWS)):
        table.add_row(*(part for cell in cells[row::_MEMBER_ROWS] for part in cell))
    return table


def _last_result(room: Room) -> str:
    if room.last is None:
        return ""
    best = (f"{player_label(each.player, 18)} ({each.score})" for each in room.last.standings[:3])
    return f"Last race: {', '.join(best)}."


def _next_step(room: Room) -> str:
    if room.race:
        return "A race is under way."
    if away := list(room.status.values()).count("away"):
        return f"Waiting for {counted(away, 'member')} to come back."
    if room.last or room.full:
        return "The next race starts when all are ready."
    return "The race starts when the seats are full, or all are ready."
