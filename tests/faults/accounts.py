"""What a player in the crowd does with an account, and whether the store has kept it all."""

import hashlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import argon2

import samedeal_client as sd


@dataclass
class AccountSeen:
    handle: str
    # There are two if the answer to a change never came. Nothing more is then done with it.
    passwords: list
    # The tokens of other devices.
    signed_in: list = field(default_factory=list)
    signed_out: list = field(default_factory=list)
    refused: bool = False


async def use_account(client, accounts, rng):
    """Claim the player, or else sign another device in, or change the password."""
    account, password = accounts.get(client.player.id), f"password {rng.random()}"
    if account is None:
        # Drawn from few enough that some are taken.
        handle = f"racer{rng.randrange(2 * len(accounts) + 4)}"
        with suppress(sd.HandleTaken):
            await client.register(handle, password)
            accounts[client.player.id] = AccountSeen(handle, [password])
    elif len(account.passwords) == 1:
        try:
            if account.signed_in and rng.random() < 0.5:
                await _change_password(client, account, password)
            else:
                device = await client.sign_in(account.handle, account.passwords[0])
                account.signed_in.append(device.token)
        except (sd.BadCredentials, sd.NotAllowed):
            account.refused = True


async def _change_password(client, account, password):
    others, account.signed_in = account.signed_in, []
    account.passwords.append(password)
    with suppress(sd.Unavailable):
        await client.change_password(*account.passwords)
        account.passwords = [password]
        account.signed_out += others


def account_faults(accounts, store):
    """Pairs of a kind and a sentence."""
    for player, account in accounts.items():
        stored = store.values.get(f"sd:player:{player}", {})
        if stored.get("handle") != account.handle:
            yield "lost account", f"{player} doesn't have the handle {account.handle}"
        elif account.refused or not any(_fits(stored, each) for each in account.passwords):
            yield "lost account", f"{account.handle} doesn't have the password that was set"
        if any(_owner(store, token) != player for token in account.signed_in):
            yield "lost account", f"a device of {account.handle} is no longer signed in"
        if any(_owner(store, token) for token in account.signed_out):
            yield "lost account", f"a device of {account.handle} is signed in again"
    handles = Counter(fields.get("handle") for fields in store.under("player").values())
    for handle, owners in handles.items():
        if handle and owners > 1:
            yield "doubled handle", f"{owners} players are {handle}"


def _fits(stored, password):
    with suppress(argon2.exceptions.VerifyMismatchError):
        return argon2.PasswordHasher().verify(stored["password"], password)
    return False


def _owner(store, token):
    return store.values.get(f"sd:token:{hashlib.sha256(token.encode()).hexdigest()}")
