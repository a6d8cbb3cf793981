import io
import json
import logging
import re

import pytest
import structlog

from samedeal_server import logs

HOSTILE = "Ada\x1b[2J\n\x9b2J\u202e forged"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def own_logging(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    level, config = logging.root.level, structlog.get_config()
    yield
    logging.captureWarnings(False)
    logging.root.setLevel(level)
    structlog.configure(**config)


@pytest.fixture(params=[io.StringIO, Terminal], ids=["file", "terminal"])
def stream(request):
    stream = request.param()
    logs.configure("debug", stream)
    return stream


def test_a_file_gets_a_json_object_a_line_from_us_and_from_libraries():
    stream = io.StringIO()
    logs.configure("info", stream)
    structlog.get_logger().debug("unseen")
    structlog.get_logger().info("renamed", name=HOSTILE)
    logging.getLogger("asyncio").error("lost %s", "task")
    ours, theirs = map(json.loads, stream.getvalue().splitlines())
    assert (ours["event"], ours["level"], ours["name"]) == ("renamed", "info", HOSTILE)
    assert (theirs["event"], theirs["level"], theirs["logger"]) == ("lost task", "error", "asyncio")
    assert {"timestamp", "process"} <= ours.keys() & theirs.keys()


@pytest.mark.lowest_versions
def test_a_players_text_stays_text(stream):
    structlog.get_logger().info(HOSTILE, name=HOSTILE, names=[HOSTILE])
    logging.getLogger("library").warning("bad %s", HOSTILE)
    lines = re.sub(r"\x1b\[\d+m", "", stream.getvalue()).removesuffix("\n").split("\n")
    assert len(lines) == 2
    assert all(line.isprintable() and "forged" in line for line in lines)


def test_a_traceback_shows_no_locals(stream):
    def deal(seed):
        raise ValueError("no cards\x1b[2J")

    try:
        deal("".join(reversed("terces")))
    except ValueError:
        structlog.get_logger().exception("ours")
        logging.getLogger("library").exception("theirs")
    assert stream.getvalue().count("ValueError: no cards") == 2
    assert "secret" not in stream.getvalue()
    assert "\x1b[2J" not in stream.getvalue()


def test_secrets_are_hidden_even_when_logged_by_mistake(stream):
    structlog.get_logger().info(
        "can't reach redis://ada:hunter2@host",
        token="hunter2",
        seed="hunter2",
        url="redis+sentinel://:hun@ter2 hunter2@host:1/main?sentinel_password=hunter2&db=1",
    )
    logging.getLogger("websockets.server").debug('< TEXT {"token": "hunter2"}')
    assert "host:1/main" in stream.getvalue()
    assert "ter2" not in stream.getvalue()


def test_a_closed_log_stops_nothing(stream):
    stream.close()
    assert structlog.get_logger().info("still here") is None
