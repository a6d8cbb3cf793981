"""A real PostgreSQL on a loopback port, which a test can kill, freeze and start again."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from .redis_process import free_port
from .waiting import until

PASSWORD = "hunter2-archive"


def programs():
    """The folder of PostgreSQL's programs, which Debian keeps off PATH; or None."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(initdb).resolve().parent for initdb in found if initdb), None)


class PostgresProcess:
    """`start()`, then `new_database()` for an `archive_url`, and at last `remove()`."""

    def __init__(self):
        # PostgreSQL won't run as root, and another user can't enter pytest's folders.
        self.folder = Path(tempfile.mkdtemp(prefix="samedeal-postgres-"))
        self._as_user = {"cwd": self.folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self.port = free_port()
        self.process = None
        self._numbers = itertools.count(1)
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        options = "-D data -U samedeal --pwfile password -A password -E UTF8 --locale C --no-sync"
        command = [programs() / "initdb", *options.split()]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_user)

    def url(self, database="postgres"):
        return f"postgresql://samedeal:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"archive{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        # Killing it loses nothing without fsync, which only spares a power cut.
        options = f"-D data -h 127.0.0.1 -p {self.port} -F -c unix_socket_directories="
        with (self.folder / "log").open("a") as log:
            command = [programs() / "postgres", *options.split()]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._as_user)
        until(self._answers, "PostgreSQL to start")
        return self

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False

    def signal(self, number):
        """To the server and then to all its processes, so SIGSTOP freezes it whole."""
        server = psutil.Process(self.process.pid)
        server.send_signal(number)
        for child in server.children():
            with suppress(psutil.NoSuchProcess):
                child.send_signal(number)

    def kill(self):
        """End it as in a crash, with nothing written out."""
        if self.process and self.process.poll() is None:
            self.signal(signal.SIGCONT)
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)
