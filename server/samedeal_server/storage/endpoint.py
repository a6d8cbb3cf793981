"""From a Redis URL to an open connection to the primary."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from redis.asyncio.connection import AbstractConnection, Connection, parse_url
from redis.asyncio.sentinel import Sentinel

from samedeal_server.errors import StartupError

_SENTINEL_PORT = 26379
_SENTINEL_TIMEOUT_S = 0.5


class Endpoint:
    """A redis://, rediss://, unix:// or redis[s]+sentinel:// URL."""

    def __init__(self, url: str) -> None:
        self._sentinel: Sentinel | None = None
        self._service = ""
        try:
            if url.partition("://")[0].lower().endswith("+sentinel"):
                self._options = self._read_sentinel_url(url)
            else:
                self._options = dict(parse_url(url))
                host, port = self._options.get("host", "localhost"), self._options.get("port", 6379)
                self.name = str(self._options.get("path") or f"{host}:{port}")
            self._make()
        except (ValueError, TypeError) as error:
            # The parser's own words may quote a piece of the password.
            cause = "an option is unknown" if isinstance(error, TypeError) else "it can't be read"
            raise StartupError(
                f"The Redis URL is wrong: {cause}. It should look like redis://[:password@]host:port"
                ", rediss://…, unix://PATH or redis+sentinel://host:port,host:port/SERVICE."
            ) from None

    def _read_sentinel_url(self, url: str) -> dict[str, Any]:
        parts = urlsplit(url.replace("[", "%5B").replace("]", "%5D"))
        login, at, hosts = parts.netloc.rpartition("@")
        self._service, _, db = parts.path.strip("/").partition("/")
        if not self._service:
            raise ValueError("no service")
        query = dict(parse_qsl(parts.query))
        password = query.pop("sentinel_password", None)
        scheme = parts.scheme.removesuffix("+sentinel")
        options = dict(parse_url(f"{scheme}://{login}{at}primary/{db}?{urlencode(query)}"))
        hosts = hosts.replace("%5B", "[").replace("%5D", "]")
        addresses = [urlsplit(f"//{host}") for host in hosts.split(",")]
        self._sentinel = Sentinel(
            [(address.hostname or "", address.port or _SENTINEL_PORT) for address in addresses],
            sentinel_kwargs={
                "password": password,
                "socket_timeout": _SENTINEL_TIMEOUT_S,
                "socket_connect_timeout": _SENTINEL_TIMEOUT_S,
                "ssl": scheme == "rediss",
                **{name: value for name, value in options.items() if name.startswith("ssl_")},
            },
        )
        self.name = f"{self._service} through Sentinel at {hosts}"
        return options

    def _make(self, primary: tuple[str, int] | None = None) -> AbstractConnection:
        # The callers time whole round trips, which is cheaper than timing each read and write.
        options: dict[str, Any] = self._options | {"protocol": 2, "socket_timeout": None}
        if primary:
            options["host"], options["port"] = primary
        connection: AbstractConnection = options.pop("connection_class", Connection)(**options)
        return connection

    async def connect(self) -> AbstractConnection:
        connection = self._make(await self._primary())
        try:
            await connection.connect()  # type: ignore[no-untyped-call]
        except BaseException:
            await connection.disconnect(nowait=True)
            raise
        return connection

    async def replaced(self, connection: AbstractConnection) -> bool:
        """Whether Sentinel, if there is one, names another primary than this connection's."""
        if not isinstance(connection, Connection) or (primary := await self._primary()) is None:
            return False
        return primary != (connection.host, connection.port)

    async def _primary(self) -> tuple[str, int] | None:
        return await self._sentinel.discover_master(self._service) if self._sentinel else None

    async def close(self) -> None:
        if self._sentinel is not None:
            await self._sentinel.aclose()
