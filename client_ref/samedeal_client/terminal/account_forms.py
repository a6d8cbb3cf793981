"""The forms that ask for a password, and the page that shows a recovery code."""

from collections.abc import Callable
from itertools import dropwhile

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label, Static

from samedeal_protocol.messages import Account

from .. import own_account
from ..errors import BadRequest
from .cards import ACCENT
from .forms import Form, field
from .page import Choice, Page


class RecoveryCodePage(Page):
    def __init__(self, code: str, done: Callable[[], object]) -> None:
        super().__init__()
        self._code = code
        self._done = done

    def heading(self) -> str:
        return "Your recovery code"

    def body(self) -> RenderableType:
        return Group(Text(self._code, f"bold {ACCENT}"), "", Text(own_account.KEEP_THE_CODE))

    def choices(self) -> list[Choice]:
        return [Choice("k", "I have kept it", self._done)]


class _PasswordForm(Form):
    def asks(self) -> ComposeResult:
        raise NotImplementedError

    def fields(self) -> ComposeResult:
        yield from self.asks()
        if warning := own_account.plain_text_warning(self.client):
            yield Static(warning, classes="note")

    def start_or_move_on(self) -> None:
        """Enter leads to the next empty field, as it does at a terminal's own prompts."""
        from_here = dropwhile(lambda each: not each.has_focus, self.query(Input))
        empty = [each for each in from_here if not each.value and not each.has_focus]
        if empty:
            empty[0].focus()
        else:
            super().start_or_move_on()

    def new_password(self) -> str:
        if self.value("new") != self.value("again"):
            raise BadRequest("The two passwords differ.")
        return self.value("new")

    def show_code(self, account: Account) -> None:
        assert account.recovery_code
        self.app.switch_screen(RecoveryCodePage(account.recovery_code, self.app.pop_screen))


class RegisterForm(_PasswordForm):
    heading = "Claim your player"
    verb = "Claim"

    def asks(self) -> ComposeResult:
        yield field("Handle", "handle", "", "2 to 24 letters and digits")
        yield from _twice("Password")

    async def submit(self) -> None:
        handle, device = self.value("handle"), own_account.device_name()
        self.show_code(await self.client.register(handle, self.new_password(), device=device))


class SignInForm(_PasswordForm):
    heading = "Sign in"
    verb = "Sign in"

    def asks(self) -> ComposeResult:
        yield field("Handle", "handle", "", "")
        yield _hidden("Password", "password")

    async def submit(self) -> None:
        typed, device = (self.value("handle"), self.value("password")), own_account.device_name()
        self.samedeal.become(await self.client.sign_in(*typed, device=device))


class RecoverForm(_PasswordForm):
    heading = "Set a new password"
    verb = "Sign in"

    def asks(self) -> ComposeResult:
        yield field("Code", "code", "", "your recovery code, or an operator's link")
        yield from _twice("New")

    async def submit(self) -> None:
        device = own_account.device_name()
        new = await self.client.recover(self.value("code"), self.new_password(), device=device)
        if new.recovery_code:
            self.samedeal.keep_token(new)
            page = RecoveryCodePage(new.recovery_code, lambda: self.samedeal.become(new))
            self.app.switch_screen(page)
        else:
            self.samedeal.become(new)


class PasswordForm(_PasswordForm):
    heading = "Change your password"
    verb = "Change"

    def asks(self) -> ComposeResult:
        yield _hidden("Present", "password")
        yield from _twice("New")
        yield Static("This signs out your other devices.", classes="note")
        yield Static("If you have forgotten it, run `samedeal account recover`.", classes="note")

    async def submit(self) -> None:
        self.show_code(
            await self.client.change_password(self.value("password"), self.new_password())
        )


class RecoveryCodeForm(_PasswordForm):
    heading = "A new recovery code"
    verb = "Replace the code"

    def asks(self) -> ComposeResult:
        yield _hidden("Password", "password")

    async def submit(self) -> None:
        self.show_code(await self.client.new_recovery_code(self.value("password")))


class DeleteForm(_PasswordForm):
    heading = "Delete your player"
    verb = "Delete for good"

    def asks(self) -> ComposeResult:
        if self.client.player.handle:
            yield _hidden("Password", "password")
        else:
            yield field("Confirm", "password", "", "type: delete")
        yield Static(own_account.DELETING, classes="note")

    async def submit(self) -> None:
        typed, has_account = self.value("password"), self.client.player.handle
        if not has_account and typed.strip().lower() != "delete":
            raise BadRequest("Type the word delete to go on.")
        await self.client.delete_account(typed if has_account else None)
        self.samedeal.become(None)


def _hidden(label: str, name: str, hint: str = "") -> Horizontal:
    typed = Input(placeholder=hint, id=name, password=True, compact=True)
    return Horizontal(Label(label), typed, classes="field")


def _twice(label: str) -> ComposeResult:
    yield _hidden(label, "new", "at least 8 characters")
    yield _hidden("Again", "again")
