"""A room between its races."""

from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text

from samedeal_protocol.printable import plain

from ..display import clock, game_name, player_name
from .cards import ACCENT
from .page import Choice, Page


class RoomPage(Page):
    def heading(self) -> str:
        room = self.client.room
        return f"{game_name(room.game)} · room" if room else "Room"

    def body(self) -> RenderableType:
        room = self.client.room
        if room is None:
            return Text("You are no longer in the room.")
        code = plain(room.code)
        players = Text(", ").join(player_name(player) for player in room.players)
        notes = [
            room.time_limit_s and f"The clock is {clock(room.time_limit_s * 1000)}.",
            room.chosen_seed and "The host chose the deal, and may know it.",
            room.open_table and "Open table: watchers see the boards live.",
            "A race is under way." if room.race else "The race starts when the seats are full.",
        ]
        return Group(
            Text.assemble("Code  ", (f" {code} ", f"bold #101010 on {ACCENT}")),
            Text(f"Link  {self._link_to(code)}"),
            Text(),
            Text.assemble((f"{len(room.players)} of {room.seats}: ", "bold"), players),
            Text(),
            Text(" ".join(note for note in notes if note), "dim"),
        )

    def choices(self) -> list[Choice]:
        room, choices = self.client.room, []
        if room is None:
            return [Choice("escape", "Home", self.samedeal.go_back)]
        if room.players[0].id == self.client.player.id and len(room.players) > 1 and not room.race:
            start = partial(self.client.start_room, wait=False)
            choices.append(Choice("s", "Start now", partial(self.start, start)))
        return [
            *choices,
            Choice("c", "Copy the link", partial(self._copy, plain(room.code))),
            Choice("escape", "Leave the room", partial(self.start, self._leave)),
        ]

    def _link_to(self, code: str) -> str:
        return f"{self.client.server}/#/room/{code}"

    def _copy(self, code: str) -> None:
        self.app.copy_to_clipboard(self._link_to(code))
        self.app.notify("Copied, if your terminal allows it.")

    async def _leave(self) -> None:
        await self.client.leave_room()
        if not self.client.race:
            self.samedeal.go_back()
