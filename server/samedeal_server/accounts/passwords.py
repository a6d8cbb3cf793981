"""Hashing passwords with Argon2id: one at a time, on a thread, so that moves don't wait for it."""

import asyncio
import secrets
import unicodedata
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

import argon2

from samedeal_protocol.messages import ErrorCode
from samedeal_protocol.messages.accounts import PASSWORD_LENGTHS
from samedeal_server.players.finding import spelling
from samedeal_server.refusals import Refusal

T = TypeVar("T")

MOST_WAITING = 256
#: Enough for a class behind one router, and too few for one address to fill the queue.
MOST_WAITING_AN_ADDRESS = 64
_RETRY_MS = 2000

# One lane, so that a hash takes one core however many there are.
_ARGON2 = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def check_new_password(password: str, handle: str) -> None:
    length, least, most = len(_normal(password)), PASSWORD_LENGTHS[0], PASSWORD_LENGTHS[-1]
    if length not in PASSWORD_LENGTHS:
        raise Refusal(ErrorCode.BAD_MESSAGE, f"A password has {least} to {most} characters.")
    if spelling(password) == spelling(handle):
        raise Refusal(ErrorCode.BAD_MESSAGE, "A password can't be the same as the handle.")


class Passwords:
    """Hash or verify only within a `turn`. `now` is the store's clock.

    With `lifted`, one address may fill the whole queue.
    """

    def __init__(self, now: Callable[[], int], lifted: bool) -> None:
        self._now = now
        self._most_an_address = MOST_WAITING if lifted else MOST_WAITING_AN_ADDRESS
        self._waiting: Counter[str] = Counter()
        self._turn = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1, "passwords")

    @asynccontextmanager
    async def turn(self, address: str) -> AsyncIterator[None]:
        """Wait in the node's queue, or be refused at once if that is full."""
        if self._waiting.total() >= MOST_WAITING or self._waiting[address] >= self._most_an_address:
            message = "Too many people are signing in just now: try again in a moment."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_at=self._now() + _RETRY_MS)
        self._waiting[address] += 1
        try:
            async with self._turn:
                yield
        finally:
            self._waiting -= Counter([address])

    async def hash(self, password: str) -> str:
        return await self._on_thread(lambda: _ARGON2.hash(_normal(password)))

    async def verify(self, stored: str | None, password: str) -> bool:
        """With nothing stored it takes as long, so the time doesn't tell that a handle is free."""
        if stored is None:
            await self.hash(secrets.token_hex())
            return False
        try:
            return await self._on_thread(lambda: _ARGON2.verify(stored, _normal(password)))
        except argon2.exceptions.VerifyMismatchError:
            return False

    async def _on_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def _normal(password: str) -> str:
    """Keyboards differ in how they encode an accent or a space."""
    return unicodedata.normalize("NFKC", password)
