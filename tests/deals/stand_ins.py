"""Jobs and games that misbehave on demand. Solver processes import this module."""

import os
import signal
import sys
import time
from pathlib import Path

from samedeal_protocol.games import get_game


def raises():
    raise ValueError("this job is broken")


def hangs():
    while True:
        time.sleep(1)


def kills_its_process():
    os.kill(os.getpid(), signal.SIGKILL)


def freezes_its_process():
    os.kill(os.getpid(), signal.SIGSTOP)


def returns_what_cannot_be_sent():
    return lambda: None


def pid_once_there_is(path):
    Path(f"{path}.{os.getpid()}").touch()
    while not Path(path).exists():
        time.sleep(0.01)
    return os.getpid()


def imported():
    return {name.partition(".")[0] for name in sys.modules}


class Bobby:
    """Bobby, with a solver that first calls `before(*args)`."""

    def __init__(self, before, *args):
        self.before, self.args = before, args

    def deal(self, seed):
        return get_game("bobby").deal(seed)

    def solve(self, seed):
        self.before(*self.args)
        return get_game("bobby").solve(seed)


def raises_while_there_is(path):
    if Path(path).exists():
        raises()


def raises_once(path):
    if not Path(path).exists():
        Path(path).touch()
        raises()


def seems_to_take(cpu_s):
    """Move this process's CPU clock on, without the cost."""
    clock = time.process_time
    time.process_time = lambda: clock() + cpu_s
