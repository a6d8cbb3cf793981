import os
import subprocess

import pytest


@pytest.fixture
def launch(tmp_path):
    """`launch(*command)` starts a reader's program, which is ended with the test."""
    programs = []

    def start(*command):
        programs.append(
            subprocess.Popen(
                command,
                cwd=tmp_path,
                env=os.environ | {"PYTHONWARNINGS": "error::DeprecationWarning:__main__"},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        return programs[-1]

    yield start
    for program in programs:
        with program:
            program.kill()
