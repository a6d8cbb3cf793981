"""Races, their runs, events and erased players."""

import uuid

from alembic import op
from sqlalchemy import BigInteger, Column, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    about = op.create_table(
        "about",
        Column("id", Text, primary_key=True),
        Column("writes", BigInteger, nullable=False),
    )
    op.bulk_insert(about, [{"id": uuid.uuid4().hex, "writes": 0}])
    op.create_table(
        "races",
        Column("race", Text, primary_key=True),
        Column("ended_at", BigInteger, nullable=False, index=True),
        Column("mode", Text, nullable=False),
        Column("record", LargeBinary, nullable=False),
        Column("fields", LargeBinary, nullable=False),
    )
    op.create_table(
        "runs",
        Column("race", Text, primary_key=True),
        Column("player", Text, primary_key=True, index=True),
        Column("score", BigInteger, nullable=False),
        Column("time_ms", BigInteger, nullable=False),
    )
    op.create_table(
        "events",
        Column("event", Text, primary_key=True),
        Column("ended_at", BigInteger, nullable=False, index=True),
        Column("contents", LargeBinary, nullable=False),
    )
    op.create_table("erased", Column("player", Text, primary_key=True))
