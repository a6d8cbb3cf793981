"""What an operator can look up that players can't: players by name, and sealed replays."""

import unicodedata
from contextlib import suppress

from samedeal_protocol import pasted
from samedeal_protocol.messages import ErrorCode, Player, Record, clean_name
from samedeal_protocol.messages.accounts import HANDLE_LENGTHS
from samedeal_server.races import records
from samedeal_server.refusals import Refusal
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

from .actions import Operator

_NAMESAKES_LISTED = 10


class Found(Shape):
    """A player, with what operators have done to them."""

    player: Player
    created_at: int
    banned: bool = False
    name_locked: bool = False
    #: The races in which their result is struck.
    struck: Items[str]


class _Players(Shape):
    players: Items[Found]


async def identify(store: Store, text: str) -> Found:
    """The one player that an id, a link to a profile, a name or a @handle means.

    An id comes before a name, so that nobody can shield a player by taking their id as a name.
    """
    if by_id := await _read(store, [pasted.player_id(text)]):
        return by_id[0]
    for name in _as_names(text):
        found = await _read(store, [], name)
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(each.player.id for each in found[:_NAMESAKES_LISTED])
            more = " and more" if len(found) > _NAMESAKES_LISTED else ""
            message = f"Several players have that name, so give an id: {ids}{more}."
            raise Refusal(ErrorCode.BAD_MESSAGE, message)
    message = "There is no player with that id or name. `find` looks for part of a name."
    raise Refusal(ErrorCode.NOT_FOUND, message)


async def search(store: Store, text: str, most: int) -> tuple[list[Found], int]:
    """Players whose names hold the text, shortest name first, and how many there are in all."""
    wanted, matches = _folded(text), set()
    async for step in store.scan("players.names.read_some"):
        matches |= {(len(name), name, id) for name, id in step["names"] if wanted in _folded(name)}
    # An account can match by both its name and its handle.
    ids = list(dict.fromkeys(id for *_, id in sorted(matches)))
    return await _read(store, ids[:most]), len(ids)


async def read_record(store: Store, operator: Operator, race: str) -> tuple[Record, bool]:
    """Any settled race's record, and whether it is still sealed for players."""
    found = await records.read_even_sealed(store, race)
    if found.sealed:
        script = "moderation.review.log_sealed_replay"
        await store.call(script, race=race, operator=operator.model_dump())
    return found


async def _read(store: Store, ids: list[str], name: str | None = None) -> list[Found]:
    script, most = "moderation.review.read_players", _NAMESAKES_LISTED + 1
    return (await store.fetch(_Players, script, ids=ids, name=name, most=most)).players


def _as_names(text: str) -> list[str]:
    """The text as typed, and then without what may have been pasted around it; then as a handle."""
    names = []
    for reading in text, pasted.unwrapped(text):
        with suppress(ValueError):
            names.append(clean_name(reading, longest=HANDLE_LENGTHS[-1] + 1))
    return names + [f"@{name}" for name in names]


def _folded(text: str) -> str:
    """Without letter case, accents, invisible marks and styled letters."""
    letters = unicodedata.normalize("NFKD", pasted.visible(text)).casefold()
    return " ".join("".join(char for char in letters if not unicodedata.combining(char)).split())
