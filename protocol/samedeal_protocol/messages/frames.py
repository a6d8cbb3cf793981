"""Between frames and messages."""

import json
import re

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json

from .client import ClientMessage
from .codes import ErrorCode
from .fields import PROTOCOL_VERSION, Message, Ref
from .server import ServerMessage

MAX_NESTING = 16

_client = TypeAdapter[ClientMessage](ClientMessage).validator
_server = TypeAdapter[ServerMessage](ServerMessage).validator
_ref = TypeAdapter[Ref](Ref)
_STRINGS_AND_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


class BadMessage(ValueError):
    """A frame that is no valid message. `ref` is the frame's own, when that could be read."""

    def __init__(
        self, message: str, ref: Ref | None = None, code: ErrorCode = ErrorCode.BAD_MESSAGE
    ) -> None:
        super().__init__(message)
        self.ref = ref
        self.code = code


def encode(message: Message) -> bytes:
    """The message as UTF-8 JSON, to be sent as a text frame."""
    return message.__pydantic_serializer__.to_json(message)


def parse_client(frame: bytes | str) -> ClientMessage:
    """Read a client's frame, or raise `BadMessage` with the cause."""
    data = frame.encode(errors="surrogatepass") if isinstance(frame, str) else frame
    if data.count(b"{") + data.count(b"[") > MAX_NESTING and _depth(data) > MAX_NESTING:
        raise BadMessage(f"The frame is nested more than {MAX_NESTING} levels deep.")
    try:
        message: ClientMessage = _client.validate_json(data)
    except ValidationError as error:
        raise _explain(data, error) from None
    if message.type == "hello" and message.protocol != PROTOCOL_VERSION:
        raise _unsupported(message.protocol, message.ref)
    return message


def parse_server(frame: bytes | str) -> ServerMessage | None:
    """Read a server's frame. A type that this version doesn't know gives None."""
    try:
        message: ServerMessage = _server.validate_json(frame)
    except ValidationError as error:
        if error.errors()[0]["type"] == "union_tag_invalid":
            return None
        raise _explain(frame, error) from None
    return message


def _depth(data: bytes) -> int:
    deepest = depth = 0
    for token in _STRINGS_AND_BRACKETS.findall(data):
        depth += (token in b"[{") - (token in b"]}")
        deepest = max(deepest, depth)
    return deepest


def _unsupported(version: int, ref: Ref | None) -> BadMessage:
    text = f"This server speaks protocol {PROTOCOL_VERSION}, not {version!s:.20}."
    return BadMessage(text, ref, ErrorCode.UNSUPPORTED_PROTOCOL)


def _explain(frame: bytes | str, error: ValidationError) -> BadMessage:
    try:
        sent = from_json(frame)
    except ValueError as cause:
        return BadMessage(f"The frame is not valid JSON: {cause}.")
    if not isinstance(sent, dict):
        return BadMessage("A frame must be one JSON object.")
    try:
        ref = _ref.validate_python(sent.get("ref"), strict=True)
    except ValidationError:
        ref = None
    # Another version's hello may differ in any field, and the version is the cause.
    version = sent.get("protocol")
    if sent.get("type") == "hello" and type(version) is int and version != PROTOCOL_VERSION:
        return _unsupported(version, ref)
    first = error.errors()[0]
    if first["type"] == "union_tag_not_found":
        return BadMessage("The message has no `type`.", ref)
    if first["type"] == "union_tag_invalid":
        return BadMessage(f"There is no message of type {json.dumps(sent['type']):.40}.", ref)
    return BadMessage(_field_problem(first), ref)


def _field_problem(problem: ErrorDetails) -> str:
    kind, *path = problem["loc"] or ("the message",)
    field = ".".join(map(str, path))
    if path[:1] == ["ref"]:
        return "`ref` must be an integer below 2^53 or a string of up to 64 characters."
    if problem["type"] == "missing":
        return f"`{kind}` needs the field `{field}`."
    cause = problem["msg"].removeprefix("Value error, ")
    return f"`{field}` in `{kind}` is wrong: {cause[0].lower()}{cause[1:]}."
