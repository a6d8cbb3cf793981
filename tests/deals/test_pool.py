"""Jobs in child processes: each fails alone, and no process is left behind."""

import asyncio
import os
import subprocess
import sys

import psutil
import pytest
from structlog.testing import capture_logs

from samedeal_protocol.games import get_game
from samedeal_server.deals.pool import JobFailed, Pool
from samedeal_server.deals.proof import prove
from tests.deals import stand_ins
from tests.ops.processes import is_alive, until_gone
from tests.rig.waiting import PATIENCE_S, eventually, until


@pytest.fixture
async def pool():
    pool = Pool(2)
    yield pool
    pool.close()


def start_waiting_job(pool, path):
    return asyncio.create_task(pool.run(stand_ins.pid_once_there_is, path, limit_s=PATIENCE_S))


def waiting_processes(path):
    return [psutil.Process(int(mark.suffix[1:])) for mark in path.parent.glob(f"{path.name}.*")]


@pytest.mark.parametrize(
    ("job", "limit_s", "event"),
    [
        (stand_ins.raises, PATIENCE_S, "solver_job_failed"),
        (stand_ins.returns_what_cannot_be_sent, PATIENCE_S, "solver_job_failed"),
        (stand_ins.kills_its_process, PATIENCE_S, "solver_died"),
        (stand_ins.hangs, 0.3, "solver_timed_out"),
        (stand_ins.freezes_its_process, 0.3, "solver_timed_out"),
    ],
)
async def test_a_bad_job_fails_alone_and_is_logged(pool, tmp_path, job, limit_s, event):
    beside = start_waiting_job(pool, tmp_path / "go")
    await eventually(lambda: waiting_processes(tmp_path / "go"))
    used = psutil.Process(await pool.run(os.getpid, limit_s=PATIENCE_S))
    with capture_logs() as logs, pytest.raises(JobFailed):
        await pool.run(job, limit_s=limit_s)
    assert [(line["event"], line["job"]) for line in logs] == [(event, job.__name__)]
    assert await pool.run(pow, 2, 5, limit_s=PATIENCE_S) == 32
    if event == "solver_job_failed":
        assert "Traceback" in logs[0]["exception"] and is_alive(used)
    else:
        await eventually(lambda: not used.is_running(), "the process to be reaped")
    (tmp_path / "go").touch()
    assert await beside != used.pid


async def test_jobs_wait_their_turn_and_spare_processes_are_stopped(tmp_path):
    pool, go = Pool(2, spare_s=0.2), tmp_path / "go"
    jobs = [start_waiting_job(pool, go) for _ in range(5)]
    await eventually(lambda: len(waiting_processes(go)) == 2)
    processes = waiting_processes(go)
    go.touch()
    assert set(await asyncio.gather(*jobs)) == {process.pid for process in processes}
    await eventually(lambda: sum(map(is_alive, processes)) == 1, "one process to be left")
    pool.close()
    await eventually(lambda: not any(map(is_alive, processes)))
    with pytest.raises(JobFailed, match="closed"):
        await pool.run(os.getpid, limit_s=PATIENCE_S)


async def test_cancelling_a_job_ends_it(pool, tmp_path):
    job = start_waiting_job(pool, tmp_path / "go")
    (process,) = await eventually(lambda: waiting_processes(tmp_path / "go"))
    job.cancel()
    await eventually(lambda: not is_alive(process))
    assert await pool.run(pow, 2, 5, limit_s=PATIENCE_S) == 32


async def test_a_solver_process_imports_none_of_the_server_libraries(pool):
    await pool.run(prove, get_game("bobby"), "any", limit_s=PATIENCE_S)
    imported = await pool.run(stand_ins.imported, limit_s=PATIENCE_S)
    assert "samedeal_protocol" in imported
    assert not imported & {"asyncio", "fastapi", "pydantic", "redis", "structlog", "websockets"}


@pytest.mark.parametrize("frozen", [False, True], ids=["busy", "frozen"])
def test_a_process_in_the_middle_of_a_job_ends_with_its_killed_parent(tmp_path, frozen):
    program = """
import asyncio, sys
from samedeal_server.deals.pool import Pool
from tests.deals.stand_ins import pid_once_there_is
asyncio.run(Pool(1).run(pid_once_there_is, sys.argv[1], limit_s=60))
"""
    command = [sys.executable, "-c", program, tmp_path / "go"]
    with subprocess.Popen(command, start_new_session=True) as parent:
        try:
            (child,) = until(lambda: waiting_processes(tmp_path / "go"))
            if frozen:
                child.suspend()
                until(lambda: child.status() == psutil.STATUS_STOPPED)
        finally:
            parent.kill()
    until_gone([child])
