"""How a player is shown. Anyone can take any name, so a badge after it says who has it."""

import re

from rich.text import Text

from samedeal_protocol.messages import Player
from samedeal_protocol.printable import plain

_DELETED = re.compile(r"(ghost-)?(anonymous|deleted)(-|$)")
_STYLES = {"account": "not dim cyan", "bot": "magenta", "house": "yellow"}


def player_name(player: Player, width: int | None = None) -> Text:
    """The name and its badge. To fit in `width`, the badge is shortened and the name is cut."""
    name, style = Text(plain(player.name)), _STYLES.get(_kind(player), "dim")
    if player.handle == player.name and not (player.bot or player.ghost):
        whole = Text.assemble(("@", style), name)
    else:
        whole = Text.assemble(name, (f" [{_badge(player)}]", style))
    if width is None or whole.cell_len <= width:
        return whole
    word = "ghost" if player.ghost else "bot" if player.bot else ""
    if _kind(player) in ("house", "deleted") or player.handle:
        # These need no code: the server chose the name, or it is a handle and starts with @.
        name = Text(f"@{plain(player.handle)}" if player.handle else name.plain, style)
        mark = f" {word}" if word and player.handle else ""
    else:
        name.remove_suffix(f" {_code(player)}")
        mark = f" {word}#{_code(player)}"
    name.truncate(max(width - len(mark), 2), overflow="ellipsis")
    return Text.assemble(name, (mark, style))


def player_label(player: Player, width: int | None = None) -> str:
    """`player_name` for a sentence."""
    return player_name(player, width).plain


def _kind(player: Player) -> str:
    if player.ghost == "house":
        return "house"
    if _DELETED.match(player.id):
        return "deleted"
    return "bot" if player.bot else "account" if player.handle else "guest"


def _code(player: Player) -> str:
    """The start of the id, which the server chose. A ghost has its player's."""
    return plain(player.id.removeprefix("ghost-")[:4].upper())


def _badge(player: Player) -> str:
    kind = _kind(player)
    if kind in ("house", "deleted"):
        return kind
    words = ["ghost"] if player.ghost else []
    if player.bot or not (player.handle or player.ghost):
        words.append(kind)
    if player.handle:
        words.append(f"@{plain(player.handle)}")
    elif player.name != f"Guest {_code(player)}":
        words.append(_code(player))
    return " ".join(words)
