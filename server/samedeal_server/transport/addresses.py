"""Whose connection this is, as the per-address caps count it."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from samedeal_server.errors import StartupError

__all__ = ["Addresses"]

# One subscriber usually holds a whole /64, and could otherwise be 2**64 clients.
IPV6_PREFIX = 64
UNKNOWN = "unknown"


class Addresses:
    """Names clients by address, believing X-Forwarded-For only from the operator's proxies."""

    def __init__(self, trusted_proxies: str) -> None:
        entries = (entry.strip() for entry in trusted_proxies.split(","))
        self._proxies = [_network(entry) for entry in entries if entry]

    def direct(self, host: str) -> str | None:
        """The client at the other end of a socket, or None if that is a trusted proxy."""
        address = _address(host)
        if address is None:
            return UNKNOWN
        return None if self._is_proxy(address) else _counted(address)

    def forwarded(self, proxy: str, forwarded_for: Sequence[str]) -> str:
        """The client behind a trusted proxy, given the X-Forwarded-For headers.

        Each proxy appends the address it saw, so all that stands left of the first untrusted
        hop was written by the client.
        """
        name = UNKNOWN
        for hop in [proxy, *reversed(",".join(forwarded_for).split(","))]:
            address = _address(hop)
            if address is None:
                break
            name = _counted(address)
            if not self._is_proxy(address):
                break
        return name

    def _is_proxy(self, address: IPv4Address | IPv6Address) -> bool:
        return any(address in network for network in self._proxies)


def _network(entry: str) -> IPv4Network | IPv6Network:
    try:
        network = ip_network(entry, strict=False)
    except ValueError:
        raise StartupError(
            f"--trusted-proxies holds {entry!r}, which isn't an address such as 10.0.0.5 "
            "or a network such as 10.0.0.0/8."
        ) from None
    if isinstance(network, IPv6Network) and (mapped := network.network_address.ipv4_mapped):
        return IPv4Network((mapped, network.prefixlen - 96))
    return network


def _address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    # Some proxies add the port: 192.0.2.1:4711 or [2001:db8::1]:4711.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return address.ipv4_mapped or address
    return address


def _counted(address: IPv4Address | IPv6Address) -> str:
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), IPV6_PREFIX), strict=False))
    return str(address)
