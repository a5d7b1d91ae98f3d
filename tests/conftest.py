"""Options and fixtures for all tests."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "deep", settings.get_profile("quick"), derandomize=False, max_examples=3000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="a folder of reference data sets")
    parser.addoption(
        "--require-engines", action="store_true", help="fail, not skip, where a program is absent"
    )


def pytest_configure(config):
    """Made-up tables are full of row numbers, so notices reach only the tests that listen."""
    config.addinivalue_line("filterwarnings", "ignore::id3.errors.DataWarning")


@pytest.fixture(scope="session")
def data_folder(request):
    """The folder of reference data. Tests that ask for it skip without it."""
    return request.config.getoption("--data") or pytest.skip("needs --data=FOLDER")


@pytest.fixture(scope="session")
def absent(request):
    """Call with a reason where an outside program is not installed."""
    return pytest.fail if request.config.getoption("--require-engines") else pytest.skip
