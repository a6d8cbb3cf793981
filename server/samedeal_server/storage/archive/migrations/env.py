"""Alembic runs this, within the transaction that engines.py has begun and locked."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
