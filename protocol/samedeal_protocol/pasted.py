"""Links, codes, ids and keys, out of whatever chat programs and keyboards wrap around them."""

import datetime
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from .pages import PAGES

EVENT_CODE_LENGTH = 8

_AROUND = " \t\r\n.,;:!?…。、'\"`´*_~|<>()[]{}«»‹›„“”‚‘’「」『』【】¿¡"
# A link ends at a space, or at what closes it in Markdown, Slack, HTML or a quotation.
_REST = r"""[^\s<>|"\]`«»“”?]*"""
_AFTER_HASH = re.compile(rf"(?:#|%23)/({_REST})")
_HOST = r"https?://[^\s/]+|\[[0-9a-f:]+\](?::\d+)?|localhost|\w[\w-]*[.:][\w.:-]+"
_WITH_PATH = re.compile(rf"(?<![\w.:/-])({_HOST}|)(/{_REST})", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:\[[0-9a-fA-F:]+\]|[\w.:/%~-])+")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ORDINARY = _FULL_WIDTH | dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" "))
_DASHES_AND_SPACES = re.compile(r"[\s\-\u2010-\u2015\u2212]")
# Typed on a Cyrillic or Greek keyboard, these look like the letters of a code.
_LATIN = str.maketrans("АСЕНКМРТХУΑΕΗΚΜΝΡΤΧΥ", "ACEHKMPTXYAEHKMNPTXY")


@dataclass(frozen=True, slots=True)
class PageLink:
    """A link to a page of the browser client, as `SERVER/room/CODE` or `SERVER/#/room/CODE`."""

    #: The address before the page. It is empty if only the rest was pasted.
    server: str
    #: The page's name and then its arguments, decoded, as in `("room", "CODE")`.
    page: tuple[str, ...]

    def after(self, *names: str) -> str | None:
        """The argument that follows these names, if this is that page."""
        start, rest = self.page[: len(names)], self.page[len(names) :]
        return rest[0] if rest and tuple(map(str.lower, start)) == names else None


def visible(text: str) -> str:
    """The text without invisible marks, and with full-width characters and spaces made ordinary."""
    normal = text.translate(_ORDINARY)
    return "".join(char for char in normal if unicodedata.category(char) != "Cf")


def unwrapped(text: str) -> str:
    """The text without the quotes, brackets, emphasis and punctuation around it."""
    return visible(text).strip(_AROUND)


def page_link(text: str) -> PageLink | None:
    """The first link to a page in the text. Its end may still carry a sentence's punctuation."""
    text = visible(text)
    found = _AFTER_HASH.search(text)
    if found is None:
        links = (_page_in_path(*link) for link in _WITH_PATH.findall(text))
        return next(filter(None, links), None)
    address = text[: found.start()].rpartition(" ")[2].partition("?")[0]
    server = "".join(_ADDRESS.findall(address)[-1:]).lstrip("_~.:")
    return PageLink(server, tuple(unquote(part) for part in found[1].split("/") if part))


def _page_in_path(host: str, path: str) -> PageLink | None:
    parts = [unquote(part) for part in path.partition("#")[0].split("/")]
    names = [unwrapped(part).lower() for part in parts]
    for at, name in enumerate(names):
        if name in PAGES and not _is_proxys(name, names[at + 1 :]):
            server = host and "/".join([host, *path.split("/")[1:at], ""])
            return PageLink(server, (name, *filter(None, parts[at + 1 :])))
    return None


def _is_proxys(name: str, rest: list[str]) -> bool:
    """Whether a page's name is only the path under which a proxy has the site, as in `/race/`."""
    if not rest:
        return name in ("ghost", "race", "replay", "room")
    return rest[0] in ("", "ws", "index.html") or (rest[0] in PAGES and name != "watch")


def room_code(text: str) -> str:
    """A room's code, from the code in any letter case, or from a link to join or watch it."""
    link = page_link(text)
    code = link and (link.after("room") or link.after("watch", "room"))
    code = unwrapped(code or unwrapped(text).rpartition(":")[2])
    return _DASHES_AND_SPACES.sub("", code).upper().translate(_LATIN)


def event_key(text: str) -> str:
    """An event's code in capitals or its id in lower case, from either or from its link."""
    link = page_link(text)
    key = room_code((link and link.after("event")) or text)
    return key if len(key) == EVENT_CODE_LENGTH else key.lower()


def race_id(text: str) -> str:
    """A race's id, from the id or from a link to any of its pages."""
    link = page_link(text)
    pages = ("replay",), ("ghost",), ("analysis",), ("watch", "race")
    race = link and next(filter(None, (link.after(*page) for page in pages)), None)
    return _last_word(race or text)


def player_id(text: str) -> str:
    """A player's id, from the id or from a link to their profile."""
    link = page_link(text)
    return unwrapped((link and link.after("player")) or text).lower()


def token(text: str) -> str:
    """A player's token, from the token or from their private link."""
    link = page_link(text)
    return _last_word((link and link.after("key")) or text)


def recovery_code(text: str) -> str:
    """A recovery code without its dashes, from the code in any letter case or from its link."""
    link = page_link(text)
    return room_code((link and link.after("recover")) or text)


def invite_keys(text: str) -> list[str]:
    """What an invite key or its link may mean, to be tried in order.

    An operator may choose any text, so punctuation at a key's ends may or may not be part of it.
    """
    link = page_link(text)
    key = (link and link.after("invite")) or text
    trimmed = visible(key).strip()
    readings = (key, trimmed, trimmed[:-1] if trimmed[-1:] in _AROUND else "", unwrapped(key))
    return list(dict.fromkeys(reading for reading in readings if reading)) or [text]


def day(text: str) -> datetime.date:
    """A date with its year first. Other orders differ by country, so they raise ValueError."""
    found = re.fullmatch(r"(\d{4})\D+(\d\d?)\D+(\d\d?)\D?|(\d{4})(\d\d)(\d\d)", unwrapped(text))
    if found:
        year, month, number = (int(part) for part in found.groups() if part)
        with suppress(ValueError):
            return datetime.date(year, month, number)
    raise ValueError("write a day of the calendar as year-month-day, as in 2026-12-20")


def _last_word(text: str) -> str:
    """Ids and tokens are in lower case, but a phone's keyboard starts with a capital."""
    return unwrapped("".join(unwrapped(text).split()[-1:])).lower()
