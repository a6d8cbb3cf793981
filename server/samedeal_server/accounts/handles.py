"""What a handle may be, and which handles count as the same."""

import unicodedata
from functools import cache

import precis_i18n

from samedeal_protocol.messages import ErrorCode
from samedeal_protocol.messages.accounts import HANDLE_LENGTHS
from samedeal_server.players.finding import JOINERS, as_meant, without_case
from samedeal_server.refusals import Refusal

_USERNAME = precis_i18n.get_profile("UsernameCasePreserved")
_BETWEEN = "_-."
# These would pass for the server itself, or for somebody who has no account.
_RESERVED = ("admin", "anonymous", "guest", "house", "moderator", "operator", "samedeal")


def clean_handle(text: str) -> str:
    """A new handle as it will be shown: a username by RFC 8265, with little punctuation."""
    typed = as_meant(text)
    if len(typed) not in HANDLE_LENGTHS:
        raise _wrong(
            f"has {HANDLE_LENGTHS[0]} to {HANDLE_LENGTHS[-1]} characters, not {len(typed)}"
        )
    for char in typed:
        if unicodedata.category(char)[0] not in "LMN" and char not in _BETWEEN + JOINERS:
            what = "a space" if char.isspace() else f"U+{ord(char):04X}"
            shown = f"“{char}”" if char.isprintable() and not char.isspace() else what
            raise _wrong(f"has only letters, digits, “_”, “-” and “.”, so not {shown}")
    if not typed[0].isalnum() or typed[-1] in _BETWEEN:
        raise _wrong("begins and ends with a letter or a digit")
    try:
        handle: str = _USERNAME.enforce(typed)
    except UnicodeEncodeError as error:
        if "bidi" in error.reason:
            raise _wrong("can't mix left-to-right and right-to-left writing") from None
        raise _wrong(f"can't hold the character U+{ord(error.object[error.start]):04X}") from None
    if any(looks(handle) & looks(word) for word in _RESERVED):
        raise Refusal(ErrorCode.HANDLE_TAKEN, "That handle is reserved.")
    return handle


def looks(handle: str) -> set[str]:
    """How the handle looks as it is written, and in lower case. No two handles share either.

    Both are needed, since “Ida” is the same as “ida” but looks like “lda”.
    """
    shapes = _skeleton(handle), _skeleton(without_case(handle))
    # A capital's look-alike can have another in lower case, and that one can be a capital.
    return {without_case(_skeleton(without_case(shape))) for shape in shapes}


def _skeleton(text: str) -> str:
    """The skeleton of Unicode's UTS #39: each character as the one that it is taken for."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """The library links each look-alike to its prototype, and each prototype to all of them."""
    # Imported late: only a new account needs the table, and loading it would slow every start.
    from confusable_homoglyphs.confusables import confusables_data

    def bare(entry: str) -> str:
        """Right-to-left characters come between direction marks."""
        return entry.strip("\u200e")

    prototypes = {}
    for entry, links in confusables_data.items():
        if len(bare(entry)) == 1 and len(links) == 1:
            other = links[0]["c"]
            is_pair = len(confusables_data[other]) == 1 and len(bare(other)) == 1
            prototypes[ord(bare(entry))] = min(bare(entry), bare(other)) if is_pair else bare(other)
    return prototypes


def _wrong(rule: str) -> Refusal:
    return Refusal(ErrorCode.BAD_MESSAGE, f"A handle {rule}.")
