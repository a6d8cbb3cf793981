"""A server whose event loop a test can keep busy, and which tells of the moves that it plays."""

import signal
import time

from samedeal_protocol.games import Run
from samedeal_server.app.cli import main
from tests.rig.server_process import ServerProcess

BUSY_S = 3


class ProbedServer(ServerProcess):
    main = "tests.load.probed_server:serve"

    def keep_busy(self):
        self.signal(signal.SIGUSR1)

    def moves_played(self):
        """On the event loop, so not by a child process."""
        return self.output().count("played\n")


def spin(*_):
    ends = time.monotonic() + BUSY_S
    while time.monotonic() < ends:
        pass
    print("was busy", flush=True)


def serve():
    play = Run.play

    def play_and_tell(run, move):
        print("played", flush=True)
        return play(run, move)

    Run.play = play_and_tell
    signal.signal(signal.SIGUSR1, spin)
    main()
