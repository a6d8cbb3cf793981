"""The commands of `samedeal-admin` for a private server's read-only keys."""

import sys
from typing import Annotated

import typer

from samedeal_protocol.messages.fields import TITLE_LENGTH, clean_name
from samedeal_protocol.table_output import AsCsv, AsJson, form_of
from samedeal_protocol.tables import Table, time_cell
from samedeal_server.api import keys as api_keys

from .admin_store import RedisUrlOption, on_store
from .backup import DataDirOption, fail
from .moderate import ReasonOption, operator


def _cleaned(name: str) -> str:
    try:
        return clean_name(name, TITLE_LENGTH)
    except ValueError as error:
        fail(f"That name won't do: {error}.")


NameArgument = Annotated[
    str, typer.Argument(help="What the key is for, such as 'club site'.", callback=_cleaned)
]


def issue_key(
    name: NameArgument,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Print a new read-only key, for a private server's HTTP API and embeds."""
    acting = operator(reason)
    print(on_store(lambda store: api_keys.issue(store, name, acting), data_dir, redis_url))
    print("Copy it now: it can't be shown again.", file=sys.stderr)


def revoke_key(
    name: NameArgument,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Make a read-only key stop working, at once and on every node."""
    acting = operator(reason)
    on_store(lambda store: api_keys.revoke(store, name, acting), data_dir, redis_url)
    print("Revoked.")


def keys(
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the read-only keys by name."""
    form = form_of(as_json, as_csv)
    found = on_store(api_keys.read_all, data_dir, redis_url)
    rows = [[key.name, time_cell(key.issued_at), time_cell(key.revoked_at)] for key in found]
    if form:
        form.print(Table(["Name", "Issued (UTC)", "Revoked (UTC)"], rows))
        return
    for name, issued, revoked in rows:
        end = f", revoked {revoked:%Y-%m-%d %H:%M} UTC" if revoked else ""
        print(f"{name}: issued {issued:%Y-%m-%d %H:%M} UTC{end}")
    if not rows:
        print("No key has been issued.")
