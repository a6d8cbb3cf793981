"""The protocol's machine-readable specification, generated from the message models.

`python -m samedeal_protocol.spec` writes it to `schema.json` and `asyncapi.json`.
"""

from .async_api import asyncapi
from .json_schema import schema

__all__ = ["asyncapi", "schema"]
