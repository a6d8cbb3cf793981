"""The message models by `type`, and what their docstrings say of them."""

import inspect
import re
from typing import Any, get_args

from pydantic import BaseModel

from ..messages import ClientMessage, Message, ServerMessage


def _by_type(union: Any) -> dict[str, type[Message]]:
    return {model.model_fields["type"].default: model for model in get_args(get_args(union)[0])}


REQUESTS = _by_type(ClientMessage)
SERVER_MESSAGES = _by_type(ServerMessage)


def paragraphs(model: type[BaseModel]) -> list[str]:
    """A model's docstring, unwrapped."""
    return [" ".join(text.split()) for text in inspect.cleandoc(model.__doc__ or "").split("\n\n")]


def answers(request: type[Message]) -> list[str]:
    """The types of message that can answer a request and echo its `ref`, besides `error`."""
    named = re.search(r"Answer: `(\w+)`(?:, or `(\w+)`)?", paragraphs(request)[0])
    if named is None:
        raise ValueError(f"The docstring of {request.__name__} must name its answer.")
    return [kind for kind in named.groups() if kind]
