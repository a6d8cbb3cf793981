"""What goes into the archive, and comes back."""

from typing import NamedTuple

from samedeal_server.storage.shapes import Items, Shape

#: A settled race's hash, field for field as Redis held it.
RaceFields = dict[str, str]


class Mark(Shape):
    """What Redis knows of the archive that it has handed races to. See storage/lua/archive.lua."""

    name: str = ""
    #: None until a node has reached the archive.
    id: str | None = None
    #: An archive that has had fewer is an older copy, and lacks races that Redis has let go of.
    writes: int = 0


class FinishedEvent(Shape):
    event: str
    ended_at: int
    header: dict[str, str]
    #: Player and status in turn.
    entrants: Items[str]
    results: Items[str]


class KeptResult(NamedTuple):
    race: str
    fields: RaceFields


class ArchiveError(Exception):
    """The archive can't be used. The message is one line for the operator, with no password."""
