import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the package's `stormo` command, which must succeed."""

    def run(line):
        done = subprocess.run([sys.executable, "-m", "stormo", *line.split()], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
