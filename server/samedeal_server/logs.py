"""Structured logs on stderr: JSON lines, or readable ones on a terminal."""

import logging
import re
import sys
from typing import TextIO

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

_SECRET_FIELDS = frozenset({"token", "seed", "password", "invite_key", "secret"})
_URL_USER = re.compile(r"(?<=://).*@")
_URL_OPTION = re.compile(r"(?<=password=)[^&\s]+")
_HIDDEN = "***"


def configure(level: str, stream: TextIO | None = None) -> None:
    """Send our logs, and our libraries' warnings, to `stream` (stderr by default)."""
    stream = stream or sys.stderr
    threshold = logging.getLevelNamesMapping()[level.upper()]
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.CallsiteParameterAdder(
            [structlog.processors.CallsiteParameter.PROCESS]
        ),
        # The plain traceback: the richer ones print locals, and so tokens and seeds.
        structlog.processors.format_exc_info,
        _hide_secrets,
    ]
    render: list[Processor] = [structlog.processors.JSONRenderer()]
    if stream.isatty():
        console = structlog.dev.ConsoleRenderer(
            exception_formatter=structlog.dev.plain_traceback, pad_event_to=0
        )
        render = [_escape_controls, console]

    structlog.configure(
        processors=[*shared, *render],
        wrapper_class=structlog.make_filtering_bound_logger(threshold),
        logger_factory=lambda *_: _Lines(stream),
    )
    handler = logging.StreamHandler(stream)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[structlog.stdlib.add_logger_name, *shared],
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
        )
    )
    # Below warnings, libraries log whole frames and commands.
    logging.basicConfig(handlers=[handler], level=max(threshold, logging.WARNING), force=True)
    logging.captureWarnings(True)


class _Lines:
    """One write a line, so that workers' lines don't mix. A closed log must not stop play."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def msg(self, line: str) -> None:
        try:
            self._stream.write(line + "\n")
            self._stream.flush()
        except (OSError, ValueError):
            pass

    debug = info = warning = error = critical = msg


def _hide_secrets(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    for name, value in event.items():
        if name in _SECRET_FIELDS:
            event[name] = _HIDDEN
        elif isinstance(value, str) and "://" in value:
            event[name] = _URL_OPTION.sub(_HIDDEN, _URL_USER.sub(f"{_HIDDEN}@", value))
    return event


def _escape_controls(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    """A player's text must not move the cursor or forge a line."""
    for name, value in event.items():
        if name == "exception":
            event[name] = "\n".join(f"  {one_line(line)}" for line in str(value).split("\n"))
        elif isinstance(value, str):
            event[name] = one_line(value)
    return event


def one_line(text: str) -> str:
    """The text with whatever a terminal would act on spelled out."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
