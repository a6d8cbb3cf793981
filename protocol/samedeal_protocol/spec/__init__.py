"""The protocol's machine-readable specification, generated from the message models.

`python -m samedeal_protocol.spec` writes the published copies and the reference page.
"""

from .async_api import asyncapi
from .json_schema import schema

__all__ = ["asyncapi", "schema"]
