"""The pages on which the player types something. Each is pushed over the page that led to it."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Checkbox, Input, Label, Static

from samedeal_protocol.messages.fields import NAME_LENGTH
from samedeal_protocol.pasted import unwrapped
from samedeal_protocol.printable import plain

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
        self.start(self.submit)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "submit":
            self.on_input_submitted()
        else:
            self.action_back()

    def value(self, name: str) -> str:
        return self.query_one(f"#{name}", Input).value


class NameForm(Form):
    heading = "Your name"
    verb = "Save"

    def fields(self) -> ComposeResult:
        yield field(
            "Name", "name", plain(self.client.player.name), f"up to {NAME_LENGTH} characters"
        )
        yield Label("To be this player on another device, run `samedeal token`.", classes="note")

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
        yield Checkbox("Open table: watchers see the boards live", compact=True)

    async def submit(self) -> None:
        await self.client.create_room(
            self.samedeal.game.id,
            seats=self._number("seats", 2, 16),
            time_limit_s=self._number("minutes", 1, 60) * 60,
            seed=self.value("seed") or None,
            open_table=self.query_one(Checkbox).value,
        )
        if not self.client.race:
            self.samedeal.go_back()

    def _number(self, name: str, least: int, most: int) -> int:
        typed = unwrapped(self.value(name))
        if not (typed.isdecimal() and least <= int(typed) <= most):
            raise BadRequest(f"{name.title()} must be a whole number from {least} to {most}.")
        return int(typed)


def field(label: str, name: str, value: str, hint: str) -> Horizontal:
    typed = Input(value, placeholder=hint, id=name, max_length=512, compact=True)
    return Horizontal(Label(label), typed, classes="field")
