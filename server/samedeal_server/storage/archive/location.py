"""Where an archive is. This imports no database library, so a bad URL is refused at once."""

import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.data_dir import DataDir

_POSTGRES_SCHEMES = {"postgres", "postgresql", "postgresql+psycopg", "postgresql+psycopg2"}


@dataclass(frozen=True)
class Location:
    #: For messages: it has no password.
    name: str
    #: One of these two is set.
    file: Path | None = None
    postgres_url: str | None = field(default=None, repr=False)

    @property
    def is_yet_to_be_made(self) -> bool:
        return self.file is not None and not self.file.exists()


def choose(
    archive_url: str | None, redis_url: str | None, data_dir: Path | None
) -> Location | None:
    """The archive that these options mean. An external Redis has none unless one is named."""
    if archive_url:
        return locate(archive_url)
    return None if redis_url else sqlite_file(DataDir(data_dir).archive)


def sqlite_file(file: Path) -> Location:
    file = file.expanduser().absolute()
    return Location(str(file), file=file)


def locate(url: str) -> Location:
    scheme, _, rest = url.strip().partition("://")
    if scheme.lower() == "sqlite" and rest.startswith("/") and rest[1:] not in ("", ":memory:"):
        return sqlite_file(Path(rest[1:]))
    if scheme.lower() not in _POSTGRES_SCHEMES:
        raise StartupError(
            "The archive's URL should look like postgresql://user:password@host:5432/database "
            "or sqlite:////path/archive.sqlite."
        )
    # The driver would take a piece of such a password for the host, and quote it in its errors.
    if re.search(r"^[^@]*[/?#].*@|@.*@|%(?![0-9A-Fa-f]{2})|%00|[\s\[\]].*@", rest):
        raise StartupError(
            "The archive's URL can't be read: percent-encode any @ / ? # % [ ] or space in its "
            "password."
        )
    if find_spec("psycopg") is None:
        raise StartupError("PostgreSQL needs its driver: pip install 'psycopg[binary]'.")
    place = urlsplit("//" + re.sub(r"[\[\]]", "", rest.rpartition("@")[2]))
    return Location(f"PostgreSQL at {place.netloc}{place.path}", None, f"postgresql://{rest}")
