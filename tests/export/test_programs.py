"""Exported Python and JavaScript take and refuse the rows that `id3.predict` does."""

import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum
from fractions import Fraction

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Categories, IsMissing, Leaf, Split, Threshold, strategies
from id3.reason.rules import reasons
from tests.export.cases import fan, one_against_the_rest
from tests.export.engines import needs, python_module
from tests.export.probes import DAY, INSTANT, NOON, named
from tests.samples import WEATHER_TREE

TREES = [
    fan("x", ["a", "1"]),
    fan("x", [0, 1, 0.1, 2**53 + 1, 2**60]),
    fan("x", [True]),
    fan("x", [None, *range(12)]),
    Split("x", Threshold(0.5, 1), [Leaf("low"), Leaf("high")]),
    Split("x", IsMissing(), [Leaf("missing"), Leaf("present")]),
    Split("x", Categories([[None]]), [Leaf("missing")], label="present"),
    Split("x", Categories([["a"]], otherwise=0), [Leaf("any text")]),
    fan("x", ["FALSE", "True"]),
    fan("x", ["true"]),
    *(Split("x", Threshold(time, 1), [Leaf("old"), Leaf("new")]) for time in (DAY, NOON, INSTANT)),
]

CELLS = [
    *("a", "1", "", 0, 1, 0.1, True, False, None, math.nan, 2**53 + 1, 10**400, -(10**400)),
    *(np.str_("a"), np.float32(0.1), np.float64("nan"), np.int64(2**53 + 1), np.bool_(True)),
    *(Decimal("0.1"), Decimal("NaN"), Decimal(2**53 + 1), Decimal("Infinity"), Fraction(1, 10)),
    Decimal("sNaN"),
    *(pd.NA, pd.NaT, Enum("E", {"A": "a"}).A, IntEnum("E", "A").A, StrEnum("E", "A").A),
    *(b"a", [1], 1j, date(2020, 1, 1), np.datetime64(1, "ns"), np.array([1]), np.array(1)),
    *(
        DAY,
        NOON,
        NOON.replace(hour=13),
        INSTANT,
        np.datetime64("NaT", "s"),
        np.datetime64("2024-03-01"),
    ),
    *(pd.Timestamp(NOON), pd.Timestamp("2024-03-31 03:01", tz="Europe/Paris"), "2024-03-01"),
]


def outcome(predict, row):
    try:
        return predict(row)
    except KeyError:
        return "absent"
    except TypeError:
        return "refused"


@pytest.mark.parametrize("tree", TREES)
def test_python_treats_every_kind_of_cell_as_predict_does(tree):
    exported = python_module(id3.to_python(tree)).predict
    for row in [{}, defaultdict(int), *({"x": cell} for cell in CELLS)]:
        assert outcome(exported, row) == outcome(lambda row: id3.predict(tree, row), row), row


@given(st.data())
def test_python_holds_any_text(data):
    text = st.text(st.characters(), max_size=4)
    tree = data.draw(strategies.trees(features=strategies.features(text=text)))
    row = data.draw(strategies.rows(tree))
    module, shares = python_module(id3.to_python(tree)), id3.probabilities(tree, row)
    assert module.predict(row) == named(id3.predict(tree, row))
    assert module.probabilities(row) == {named(label): share for label, share in shares.items()}
    assert module.reason(row) == reasons(tree)[module.node(row)]


def test_python_passes_a_strict_type_check(tmp_path):
    parts = [*(attrs.evolve(tree, feature=f"x{at}") for at, tree in enumerate(TREES))]
    parts += [fan("x", range(20)), one_against_the_rest(40)]
    tree = Split("k", Categories([[at] for at in range(len(parts))]), parts)
    (tmp_path / "model.py").write_text(id3.to_python(tree), encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "model.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_javascript_treats_every_kind_of_cell_as_predict_does(absent, tmp_path):
    needs(absent, program="node")
    cells = {'"a"': "a", '"1"': "1", '""': "", "0": 0, "-0": 0, "1n": 1, "0n": 0, "0.1": 0.1}
    cells |= {"true": True, "false": False, "null": None, "undefined": None, "NaN": None}
    cells |= {
        "2n ** 53n + 1n": 2**53 + 1,
        "2 ** 53": 2**53,
        "2 ** 60": 2**60,
        "10n ** 400n": 10**400,
    }
    cells |= {"[1]": [1], "new Date(1)": datetime(1970, 1, 1, 0, 0, 0, 1000, UTC)}
    cells |= {"new Date(NaN)": [], "new Date(2e12)": datetime.fromtimestamp(2e9, UTC)}
    rows = {"{}": {}, "Object.create({ x: 1 })": {}}
    rows |= {f"{{ x: {source} }}": {"x": cell} for source, cell in cells.items()}
    for at, tree in enumerate(TREES):
        (tmp_path / f"{at}.mjs").write_text(id3.to_javascript(tree), encoding="utf-8")
    (tmp_path / "main.mjs").write_text(f"""
        for (let at = 0; at < {len(TREES)}; at++) {{
          const {{ predict }} = await import(`./${{at}}.mjs`);
          console.log(JSON.stringify([{", ".join(rows)}].map((row) => {{
            try {{ return predict(row); }}
            catch (error) {{
              if (error.message.startsWith('the row has no "x"')) return "absent";
              return error.message.startsWith('column "x": got') ? "refused" : error.message;
            }}
          }})));
        }}""")
    lines = run_node(tmp_path / "main.mjs", "Asia/Kathmandu").splitlines()
    for tree, line in zip(TREES, lines, strict=True):
        expected = [outcome(lambda row, t=tree: id3.predict(t, row), row) for row in rows.values()]
        assert json.loads(line) == expected


def run_node(script, zone):
    return subprocess.check_output(["node", script], env=os.environ | {"TZ": zone}, text=True)


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Asia/Kathmandu"])
def test_javascript_takes_a_date_object_only_where_its_meaning_is_plain(zone, absent, tmp_path):
    needs(absent, program="node")
    fine = INSTANT.replace(microsecond=500)
    unless_refused = (lambda answer: answer) if zone == "UTC" else (lambda answer: "refused")
    trials = [
        (DAY, 'new Date("2024-02-29")', "old"),
        (DAY, 'new Date("2024-03-01")', "new"),
        (DAY, "new Date(2024, 1, 29)", "old"),
        (DAY, "new Date(2024, 2, 1)", "new"),
        (DAY, "new Date(2024, 1, 29, 23)", unless_refused("old")),
        (NOON, "new Date(2024, 1, 29, 12)", unless_refused("old")),
        (NOON, "new Date(2024, 1, 29, 12, 0, 0, 1)", unless_refused("new")),
        (fine, 'new Date("2024-03-31T03:00:00.000+02:00")', "old"),
        (fine, 'new Date("2024-03-31T03:00:00.001+02:00")', "new"),
    ]
    lines = []
    for at, (time, cell, _) in enumerate(trials):
        tree = Split("x", Threshold(time), [Leaf("old"), Leaf("new")])
        (tmp_path / f"{at}.mjs").write_text(id3.to_javascript(tree), encoding="utf-8")
        lines.append(f"""
            try {{ console.log((await import("./{at}.mjs")).predict({{ x: {cell} }})); }}
            catch (error) {{ console.log(/without a zone/.test(error) ? "refused" : error); }}""")
    (tmp_path / "main.mjs").write_text("".join(lines))
    assert run_node(tmp_path / "main.mjs", zone).split() == [answer for *_, answer in trials]


def test_javascript_reads_like_the_tree():
    expected = """
export function node(row) {
  let cell;
  cell = text(row, "outlook");
  if (cell === "overcast") {
    return 1; // "yes"
  }
  if (cell === "rainy") {
    cell = word(row, "windy", "FALSE", "TRUE");
"""
    assert expected in id3.to_javascript(WEATHER_TREE)


@pytest.mark.parametrize("export", [id3.to_python, id3.to_javascript])
def test_the_reasons_of_a_chain_are_not_written_out_in_full(export):
    small, large = (len(export(one_against_the_rest(depth))) for depth in (300, 900))
    assert large < 5 * small  # in full, 9 times


def test_javascript_cannot_end_a_script_element_or_hide_text():
    source = id3.to_javascript(fan("</script>", ["<!--", "\u202e", "天气"]))
    assert not {"<", "\u202e"} & set(source)
    assert "天气" in source
