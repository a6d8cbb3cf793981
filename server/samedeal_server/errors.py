"""Failures that are no client's fault."""


class StartupError(Exception):
    """The server can't run. The message is one line that names the cause."""


class StoreUnavailable(Exception):
    """Redis didn't answer, so what was asked may or may not have happened."""
