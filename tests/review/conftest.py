"""Tests of asking a server for an analysis, and of playing on from a position."""

import pytest

from tests.browser.conftest import axe, chromium, open_tab  # noqa: F401
from tests.client.conftest import config_dir, patient_terminal, player, relay  # noqa: F401
from tests.deals.conftest import solver_processes_can_import_the_tests  # noqa: F401
from tests.features.conftest import club, running_club  # noqa: F401
from tests.rig.solvers import solvers_of

from .runs import finished


@pytest.fixture
async def suspend_analysis(join):
    """`await suspend_analysis(server)` suspends and returns that node's analysis process."""
    suspended = []

    async def suspend(server):
        first = await join(server)
        await first.do("get_analysis", **await finished(first))
        suspended.append(max(solvers_of(server.process), key=lambda each: each.nice()))
        assert suspended[-1].nice() >= 15
        suspended[-1].suspend()
        return suspended[-1]

    yield suspend
    for process in suspended:
        if process.is_running():
            process.resume()
