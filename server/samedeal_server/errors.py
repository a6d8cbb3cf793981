"""Failures that the operator can mend."""


class StartupError(Exception):
    """The server can't run. The message is one line that names the cause."""
