"""Accounts: a handle and a password for a player, their devices, and their data.

Requests about one's own account need `hello`, or `identify` with a token, which takes no seat.
"""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from .fields import Id, Message, Model, Title, optional
from .results import PastRace, Player, Record

HANDLE_LENGTHS = range(2, 25)
PASSWORD_LENGTHS = range(8, 257)

Handle = Annotated[str, Field(max_length=256, description="The account's handle.")]
# The server checks a new password's length after normalising it, and says what is wrong with it.
_SECRET: dict[str, Any] = {"max_length": 1024, "repr": False}
_NEW_PASSWORD = "8 to 256 characters of any kind."
_DEVICE = "What to call this device in `devices`: up to 60 characters."
_CODE = "A recovery code or an operator's link, as pasted."


class _WithSecret(Message):
    """Neither the `repr` of such a message nor an error in making one shows its secrets."""

    model_config = ConfigDict(hide_input_in_errors=True)


class Register(_WithSecret):
    """Claim your player with a handle and a password. Answer: `account`.

    You keep your id, your token and all your results. A handle has 2 to 24 letters and digits of
    any script, with `_`, `-` or `.` between them. One that differs from another only in letter
    case or look-alike characters gives `handle_taken`. If you have chosen no name, the handle
    becomes your name.
    """

    type: Literal["register"] = "register"
    handle: Handle
    password: str = Field(description=_NEW_PASSWORD, **_SECRET)
    device: Title | None = optional(_DEVICE)


class SignIn(_WithSecret):
    """Get a token for one more device. Answer: `signed_in`. Needs no `hello`, and no invite key.

    The handle's letter case doesn't matter. A wrong handle and a wrong password both give
    `bad_credentials`.
    """

    type: Literal["sign_in"] = "sign_in"
    handle: Handle
    password: str = Field(description="The account's password.", **_SECRET)
    device: Title | None = optional(_DEVICE)


class ChangePassword(_WithSecret):
    """Set a new password, and sign out your other devices. Answer: `account`."""

    type: Literal["change_password"] = "change_password"
    password: str = Field(description="The present password.", **_SECRET)
    new_password: str = Field(description=_NEW_PASSWORD, **_SECRET)


class NewRecoveryCode(_WithSecret):
    """Replace your recovery code. Answer: `account`."""

    type: Literal["new_recovery_code"] = "new_recovery_code"
    password: str = Field(description="The account's password.", **_SECRET)


class CheckRecoveryCode(_WithSecret):
    """Find out whose code this is, without using it up. Answer: `account`. Needs no `hello`."""

    type: Literal["check_recovery_code"] = "check_recovery_code"
    code: str = Field(description=_CODE, **_SECRET)


class Recover(_WithSecret):
    """Use up a recovery code to set a new password. Answer: `signed_in`. Needs no `hello`.

    Every earlier token of the player stops working.
    """

    type: Literal["recover"] = "recover"
    code: str = Field(description=_CODE, **_SECRET)
    new_password: str | None = optional(f"{_NEW_PASSWORD} A guest has none.", **_SECRET)
    device: Title | None = optional(_DEVICE)


class ListDevices(Message):
    """See where your account is signed in. Answer: `devices`."""

    type: Literal["list_devices"] = "list_devices"


class SignOut(Message):
    """End a device's token, and close its connection. Answer: `devices`."""

    type: Literal["sign_out"] = "sign_out"
    device: Id | None = optional("An `id` from `devices`; by default, this device.")


class ExportData(Message):
    """Read what is stored about you, a page at a time. Answer: `exported_data`."""

    type: Literal["export_data"] = "export_data"
    cursor: str | None = optional("The `next` of the page before.", pattern=r"^[a-z][0-9]{1,9}$")


class DeleteAccount(_WithSecret):
    """Delete your player for good, even a guest. Answer: `account_deleted`.

    Your run is stopped and your connection closed. Others' replays then show an anonymous player.
    """

    type: Literal["delete_account"] = "delete_account"
    password: str | None = optional("The account's password. A guest has none.", **_SECRET)


class Account(_WithSecret):
    """Your account, after a change to it."""

    type: Literal["account"] = "account"
    player: Player = Field(description="You.")
    recovery_code: str | None = optional(
        "A new code for `recover`, in place of any earlier one. It is never sent again.", repr=False
    )


class SignedIn(_WithSecret):
    """The answer to `sign_in` and `recover`. Nothing has changed for this connection."""

    type: Literal["signed_in"] = "signed_in"
    token: str = Field(description="This device's own token, for `hello`.", repr=False)
    player: Player = Field(description="Whose token it is.")
    recovery_code: str | None = optional("After `recover`: the account's next code.", repr=False)


class Device(Model):
    """One token of an account."""

    id: str = Field(description="For `sign_out`. It is no secret.")
    name: str | None = optional("What the device called itself.")
    signed_in_at: int = Field(description="When it got its token.")
    seen_at: int = Field(description="When it last said `hello`, or else when it signed in.")
    current: bool = Field(description="True for the device that asks.")


class Devices(Message):
    """Where your account is signed in."""

    type: Literal["devices"] = "devices"
    devices: list[Device] = Field(description="The latest seen first; none for a guest.")


class ExportedData(Message):
    """One page of a player's data. The whole is the first page, with all pages' lists joined."""

    type: Literal["exported_data"] = "exported_data"
    data: dict[str, Any] | None = optional("On the first page: all but the races, by subject.")
    races: list[PastRace] = Field(description="Lines of your history, newest first.")
    replays: list[Record] = Field(description="Records of your races, unless sealed or expired.")
    next: str | None = optional("The `cursor` of the next page, if there is one.")


class AccountDeleted(Message):
    """The answer to `delete_account`."""

    type: Literal["account_deleted"] = "account_deleted"


AccountRequest = (
    Register
    | SignIn
    | ChangePassword
    | NewRecoveryCode
    | CheckRecoveryCode
    | Recover
    | ListDevices
    | SignOut
    | ExportData
    | DeleteAccount
)
AccountAnswer = Account | SignedIn | Devices | ExportedData | AccountDeleted
