"""Freeze what this release promises: `python -m tests.compat.freeze v1`."""

import argparse
import asyncio
import datetime
import json
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from samedeal_client.address import DEFAULT_SERVER, parse_addresses
from samedeal_client.identities import TokenFile
from samedeal_protocol.spec import schema
from tests.spec.recording import new_server
from tests.spec.transcript import play

from .command_line import command_line, run
from .frozen import BOT, HERE, TUNED
from .python_names import python_names
from .routes import metrics, routes
from .store_story import Story
from .store_text import dump


def main():
    parser = argparse.ArgumentParser("python -m tests.compat.freeze", description=__doc__)
    parser.add_argument("version", help="v1, v1.1, v2…")
    parser.add_argument("--force", action="store_true", help="replace a version not yet released")
    parser.add_argument("--into", type=Path, default=HERE, help="where versions are kept")
    asked = parser.parse_args()
    if not re.fullmatch(r"v\d+(\.\d+)*", asked.version):
        parser.error(f"a version looks like v1 or v1.1, not {asked.version!r}")
    target = asked.into / asked.version
    if target.exists() and not asked.force:
        parser.exit(1, f"{target} is frozen. Only if it was never released, pass --force.\n")
    with tempfile.TemporaryDirectory() as scratch:
        # A recording that fails leaves the former one as it was.
        draft = Path(scratch, asked.version)
        asyncio.run(record(draft))
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(draft, target)
    print(f"Froze {target}")


async def record(folder):
    (folder / "replays").mkdir(parents=True)
    _write(folder / "schema.json", json.dumps(schema(), indent=2) + "\n")
    _write(folder / "python.json", _line_each(python_names()))
    _write(folder / "commands.json", _line_each(command_line()))
    await _traffic(folder)
    await _store(folder)


async def _traffic(folder):
    with new_server() as (server, redis):
        today = datetime.datetime.fromtimestamp(redis.now() / 1000, datetime.UTC).date()
        sketch = (HERE / "traffic_sketch.txt").read_text("utf-8").replace("TODAY", str(today))
        sketch = sketch.replace("YESTERDAY", str(today - datetime.timedelta(days=1)))
        _write(folder / "traffic.txt", await play(server.ws, sketch, loose=TUNED))
        _write(folder / "routes.json", _line_each(routes(server)))
        _write(folder / "metrics.json", _line_each(metrics(server)))


async def _store(folder):
    archive = folder.parent / "archive.sqlite"
    archive_url = f"sqlite:///{archive}"
    with new_server(days_ago=1, archive_url=archive_url) as (server, redis):
        story = Story(server, redis)
        players = await story.settled()
        for title, race in story.replays.items():
            file = folder / "replays" / f"{title}.json"
            run("samedeal", "replay", race, "-s", server.address, "-o", file)
        reads = await story.reads(players)
        _tokens(folder / "config", server, players[0].token)
        await story.use_a_quota(archive_url)
        away = await story.without_archive(archive)
        facts = await story.under_way()
        # With no goodbye, so that the store keeps its leases, seats and queue.
        server.kill()
        _write(folder / "store.txt", dump(redis.db))
        with closing(sqlite3.connect(away)) as database:
            _write(folder / "archive.sql", "".join(f"{line}\n" for line in database.iterdump()))
        people = {
            name: {"id": wire.id, "token": wire.token}
            for name, wire in story.wires.items()
            if wire.token
        }
        facts |= {"now": redis.now(), "dates": story.dates, "players": people, "reads": reads}
        _write(folder / "store.json", json.dumps(facts, indent=1, ensure_ascii=False) + "\n")
        for wire in story.wires.values():
            await wire.finish()


def _tokens(config, server, token):
    """A person's token file and a bot's, as if saved for the default server."""
    run("samedeal", "token", "--import", "-s", server.address, config=config, input=token)
    run("samedeal", *BOT, "-s", server.address, config=config)
    for lock in list(config.rglob("*.lock")):
        lock.unlink()
    (saved,) = (config / "tokens").iterdir()
    saved.rename(saved.with_name(TokenFile(parse_addresses(DEFAULT_SERVER)[0]).path.parent.name))


def _line_each(entries):
    lines = (f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _write(file, text):
    file.write_bytes(text.encode())


if __name__ == "__main__":
    main()
