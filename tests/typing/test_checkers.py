"""Users' programs run, and pass both type checkers at their strictest."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import ROOT

PROGRAMS = [Path(__file__).with_name(name) for name in ("program.py", "frames.py")]


@pytest.mark.parametrize(
    "checker",
    [
        ["mypy", "--strict", "--follow-imports=silent"],
        ["pyright", "--pythonpath", sys.executable],
    ],
    ids=["mypy", "pyright"],
)
def test_the_programs_are_well_typed(checker):
    command = [sys.executable, "-m", *checker, *PROGRAMS]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_the_program_runs(program):
    assert runpy.run_path(str(program))["tree"].label == "no"
