"""Other people's text, made safe to print and left as it reads."""

import unicodedata

#: These reorder the text around them.
DIRECTION_MARKS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)


def is_control(char: str) -> bool:
    """Whether a terminal would obey the character. Joiners and emoji tags are ordinary text."""
    return char in DIRECTION_MARKS or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")


def plain(text: str) -> str:
    """One line, with each control character written as its escape."""
    return "".join(ascii(char)[1:-1] if is_control(char) else char for char in text)
