"""Odd files are the rule here, so notices are heard only by the tests that listen for them."""

import warnings

import pytest

import id3


@pytest.fixture(autouse=True)
def unheard():
    with warnings.catch_warnings(action="ignore", category=id3.DataWarning):
        yield
