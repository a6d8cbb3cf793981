"""The base of every message, and the field types that several messages share."""

import datetime
import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..pasted import room_code
from ..printable import is_control

PROTOCOL_VERSION = 1
NAME_LENGTH = 24
TITLE_LENGTH = 60

# Letters and symbols by category, but drawn as nothing.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0")
# What copying adds around right-to-left text. An override is refused: it changes the reading.
_MARKS = re.compile("[\u061c\u200e\u200f\ufeff]")
_WRAPPED = re.compile("[\u202a\u202b\u2066-\u2068]([^\u202a-\u202e\u2066-\u2069]*)[\u202c\u2069]")
_EDGES = " \u200b\u202a\u202b\u202c\u2066\u2067\u2068\u2069"


def clean_name(text: str, longest: int = NAME_LENGTH) -> str:
    """Trim and normalise a name, or raise ValueError saying what is wrong with it."""
    unmarked = _WRAPPED.sub(r"\1", _MARKS.sub("", text)).strip().strip(_EDGES)
    name = unicodedata.normalize("NFC", unmarked)
    for char in name:
        if is_control(char):
            raise ValueError(f"a name can't hold the control character U+{ord(char):04X}")
    name = " ".join(name.split())
    if not 1 <= len(name) <= longest:
        raise ValueError(f"a name has 1 to {longest} characters, not {len(name)}")
    if all(
        char in _BLANKS or unicodedata.category(char) in ("Cf", "Mn", "Me", "Zs") for char in name
    ):
        raise ValueError("a name needs at least one visible character")
    return name


def _real_date(text: str) -> str:
    datetime.date.fromisoformat(text)
    return text


def optional(description: str, **limits: Any) -> Any:
    """A field that is left out of the frame when it has no value."""
    return Field(None, description=description, exclude_if=lambda value: value is None, **limits)


Name = Annotated[str, AfterValidator(clean_name)]
Title = Annotated[str, AfterValidator(lambda text: clean_name(text, TITLE_LENGTH))]
Date = Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"), AfterValidator(_real_date)]
Seed = Annotated[str, Field(min_length=1, max_length=64)]
Ref = Annotated[str, Field(max_length=64)] | Annotated[int, Field(gt=-(2**53), lt=2**53)]
Id = Annotated[str, Field(max_length=64)]
RaceId = Annotated[Id, Field(description="The race's id.")]
GameId = Annotated[Id, Field(description="An `id` from `games`, such as `bobby`; an open set.")]
TypedCode = Annotated[
    str,
    Field(
        max_length=512,
        description="A room's code or its link, as pasted: letter case, spaces, dashes and the "
        "punctuation around it don't matter.",
    ),
    AfterValidator(room_code),
]
Mode = Annotated[
    str,
    Field(
        description="`ranked`, `rematch`, `room`, `daily`, `past_daily`, `practice`, `house`, "
        "`ghost` or `event`; an open set."
    ),
]
Score = Annotated[
    int, Field(description="The run's best so far: cards on the foundations, or Spider's points.")
]
Commitment = Annotated[str, Field(description="The hex SHA-256 of `commit:GAME:SEED`.")]


class Model(BaseModel):
    """Known fields are strict and unknown ones are ignored."""

    model_config = ConfigDict(strict=True, extra="ignore", frozen=True)


class Message(Model):
    """One frame."""

    type: str
    ref: Ref | None = optional("Chosen by the client; a request's answer or error echoes it.")
