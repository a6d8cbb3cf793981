"""The port that players connect to."""

import errno
import ipaddress
import socket

from samedeal_server.errors import StartupError

# Room for everyone reconnecting at once. The kernel lowers it to its own limit.
_BACKLOG = 65535


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise StartupError(
            f"Can't listen on {host!r}: --host takes an address or name of this machine, "
            "such as 127.0.0.1 or 0.0.0.0."
        ) from None
    # A name such as localhost has both kinds, and every client can reach the IPv4 one.
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        return socket.create_server(
            address,
            family=family,
            backlog=_BACKLOG,
            dualstack_ipv6=address[0] == "::" and socket.has_dualstack_ipv6(),
        )
    except OSError as error:
        cause = {
            errno.EADDRINUSE: "the port is already in use. Stop what holds it, or pass --port",
            errno.EACCES: "permission denied. Pass a --port above 1023",
            errno.EADDRNOTAVAIL: "this machine has no such address. Pass another --host",
        }.get(error.errno or 0, error.strerror)
        raise StartupError(f"Can't listen on {host} port {port}: {cause}.") from None


def browser_address(sock: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = sock.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "127.0.0.1"
    elif address.version == 6:
        host = f"[{host}]"
    return f"http://{host}:{port}"
