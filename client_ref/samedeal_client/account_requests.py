"""The part of `Client` that is about accounts.

An anonymous client can sign in and recover. After `identify` with a token it can do the rest too,
without taking the player's seat.
"""

from typing import Any, TypeVar

from samedeal_protocol import messages
from samedeal_protocol.messages import Account, Device, Message, Player, SignedIn

from .connection import Dropped
from .errors import SamedealError, Unavailable, checked
from .link import Link

M = TypeVar("M", bound=Message)


class AccountRequests:
    _link: Link
    _player: Player | None

    async def register(self, handle: str, password: str, *, device: str | None = None) -> Account:
        """Claim your player. Keep the answer's `recovery_code`, which is given only once."""
        request = checked(messages.Register, handle=handle, password=password, device=device)
        account = await self._link.ask(request, Account)
        self._player = self._player and account.player
        return account

    async def sign_in(self, handle: str, password: str, *, device: str | None = None) -> SignedIn:
        """Get a `token` of the account's for `connect`. This client stays who it is."""
        request = checked(messages.SignIn, handle=handle, password=password, device=device)
        return await self._link.ask(request, SignedIn)

    async def change_password(self, password: str, new_password: str) -> Account:
        """Set a new password. Your other devices are signed out, and the recovery code is new."""
        request = checked(messages.ChangePassword, password=password, new_password=new_password)
        return await self._ask_once(request, Account)

    async def new_recovery_code(self, password: str) -> Account:
        """Replace your recovery code."""
        return await self._link.ask(checked(messages.NewRecoveryCode, password=password), Account)

    async def check_recovery_code(self, code: str) -> Player:
        """Whose recovery code or operator's link this is. It isn't used up."""
        request = checked(messages.CheckRecoveryCode, code=code)
        return (await self._link.ask(request, Account)).player

    async def recover(
        self, code: str, new_password: str | None, *, device: str | None = None
    ) -> SignedIn:
        """Use up a recovery code or an operator's link, and sign out every device."""
        request = checked(messages.Recover, code=code, new_password=new_password, device=device)
        return await self._ask_once(request, SignedIn)

    async def devices(self) -> list[Device]:
        """Where your account is signed in, the latest seen first."""
        return (await self._link.ask(messages.ListDevices(), messages.Devices)).devices

    async def sign_out(self, device: Device | str | None = None) -> list[Device]:
        """End a device's token, by default this client's own, and give the devices left."""
        id = device.id if isinstance(device, Device) else device
        return (
            await self._link.ask(checked(messages.SignOut, device=id), messages.Devices)
        ).devices

    async def export_data(self) -> dict[str, Any]:
        """All that is stored about you, as values for `json.dump`."""
        page = await self._link.ask(messages.ExportData(), messages.ExportedData)
        data = page.data or {}
        races: dict[str, object] = {}
        replays: dict[str, object] = {}
        while page.next:
            page = await self._link.ask(
                messages.ExportData(cursor=page.next), messages.ExportedData
            )
            # A race that ends meanwhile pushes another onto two pages.
            races |= {past.race: past.model_dump() for past in page.races}
            replays |= {record.race: record.model_dump() for record in page.replays}
        return data | {"races": [*races.values()], "replays": [*replays.values()]}

    async def delete_account(self, password: str | None = None) -> None:
        """Delete your player for good. A guest has no password."""
        request = checked(messages.DeleteAccount, password=password)
        await self._ask_once(request, messages.AccountDeleted)

    async def _ask_once(self, request: Message, answer_type: type[M]) -> M:
        """For a request whose success would make its repeat fail, as if it had been wrong."""
        # If the socket has died unnoticed, this is the request that finds it out.
        await self._link.ask(messages.Ping(), messages.Pong)
        try:
            answer = await (await self._link.ready()).ask(request)
        except Dropped:
            raise Unavailable(
                "The connection dropped: this may or may not have happened."
            ) from None
        if not isinstance(answer, answer_type):
            raise SamedealError(f"The server answered `{request.type}` with `{answer.type}`.")
        return answer
