"""The kinds of call in a batch. Each is one script, and passes its reply to those who wait."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json, to_json

from samedeal_protocol.messages import ErrorCode
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal


@dataclass(slots=True)
class Call:
    function: str
    args: bytes
    reply: "asyncio.Future[bytes]"
    #: Whether it may be one of `Reads`.
    may_share: bool

    def answer(self, reply: bytes, retried: bool) -> None:
        if self.reply.done():
            return
        if b'"refused":' in reply and "refused" in (found := from_json(reply)):
            refusal = Refusal(ErrorCode(found.pop("refused")), **found)
            # The first try may be the very reason that the second was turned away.
            self.reply.set_exception(StoreUnavailable() if retried else refusal)
        else:
            self.reply.set_result(reply)

    def fail(self) -> None:
        if not self.reply.done():
            self.reply.set_exception(StoreUnavailable())


@dataclass(slots=True)
class CombinedCall:
    """Many callers' items in one call, whose reply is a list with an answer for each."""

    function: str
    items: list[object] = field(default_factory=list)
    answers: "list[asyncio.Future[Any]]" = field(default_factory=list)

    @property
    def args(self) -> bytes:
        return to_json({"items": self.items})

    def answer(self, reply: bytes, retried: bool) -> None:
        for answer, value in zip(self.answers, from_json(reply), strict=True):
            if not answer.done():
                answer.set_result(value)

    def fail(self) -> None:
        for answer in self.answers:
            if not answer.done():
                answer.set_exception(StoreUnavailable())


@dataclass(slots=True)
class Reads:
    """Calls that write nothing, in one script: see lua/together.lua."""

    function = "storage.together.read_all"

    calls: list[Call]
    try_again: Callable[[Call], None]

    @property
    def args(self) -> bytes:
        return to_json([(call.function, call.args) for call in self.calls])

    def answer(self, reply: bytes, retried: bool) -> None:
        for call, line in zip(self.calls, reply.split(b"\n"), strict=True):
            if line:
                call.answer(line, retried)
            else:
                # Redis says on which line a script failed only if nothing caught the error.
                call.may_share = False
                self.try_again(call)

    def fail(self) -> None:
        for call in self.calls:
            call.fail()


Batch = list[Call | CombinedCall | Reads]
