"""Tests of asking a server for an analysis, and of playing on from a position."""

from tests.deals.conftest import solver_processes_can_import_the_tests  # noqa: F401
from tests.features.conftest import club, running_club  # noqa: F401
