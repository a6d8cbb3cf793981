"""What an operator can set. Each field is a flag and a SAMEDEAL_* variable."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from samedeal_protocol.games import GAMES, get_game
from samedeal_server.storage.archive.location import Location, choose

DAYS_IN_REDIS = 90


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SAMEDEAL_", env_ignore_empty=True)

    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8765, ge=0, le=65535, description="The port; 0 picks a free one.")
    data_dir: Path | None = Field(None, description="Where the embedded Redis keeps its files.")
    redis_url: str | None = Field(None, description="Use this Redis instead of the embedded one.")
    archive_url: str | None = Field(
        None,
        repr=False,
        description="The database for finished races. With the embedded Redis: SQLite, beside it.",
    )
    workers: int = Field(1, ge=1, le=256, description="Nodes to run on this port.")
    countdown: float = Field(3, ge=0, le=60, description="Seconds before a race starts.")
    no_rate_limits: bool = Field(False, description="Lift the rates and the per-address caps.")
    max_connections: int = Field(20_000, ge=1, description="Connections that one node holds.")
    trusted_proxies: str = Field(
        "", description="Comma-separated addresses or networks whose X-Forwarded-For is believed."
    )
    allowed_origins: str = Field(
        "", description="Comma-separated sites whose pages may open a websocket. By default, any."
    )
    invite_key: str | None = Field(None, description="New players must present this key.")
    games: Annotated[tuple[str, ...], NoDecode] = Field(
        default_factory=lambda: tuple(GAMES),
        min_length=1,
        description=f"Comma-separated games to offer, in order. By default: {', '.join(GAMES)}.",
    )
    house_after: float | None = Field(
        None,
        ge=0,
        le=3600,
        description="Seconds after which a bot in the queue gets a rated race against the house.",
    )
    deal_supply: int = Field(
        100, ge=1, le=100_000, description="The most deals that a node keeps ready for a game."
    )
    keep_races_days: int | None = Field(
        None,
        ge=1,
        le=3650,
        description="Days to keep a race's replay. By default: for good, "
        f"or {DAYS_IN_REDIS} if there is no archive.",
    )
    flaky: bool = Field(
        False, description="Drop connections and delay frames, to test a client's resume logic."
    )
    log_level: str = Field("info", pattern="^(debug|info|warning|error)$", description="Log level.")

    @property
    def days_in_redis(self) -> int:
        """For how long Redis keeps a finished race or event that no archive is to have."""
        return self.keep_races_days or DAYS_IN_REDIS

    def archive(self) -> Location | None:
        return choose(self.archive_url, self.redis_url, self.data_dir)

    @field_validator("games", mode="before")
    @classmethod
    def _game_ids(cls, given: str | Iterable[str]) -> tuple[str, ...]:
        ids = re.findall(r"[^\s,]+", given.lower()) if isinstance(given, str) else given
        return tuple(dict.fromkeys(get_game(id.replace("-", "_")).id for id in ids))
