"""Claiming a player, signing in and out, and getting back in."""

import asyncio

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.players.finding import spelling
from samedeal_server.players.tokens import new_token, token_hash
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .guard import Guard
from .handles import clean_handle, looks
from .passwords import Passwords, check_new_password
from .recovery_codes import code_hash, new_recovery_code
from .shapes import DeviceList, Owner, own_token


class Accounts(Feature):
    """Anyone may ask, since a token from `identify` does as well as one from `hello`."""

    def __init__(self, store: Store, passwords: Passwords, guard: Guard) -> None:
        self._store = store
        self._passwords = passwords
        self._guard = guard

    @handles(m.Register, access=Access.ANYONE, costly=True)
    async def register(self, connection: Connection, ask: m.Register) -> m.Account:
        had = (await self._guard.owner(connection)).player.handle
        if had and spelling(had) == spelling(ask.handle):
            # The answer to the first try was lost, and the recovery code with it.
            again = m.NewRecoveryCode(ref=ask.ref, password=ask.password)
            return await self.new_recovery_code(connection, again)
        # On a thread, since the first call loads the table of look-alikes.
        handle = await asyncio.to_thread(clean_handle, ask.handle)
        check_new_password(ask.password, handle)
        claim = {
            "token": own_token(connection),
            "handle": handle,
            "spelling": spelling(handle),
            "looks": sorted(looks(handle)),
        }
        await self._store.call("accounts.accounts.read_may_register", **claim)
        async with self._passwords.turn(connection.address):
            password = await self._passwords.hash(ask.password)
        code = new_recovery_code()
        player = await self._store.fetch(
            m.Player,
            "accounts.accounts.register",
            **claim,
            password=password,
            code=code_hash(code),
            address=connection.address,
            device=ask.device,
        )
        if connection.player:
            connection.player = player
        return m.Account(ref=ask.ref, player=player, recovery_code=code)

    @handles(m.SignIn, access=Access.ANYONE, costly=True)
    async def sign_in(self, connection: Connection, ask: m.SignIn) -> m.SignedIn:
        token = new_token()
        async with self._guard.signing_in(connection.address, ask.handle, ask.password) as owner:
            await self._store.call(
                "accounts.accounts.sign_in",
                player=owner.player.id,
                verified=owner.password,
                token=token_hash(token),
                device=ask.device,
            )
        return m.SignedIn(ref=ask.ref, token=token, player=owner.player)

    @handles(m.ChangePassword, access=Access.ANYONE, costly=True)
    async def change_password(self, connection: Connection, ask: m.ChangePassword) -> m.Account:
        async with self._guard.confirming(connection, ask.password) as owner:
            check_new_password(ask.new_password, owner.player.handle or "")
            password = await self._passwords.hash(ask.new_password)
        return await self._renew(connection, ask, owner, password)

    @handles(m.NewRecoveryCode, access=Access.ANYONE, costly=True)
    async def new_recovery_code(self, connection: Connection, ask: m.NewRecoveryCode) -> m.Account:
        async with self._guard.confirming(connection, ask.password) as owner:
            return await self._renew(connection, ask, owner, None)

    @handles(m.CheckRecoveryCode, access=Access.ANYONE, costly=True)
    async def check_recovery_code(self, _: Connection, ask: m.CheckRecoveryCode) -> m.Account:
        return m.Account(ref=ask.ref, player=await self._holder_of(ask.code))

    @handles(m.Recover, access=Access.ANYONE, costly=True)
    async def recover_player(self, connection: Connection, ask: m.Recover) -> m.SignedIn:
        player = await self._holder_of(ask.code)
        token, password, code = new_token(), None, None
        if player.handle:
            if ask.new_password is None:
                raise Refusal(m.ErrorCode.BAD_MESSAGE, "That account needs a new password.")
            check_new_password(ask.new_password, player.handle)
            async with self._passwords.turn(connection.address):
                password = await self._passwords.hash(ask.new_password)
            code = new_recovery_code()
        await self._store.call(
            "accounts.recovery.recover",
            used=code_hash(ask.code),
            token=token_hash(token),
            device=ask.device,
            password=password,
            code=code and code_hash(code),
        )
        return m.SignedIn(ref=ask.ref, token=token, player=player, recovery_code=code)

    @handles(m.ListDevices, access=Access.ANYONE)
    async def list_devices(self, connection: Connection, ask: m.ListDevices) -> m.Devices:
        script = "accounts.accounts.read_devices"
        found = await self._store.fetch(DeviceList, script, token=own_token(connection))
        return m.Devices(ref=ask.ref, devices=found.devices)

    @handles(m.SignOut, access=Access.ANYONE)
    async def sign_out(self, connection: Connection, ask: m.SignOut) -> m.Devices:
        script, token = "accounts.accounts.sign_out", own_token(connection)
        left = await self._store.fetch(DeviceList, script, token=token, device=ask.device)
        return m.Devices(ref=ask.ref, devices=left.devices)

    async def _holder_of(self, code: str) -> m.Player:
        script = "accounts.recovery.read_holder"
        return await self._store.fetch(m.Player, script, used=code_hash(code))

    async def _renew(
        self, connection: Connection, ask: m.Message, owner: Owner, password: str | None
    ) -> m.Account:
        """A new password ends the recovery code too, since the old one was enough to make it."""
        code = new_recovery_code()
        await self._store.call(
            "accounts.accounts.renew",
            token=own_token(connection),
            verified=owner.password,
            password=password,
            code=code_hash(code),
        )
        return m.Account(ref=ask.ref, player=owner.player, recovery_code=code)
