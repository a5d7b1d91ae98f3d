"""A short, seeded run of the fuzzer."""

from hypothesis import given, strategies as st

import id3
from id3.data.roles import Roles
from tests.files.fuzz import attempt
from tests.files.tools import read


def test_damaged_files_give_a_tree_or_an_id3_error():
    assert 100 < sum(map(attempt, range(1500))) < 1400


@given(st.binary() | st.text(',;\t"\r\n a1.').map(str.encode))
def test_any_bytes_give_a_table_or_an_id3_error(data):
    try:
        file = read(data)
        table = file.read(Roles(), None).table
    except id3.ID3Error:
        return
    assert {len(column) for column in table.columns} == {len(file)}
