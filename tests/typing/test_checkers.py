"""A user's program runs, and passes both type checkers at their strictest."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import ROOT

PROGRAM = Path(__file__).with_name("program.py")


@pytest.mark.parametrize(
    "checker",
    [
        ["mypy", "--strict", "--follow-imports=silent"],
        ["pyright", "--pythonpath", sys.executable],
    ],
    ids=["mypy", "pyright"],
)
def test_the_program_is_well_typed(checker):
    command = [sys.executable, "-m", *checker, PROGRAM]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_program_runs():
    assert runpy.run_path(str(PROGRAM))["tree"].label == "no"
