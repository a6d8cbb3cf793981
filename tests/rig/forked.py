"""Running a command of ours in a process that has its imports done, which saves a second each time.

tests/ops and tests/client also start the same commands as a user does.
"""

import gc
import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

ADMIN = "samedeal_server.app.admin:main"
CLIENT = "samedeal_client.cli:main"
SERVER = "samedeal_server.app.cli:main"

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        *(main.partition(":")[0] for main in (ADMIN, CLIENT, SERVER)),
        "samedeal_server.app.launch",
        "samedeal_server.app.node",
        "samedeal_server.storage.archive.database",
        "alembic.command",
    ]
)


def environment(**variables):
    """This process's, less any setting of the person who runs the tests."""
    kept = {name: text for name, text in os.environ.items() if not name.startswith("SAMEDEAL_")}
    return kept | variables


class Forked:
    """As much of `subprocess.Popen` as the tests use. `main` is named as in `module:function`.

    It reads the file `typed`, and what it prints is added to the files `out` and `err`.
    """

    def __init__(self, main, arguments, out, err, typed=os.devnull, env=None, cwd="."):
        words = [str(word) for word in arguments]
        job = main, words, env or environment(), os.path.abspath(cwd), (typed, out, err)
        for path in out, err:
            path.touch()
        self._process = _context.Process(target=_run, args=job, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(f"process {self.pid}", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()


def run_forked(main, *words, input="", **options):
    """Run a command to its end, as `subprocess.run` does. The options are those of `Forked`."""
    with tempfile.TemporaryDirectory() as folder:
        typed, out, err = (Path(folder, name) for name in ("typed", "out", "err"))
        typed.write_bytes(input.encode())
        process = Forked(main, words, out, err, typed, **options)
        try:
            status = process.wait(120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(words, status, out.read_text(), err.read_text())


def run_server(*words, **variables):
    """For a server that refuses to start."""
    return run_forked(SERVER, *words, env=environment(**variables))


def run_admin(*words, **variables):
    return run_forked(ADMIN, *words, env=environment(**variables))


def _run(main, arguments, env, cwd, streams):
    # A collection would touch, and so copy, all the memory that the fork shares.
    gc.freeze()
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for stream, path, mode in zip((sys.stdin, sys.stdout, sys.stderr), streams, "raa", strict=True):
        with open(path, mode) as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv = [main, *arguments]
    pkgutil.resolve_name(main)()
