"""Running a command of ours in a process that has its imports done, which saves a second each time.

tests/ops starts the same commands as a user does.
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

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "samedeal_server.app.admin",
        "samedeal_server.app.cli",
        "samedeal_server.app.launch",
        "samedeal_server.app.node",
        "samedeal_server.storage.archive.database",
        "alembic.command",
    ]
)


class Forked:
    """As much of `subprocess.Popen` as the tests use. `main` is named as in `module:function`.

    What it prints is added to the files `out` and `err`.
    """

    def __init__(self, main, arguments, out, err, **variables):
        env = {name: text for name, text in os.environ.items() if not name.startswith("SAMEDEAL_")}
        job = main, [str(word) for word in arguments], env | variables, out, err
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


def run_admin(*words, **variables):
    """Run `samedeal-admin` to its end, with a result like that of `subprocess.run`."""
    with tempfile.TemporaryDirectory() as folder:
        out, err = Path(folder, "out"), Path(folder, "err")
        status = Forked("samedeal_server.app.admin:main", words, out, err, **variables).wait(90)
        return subprocess.CompletedProcess(words, status, out.read_text(), err.read_text())


def _run(main, arguments, env, out, err):
    # A collection would touch, and so copy, all the memory that the fork shares.
    gc.freeze()
    os.environ.clear()
    os.environ.update(env)
    for stream, path in (sys.stdout, out), (sys.stderr, err):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv = [main, *arguments]
    pkgutil.resolve_name(main)()
