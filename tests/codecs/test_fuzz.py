"""A quick, seeded run of the fuzzer."""

import pytest

from tests.codecs.fuzz import CASES, check


@pytest.mark.filterwarnings("ignore:invalid .*escape")  # from pickletools, of a garbled pickle
@pytest.mark.parametrize("form", CASES)
def test_any_input_gives_a_valid_tree_or_an_id3_error(form):
    assert {check(form, number) for number in range(2000)} == {"read", "refused"}
