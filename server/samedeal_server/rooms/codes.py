"""A room's code is all that it takes to get in, so guessing codes is limited."""

from collections.abc import Iterator
from contextlib import contextmanager

from samedeal_protocol.messages import ErrorCode
from samedeal_server.rates import AddressLimit
from samedeal_server.refusals import Refusal


@contextmanager
def trying_code(wrong_codes: AddressLimit, address: str) -> Iterator[None]:
    wrong_codes.check(address)
    try:
        yield
    except Refusal as refusal:
        if refusal.code == ErrorCode.NOT_FOUND:
            wrong_codes.count(address)
        raise
