"""A server's address, as people type or paste it."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from samedeal_protocol import pasted

from .errors import BadAddress

DEFAULT_PORT = 8765
DEFAULT_SERVER = f"localhost:{DEFAULT_PORT}"

_SECURE = {"ws": False, "http": False, "wss": True, "https": True}
_URL = re.compile(r"\b[a-z]{2,5}://(?:\[[^\s\]]*\])?[^\s<>|\"\]`»”]*", re.IGNORECASE)
_HOST_NAME = re.compile(r"[a-z0-9_.-]+")


@dataclass(frozen=True, slots=True)
class Address:
    secure: bool
    host: str
    port: int
    #: Where a proxy has mounted the server: empty, or a path with no slash at its end.
    prefix: str = ""

    @property
    def socket_url(self) -> str:
        return f"ws{str(self).removeprefix('http')}/ws"

    @property
    def loopback(self) -> bool:
        ip = _ip(self.host)
        if ip is None:
            return self.host.rstrip(".").rpartition(".")[2] == "localhost"
        return ip.is_loopback or ip.is_unspecified

    def __str__(self) -> str:
        """The address of the server's web page."""
        scheme, usual_port = ("https", 443) if self.secure else ("http", 80)
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == usual_port else f":{self.port}"
        return f"{scheme}://{host}{port}{self.prefix}"


def parse_addresses(servers: str | Iterable[str]) -> list[Address]:
    """One address, several with commas between them, or a list."""
    texts = _listed(servers) if isinstance(servers, str) else servers
    addresses = [parse_address(text) for text in texts if text.strip()]
    if not addresses:
        raise BadAddress(f"The server's address is empty. Write it as in {DEFAULT_SERVER}.")
    return addresses


def _listed(servers: str) -> list[str]:
    """Commas part addresses, but one that stands in a sentence with a link parts nothing."""
    return [servers] if pasted.page_link(servers) else servers.split(",")


def parse_address(text: str) -> Address:
    try:
        return _parse(_address_in(text))
    except ValueError as cause:
        raise BadAddress(
            f"{text!r:.80} is not a server's address: {cause}. "
            "Write host, host:port, http://… or ws://…."
        ) from None


def _address_in(text: str) -> str:
    """The address in a pasted link or sentence. An IPv6 address keeps its brackets and colons."""
    link = pasted.page_link(text)
    if link and link.server:
        return link.server
    if url := _URL.search(pasted.visible(text)):
        return url[0].rstrip(".,;:!?)*_~'’")
    typed = pasted.visible(text).strip()
    return typed if typed.startswith(("[", ":")) or _ip(typed) else pasted.unwrapped(typed)


def _parse(text: str) -> Address:
    bare = "://" not in text
    if ":" in text and _ip(text):
        text = f"[{text}]"
    parts = urlsplit(f"ws://{text}" if bare else text)
    if parts.scheme not in _SECURE:
        raise ValueError("its scheme is not http, https, ws or wss")
    if parts.username is not None:
        raise ValueError("it holds a user's name")
    try:
        port = parts.port
    except ValueError:
        port = 0
    if port == 0:
        raise ValueError("its port is not a number from 1 to 65535")
    secure = port == 443 if bare else _SECURE[parts.scheme]
    usual_port = DEFAULT_PORT if bare else 443 if secure else 80
    prefix = parts.path.rstrip("/").removesuffix("/index.html").removesuffix("/ws")
    return Address(secure, _host(parts.hostname), port or usual_port, quote(prefix, safe="/%"))


def _host(name: str | None) -> str:
    if not name:
        raise ValueError("it names no host")
    if _ip(name):
        return name
    try:
        name = name.encode("idna").decode()
    except UnicodeError:
        name = ""
    if not _HOST_NAME.fullmatch(name):
        raise ValueError("no host can have that name")
    return name


def _ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
