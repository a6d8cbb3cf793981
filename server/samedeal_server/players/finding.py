"""Finding a player by their handle, however it is typed."""

import unicodedata

from samedeal_server.storage.store import Store

# Persian and the Indic scripts spell with these, and a handle may have them only there.
JOINERS = "\u200c\u200d"


async def id_of(store: Store, player: str) -> str:
    """The id of the player whom a request names by id or by @handle."""
    if not player.startswith("@"):
        return player
    found = await store.call("players.players.read_holder", spelling=spelling(player))
    return str(found["player"])


def spelling(text: str) -> str:
    """What a handle is found by when its owner types it, in any letter case."""
    return without_case(as_meant(text))


def as_meant(text: str) -> str:
    """Without what comes along when a handle is pasted, and with styled letters made plain."""
    normal = unicodedata.normalize("NFKC", text)
    seen = (char for char in normal if unicodedata.category(char) != "Cf" or char in JOINERS)
    return "".join(seen).strip().removeprefix("@")


def without_case(text: str) -> str:
    # The Turkish capital İ folds to an i with a second dot.
    folded = unicodedata.normalize("NFKC", text.casefold()).replace("i\u0307", "i")
    return "".join(char for char in folded if char not in JOINERS)
