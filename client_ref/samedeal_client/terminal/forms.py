"""The pages on which the player types something. Each is pushed over the page that led to it."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Checkbox, Input, Label, Select, Static

from samedeal_protocol.messages import Room
from samedeal_protocol.messages.fields import NAME_LENGTH
from samedeal_protocol.pasted import unwrapped
from samedeal_protocol.printable import plain

from ..display import game_name
from ..errors import BadRequest, SamedealError
from ..wording import refusal_words
from .base import LiveScreen


class Form(LiveScreen):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "back"),
        ("down", "app.focus_next"),
        ("up", "app.focus_previous"),
    ]
    heading: ClassVar[str]
    verb: ClassVar[str]

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    async def submit(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="panel") as panel:
            panel.border_title = self.heading
            yield from self.fields()
            yield Static(id="problem", markup=False)
            with Horizontal():
                yield Button(f"{self.verb} (enter)", id="submit", compact=True)
                yield Button("Back (esc)", compact=True)

    def redraw(self) -> None:
        """A form shows only what is typed."""

    def failed(self, error: SamedealError) -> None:
        self.query_one("#problem", Static).update(Text(refusal_words(error)))

    def repeats(self, press: object) -> bool:
        return press not in ("escape", "enter")

    def action_back(self) -> None:
        self.app.pop_screen()

    def on_input_submitted(self) -> None:
        self.start_or_move_on()

    def start_or_move_on(self) -> None:
        self.start(self.submit)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "submit":
            self.on_input_submitted()
        else:
            self.action_back()

    def value(self, name: str) -> str:
        return self.query_one(f"#{name}", Input).value

    def number(self, name: str, least: int, most: int) -> int:
        typed = unwrapped(self.value(name))
        if not (typed.isdecimal() and least <= int(typed) <= most):
            raise BadRequest(f"{name.title()} must be a whole number from {least} to {most}.")
        return int(typed)

    def is_on(self, name: str) -> bool:
        return self.query_one(f"#{name}", Checkbox).value


class NameForm(Form):
    heading = "Your name"
    verb = "Save"

    def fields(self) -> ComposeResult:
        yield field(
            "Name", "name", plain(self.client.player.name), f"up to {NAME_LENGTH} characters"
        )

    async def submit(self) -> None:
        await self.client.set_name(self.value("name"))
        self.app.pop_screen()


class RoomForm(Form):
    heading = "Race friends"
    verb = "Open the room"

    def fields(self) -> ComposeResult:
        yield field("Seats", "seats", "2", "2 to 16")
        yield field("Minutes", "minutes", str(self.samedeal.game.time_limit_s // 60), "1 to 60")
        yield field("Seed", "seed", "", "none: the server picks a winnable deal")
        yield from _switches(open_table=False, host_plays=True)

    async def submit(self) -> None:
        await self.client.create_room(
            self.samedeal.game.id,
            seats=self.number("seats", 2, 16),
            time_limit_s=self.number("minutes", 1, 60) * 60,
            seed=self.value("seed") or None,
            open_table=self.is_on("open_table"),
            host_plays=self.is_on("host_plays"),
            yields=True,
        )
        if not self.client.race:
            self.samedeal.go_back()


class RoomSettingsForm(Form):
    heading = "Change the room"
    verb = "Save"

    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room

    def fields(self) -> ComposeResult:
        room = self._room
        games = dict.fromkeys([*(game.id for game in self.samedeal.games), room.game])
        names = [(game_name(game), game) for game in games]
        yield field("Seats", "seats", str(room.seats), "2 to 16")
        yield field("Minutes", "minutes", "", "1 to 60, to change the clock")
        choice = Select(names, value=room.game, allow_blank=False, compact=True)
        yield Horizontal(Label("Game"), choice, classes="field")
        yield from _switches(open_table=room.open_table, host_plays=room.host_plays)

    async def submit(self) -> None:
        await self.client.change_room(
            game=str(self.query_one(Select).value),
            seats=self.number("seats", 2, 16),
            time_limit_s=self.number("minutes", 1, 60) * 60 if self.value("minutes") else None,
            open_table=self.is_on("open_table"),
            host_plays=self.is_on("host_plays"),
        )
        if self.is_current:
            self.app.pop_screen()


def _switches(*, open_table: bool, host_plays: bool) -> ComposeResult:
    yield Checkbox(
        "Open table: watchers see the boards live", open_table, id="open_table", compact=True
    )
    yield Checkbox("You play too", host_plays, id="host_plays", compact=True)


def field(label: str, name: str, value: str, hint: str) -> Horizontal:
    typed = Input(value, placeholder=hint, id=name, max_length=512, compact=True)
    return Horizontal(Label(label), typed, classes="field")
