"""Run the command in this process, in a folder that holds the samples and a model of each."""

import shlex
import shutil

import pytest
from click.testing import CliRunner

import id3
from id3.cli import main
from tests.files.tools import LOANS_CSV
from tests.samples import WEATHER_CSV, WEATHER_TREE


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WEATHER_CSV, tmp_path)
    shutil.copy(LOANS_CSV, tmp_path)
    id3.save(WEATHER_TREE, "weather.json")
    return tmp_path


@pytest.fixture
def run():
    def invoke(arguments, stdin=None, *, status=0):
        result = CliRunner().invoke(main, shlex.split(arguments), stdin, prog_name="id3")
        assert "Traceback" not in result.stderr
        assert result.exit_code == status, result.output
        return result

    return invoke
