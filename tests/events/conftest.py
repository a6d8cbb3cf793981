"""One server for these tests, with a clock that they may move on."""

from tests.features.conftest import club, running_club  # noqa: F401
