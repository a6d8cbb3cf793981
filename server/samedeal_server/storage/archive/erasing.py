"""A settled race with one of its players made unknown. The moves stay, so it still verifies."""

import base64
import itertools
import json
import zlib
from typing import Any

from .shapes import RaceFields

# As boards and events show a player who is gone.
NAME = "Anonymous"
GHOST_PREFIX = "ghost-"

# People write these, so they may hold anything, and are no mention of a player.
_FREE_TEXT = {"seed", "name"}


def without_player(fields: RaceFields, player: str) -> RaceFields:
    """The player, and any ghost of them, gets a name that says nothing and an id of this race's."""
    free_ids = map("deleted-{}".format, itertools.count(1))
    alias = next(id for id in free_ids if f'{id}"' not in fields["result"])
    aliases = {player: alias, GHOST_PREFIX + player: GHOST_PREFIX + alias}
    erased = {}
    for name, text in fields.items():
        if name == "record":
            record = _json_without(zlib.decompress(base64.b64decode(text)).decode(), aliases)
            erased[name] = base64.b64encode(zlib.compress(record.encode())).decode()
        elif name in _FREE_TEXT or player not in text:
            erased[name] = text
        elif text.startswith(("{", "[")):
            erased[name] = _json_without(text, aliases)
        else:
            erased[name] = " ".join(aliases.get(word, word) for word in text.split(" "))
    return erased


def _json_without(text: str, aliases: dict[str, str]) -> str:
    return json.dumps(_without(json.loads(text), aliases), separators=(",", ":"))


def _without(value: Any, aliases: dict[str, str]) -> Any:
    if isinstance(value, str):
        return aliases.get(value, value)
    if isinstance(value, list):
        return [_without(item, aliases) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("id") in aliases:
        kind = {name: value[name] for name in ("bot", "ghost") if name in value}
        return {"id": aliases[value["id"]], "name": NAME, **kind}
    return {
        aliases.get(name, name): item if name in _FREE_TEXT else _without(item, aliases)
        for name, item in value.items()
    }
