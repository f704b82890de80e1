import shlex
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

PROGRAM = Path(sysconfig.get_path("scripts"), "starmaze")

# In a background job it is ignored, which children would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    return PROGRAM


@pytest.fixture
def command():
    """Runs the command that the wheel installed, and gives what it printed."""

    def run(arguments):
        ended = subprocess.run(
            [PROGRAM, *shlex.split(arguments)], capture_output=True, text=True, check=False
        )
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    return run
