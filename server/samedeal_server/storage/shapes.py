"""The base of the models that go into scripts and come back. Redis keeps text, so they convert."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

T = TypeVar("T")
# Lua has one kind of table, and writes an empty one as {}.
Items = Annotated[list[T], BeforeValidator(lambda value: value or [])]


class Shape(BaseModel):
    # Seeds and tokens pass through here, and an error's text goes to the log.
    model_config = ConfigDict(hide_input_in_errors=True)
