"""The archive's tables. A change takes a new file in migrations/versions, and its number here."""

from sqlalchemy import BigInteger, Column, LargeBinary, MetaData, Table, Text

REVISION = "1"

metadata = MetaData()

#: One row. Every change begins by adding to `writes`, so its lock lets one writer in at a time.
about = Table(
    "about",
    metadata,
    Column("id", Text, primary_key=True),
    Column("writes", BigInteger, nullable=False),
)
races = Table(
    "races",
    metadata,
    Column("race", Text, primary_key=True),
    Column("ended_at", BigInteger, nullable=False, index=True),
    Column("mode", Text, nullable=False),
    # Both are JSON under zlib: the `Record`, and the other fields of the race's hash.
    Column("record", LargeBinary, nullable=False),
    Column("fields", LargeBinary, nullable=False),
)
runs = Table(
    "runs",
    metadata,
    Column("race", Text, primary_key=True),
    Column("player", Text, primary_key=True, index=True),
    Column("score", BigInteger, nullable=False),
    Column("time_ms", BigInteger, nullable=False),
)
events = Table(
    "events",
    metadata,
    Column("event", Text, primary_key=True),
    Column("ended_at", BigInteger, nullable=False, index=True),
    # A `FinishedEvent`, as JSON under zlib.
    Column("contents", LargeBinary, nullable=False),
)
#: The ids of deleted players, so that a race which arrives late is stored without them too.
erased = Table("erased", metadata, Column("player", Text, primary_key=True))
