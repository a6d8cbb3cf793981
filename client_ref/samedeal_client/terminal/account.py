"""The player's account: claiming it, signing in and out, its devices, and its data."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text

from samedeal_protocol.messages import Device
from samedeal_protocol.printable import plain

from .. import own_account
from ..naming import player_label
from .account_forms import (
    DeleteForm,
    PasswordForm,
    RecoverForm,
    RecoveryCodeForm,
    RegisterForm,
    SignInForm,
)
from .confirming import ConfirmPage
from .forms import Form, NameForm
from .page import Choice, Page


class AccountPage(Page):
    def heading(self) -> str:
        return "Your account"

    def body(self) -> RenderableType:
        player = self.client.player
        guest = " Your results hang on one file on this computer until you claim your player."
        return Text(f"You are {player_label(player)}.{'' if player.handle else guest}")

    def choices(self) -> list[Choice]:
        def opens(key: str, label: str, screen: type[Form | Page], note: str = "") -> Choice:
            return Choice(key, label, lambda: self.app.push_screen(screen()), note)

        if self.client.player.handle:
            own = [
                opens("v", "Devices", DevicesPage, "see them, sign one out"),
                opens("p", "Change password", PasswordForm),
                opens("r", "New recovery code", RecoveryCodeForm),
                Choice("o", "Sign out", self._ask_to_sign_out),
            ]
        else:
            own = [
                opens("c", "Claim your player", RegisterForm, "a handle and a password; no email"),
                self.asking("s", "Sign in", partial(self._replace_guest, SignInForm)),
                self.asking("r", "Use a recovery code", partial(self._replace_guest, RecoverForm)),
            ]
        return [
            *own,
            opens("n", "Your name", NameForm, plain(self.client.player.name)),
            self.asking("d", "Download your data", self._download),
            opens("x", "Delete your player", DeleteForm),
            Choice("escape", "Back", self.app.pop_screen),
        ]

    async def _replace_guest(self, form: type[Form]) -> None:
        async def go_on() -> None:
            self.app.switch_screen(form())

        left = await own_account.what_would_be_left(self.client)
        self.app.push_screen(ConfirmPage(f"{left} Go on?", go_on) if left else form())

    def _ask_to_sign_out(self) -> None:
        async def sign_out() -> None:
            await self.client.sign_out()
            self.samedeal.become(None)

        question = "Sign out? You will need your password to come back."
        self.app.push_screen(ConfirmPage(question, sign_out))

    async def _download(self) -> None:
        path = own_account.data_file_name().absolute()
        await own_account.save_data(self.client, path)
        self.notify(f"Saved in {plain(str(path))}", markup=False, timeout=10)


class DevicesPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._others: list[Device] | None = None

    def heading(self) -> str:
        return "Your other devices"

    def body(self) -> RenderableType:
        return Text("None is signed in." if self._others == [] else "Pick one to sign it out.")

    def choices(self) -> list[Choice]:
        others = self._others or []
        # Past nine, devices are picked with the cursor, since 1 would act before the 2 of 12.
        mark = "#" if len(others) > 9 else ""
        picks = [
            Choice(f"{mark}{number}", own_account.device_line(device), partial(self._ask, device))
            for number, device in enumerate(others, 1)
        ]
        return [*picks, Choice("escape", "Back", self.app.pop_screen)]

    def reload(self) -> None:
        async def load() -> None:
            self._show(await self.client.devices())

        self.attempt(load, "load")

    def _show(self, devices: list[Device]) -> None:
        self._others = [device for device in devices if not device.current]

    def _ask(self, device: Device) -> None:
        async def sign_out() -> None:
            self._show(await self.client.sign_out(device))

        self.app.push_screen(ConfirmPage(f"Sign out {own_account.device_line(device)}?", sign_out))
