"""Trees to export, each with rows that try every one of its tests."""

import math
import random
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache

import attrs
import numpy as np
import pandas as pd
import pyarrow as pa
from hypothesis import Phase, given, seed, settings, strategies as st
from sklearn import datasets

import id3
from id3 import Categories, IsMissing, Leaf, Schema, Split, Threshold, strategies
from id3.tree.schema import ColumnInfo
from tests.export.probes import DAY, INSTANT, NOON, Case, around, probes
from tests.samples import WEATHER_TREE, chain, reference_set

SQL = {"sqlite", "duckdb", "postgres", "spark"}
PMML = {"pypmml", "jpmml"}

AWKWARD = (
    *("it's", 'say "hi"', "`tick`", "back\\slash", "ends\\", "\\'", "\\n", "\\u0041", "''"),
    *("two\nlines", "cr\rlf\r\n", "tab\t", " padded ", "two  spaces", "no\xa0break", "\u2028"),
    *("select", "NULL", "true", "a.b", "t", "*", "--", "/*", ";", "%s", "?", ":x", "$1", "$$"),
    *("天气", "晴 天", "😀", "é", "e\u0301", "\x85", "{x}", "{0}", "<&>", "]]>", "</script>"),
    *("__proto__", "constructor", "cell", "row", "label", "probabilities", "None", "NaN", "1"),
)


def fan(feature, values, labels=None, **options):
    """One split with a leaf for each value."""
    labels = labels or [f"l{at}" for at in range(len(values) + 1)]
    test = Categories([[value] for value in values])
    return Split(feature, test, map(Leaf, labels[1:]), label=labels[0], **options)


def bushy(depth, names="abcdef"):
    """A full binary tree, as deeply nested as a tree of its size can be. All of it is reachable."""
    chance = random.Random(depth)

    def grow(level, ranges):
        if level == depth:
            return Leaf((label := chance.randrange(5)), counts={label: 3, 5: chance.randrange(3)})
        name = names[level % len(names)]
        low, high = ranges[name]
        cut = float(f"{low + (high - low) * chance.uniform(0.3, 0.7):.15g}")
        halves = [grow(level + 1, {**ranges, name: part}) for part in ((low, cut), (cut, high))]
        return Split(name, Threshold(cut, chance.choice([None, 0, 1])), halves)

    return grow(0, dict.fromkeys(names, (0, 100)))


def zigzag(depth):
    """A deep tree that goes on to the left and to the right by turns, with side branches."""
    tree = Leaf("end")
    for at in reversed(range(depth)):
        side = fan("c", ["p", "q"], ["other", f"p{at % 3}", "q"])
        if at % 2:
            tree = Split("y", Threshold(-at, (0, 1, None)[at % 3]), [tree, side])
        else:
            tree = Split("x", Threshold(at, (0, 1, None)[at % 3]), [side, tree])
    return tree


def decided(labels):
    """No node gives its heaviest label; some give one that they, or all nodes, never counted."""
    counts = {f"l{at}": 1 + at for at in range(labels)}
    leaves = [Leaf("l0", counts=counts), Leaf("l1", counts={"l0": 5}), Leaf("new", counts=counts)]
    return Split("c", Categories([["a"], ["b"], ["c"]]), leaves, label="l1")


def one_against_the_rest(depth):
    """A chain whose reasons grow at every step: in two lists, and by new features."""
    tree = Leaf("end")
    for at in reversed(range(depth)):
        test = Categories([[f"category {at:04}"], []], otherwise=1)
        tree = Split(("c", "d", f"feature {at:04}")[at % 3], test, [Leaf(f"l{at % 2}"), tree])
    return tree


@cache
def shapes():
    twice = fan("d", ["a", "b"])
    deep = [{"x": x} for x in (None, math.nan, *around(0.5), *around(9998.5), *around(9999.5))]
    return [
        Case("weather", WEATHER_TREE),
        Case("a leaf", Leaf("yes")),
        Case(
            "a leaf with a schema",
            Leaf(1, counts={0: 1, 1: 2}, schema=Schema(["x"], ["numeric"])),
            [{"x": 1.5}, {"x": None}],
        ),
        Case("labels that are not the heaviest", decided(3)),
        Case("the same among many labels", decided(20)),
        Case("one subtree in two places", Split("c", IsMissing(), [twice, twice])),
        Case("long reasons", one_against_the_rest(90)),
        Case("depth 200", zigzag(200)),
        Case("depth 10,000", chain(10_000), deep, refused_by={"onnx"}),
        Case("2,000 categories", fan("c", [f"c{at}" for at in range(2000)], [*"abc"] * 667)),
    ]


@cache
def large():
    tree = Split("g", IsMissing(), [bushy(10), bushy(12)])
    assert id3.size(tree).nodes > 10_000
    return [Case("10,000 nodes", tree)]


@cache
def texts():
    names = Leaf("end")
    for name in AWKWARD:
        names = Split(name, Categories([["stop"], []], otherwise=1), [Leaf(name), names])
    halves = Categories([AWKWARD[::2], AWKWARD[1::2]])
    sides = [Leaf("a"), fan("d", ["x"])]
    controls = ["\x01", "\x1b[31m", "\x7f", "\ufffe"]
    clashes = Schema(["label_", "probability(label_)", "<missing>"], ["categorical"] * 3)
    return [
        Case("names", names),
        Case("values and labels", fan("c", AWKWARD, ["other", *AWKWARD])),
        Case("groups", Split("c", halves, [Leaf("a"), Leaf("b")], label="neither")),
        Case("all but a group", Split("c", Categories([AWKWARD, []], 1), sides)),
        Case("the empty text", fan("c", ["", " "], ["other", "", " "])),
        Case(
            "variables",
            fan("c", ["${java:user.name}", "${env:HOME}"], ["${x}", "$", "{"]),
            labels_only={"spark"},
        ),
        Case("a variable as a name", fan("${env:HOME}", ["a"]), refused_by={"spark"}),
        Case("control characters", fan("c", controls, ["other", *controls]), refused_by=PMML),
        Case(
            "NUL",
            fan("c", ["a\0b", "a"], ["\0", "x\0y", "x"]),
            refused_by={"postgres", *PMML},
            labels_only=SQL,
        ),
        Case("NUL in a name", fan("a\0b", ["a"]), refused_by={"onnx", *SQL, *PMML}),
        Case("no name", fan("", ["a"]), refused_by={"onnx", *SQL, *PMML}),
        Case("a surrogate", fan("c", ["\ud800"]), refused_by={"onnx", "node", *SQL, *PMML}),
        Case(
            "our own words",
            fan("label_", ["<missing>"], ["label_", "label"], schema=clashes),
            labels_only=SQL,
        ),
        Case("a feature named label", fan("label", ["a"])),
        Case("a feature named prediction", fan("prediction", ["a"]), refused_by=SQL),
        Case("names in two cases", _two("Age", "age"), refused_by=SQL - {"postgres"}),
        Case("accented names in two cases", _two("É", "é"), refused_by={"spark"}),
        Case("long names", _two("天" * 30, "x" * 70)),
        Case("long names alike", _two("天" * 21 + "a", "天" * 21 + "b"), refused_by={"postgres"}),
    ]


def _two(first, second):
    return Split(first, Categories([["a"], ["b"]]), [Leaf("one"), fan(second, ["a"])])


def ladder(cuts):
    """Thresholds on x, with a label for each interval."""
    tree = Leaf(len(cuts))
    for at, cut in reversed(list(enumerate(sorted(cuts)))):
        tree = Split("x", Threshold(cut), [Leaf(at), tree], label=-1)
    return tree


def _column(name, cells):
    return [{name: cell} for cell in (*cells, None)]


@cache
def numbers():
    most = sys.float_info.max
    misread = [24.28955662083, 58.42514758039, 1.3517040741425477e-303, -7.984010101822871e273]
    singles = [float(np.float32(x)) for x in (0.1, 0.3, 0.5, 2**24, math.nan)]
    decimals = [Decimal(x) for x in ("0.1", "0.100000000000000001", "0.1000000000000001", "0.3")]
    big = [2**53, 2**53 + 1, 2**53 + 2, 2**63 - 1, -(2**63)]
    present = Split("x", IsMissing(), [Leaf("missing"), Leaf("present")])
    not_one = Split("x", Categories([[1, None], []], 1), [Leaf("a"), fan("x", [2])])
    float64 = {"onnx", *PMML}
    return [
        Case("extreme thresholds", ladder([-most, -5e-324, 0.0, 5e-324, 1e-9, 0.1, 1e22, most])),
        Case("thresholds that SQLite misreads", ladder(misread)),
        Case("number categories", fan("x", [-math.inf, -1, 0, 0.1, 2**53, 1e300, math.inf])),
        Case("minus zero", fan("x", [0, 1], ["c", "a", "a"]), _column("x", [-0.0, 0.0])),
        Case("all numbers but one", not_one),
        Case("float32", ladder([0.1, 0.3, 0.5]), _column("x", singles), types={"x": pa.float32()}),
        Case(
            "float32 categories",
            fan("x", [0.1, singles[1], 2**24 + 1]),
            _column("x", singles),
            types={"x": pa.float32()},
        ),
        Case(
            "decimals",
            ladder([0.1, 0.3]),
            _column("x", decimals),
            types={"x": pa.decimal128(20, 18)},
        ),
        Case("integers", fan("x", [1, 2.5, 3]), _column("x", range(5)), types={"x": pa.int64()}),
        Case("big integers", ladder([2.0**53]), _column("x", big), types={"x": pa.int64()}),
        Case(
            "big integer categories",
            fan("x", [7, *big[1:]]),
            _column("x", [7, 8, 2**63 - 2, *big]),
            refused_by=float64,
            types={"x": pa.int64()},
        ),
        Case("big and small", fan("x", [0.5, 2**53 + 1]), refused_by=SQL | float64),
        Case("vast", fan("x", [10**5000]), _column("x", [1.0]), refused_by=SQL | float64),
        Case(
            "NaN in a column of no known type",
            present,
            _column("x", [1.0, math.nan]),
            not_for=float64,
        ),
        Case("'NaN' in a column of no known type", present, _column("x", ["NaN", "nan"])),
        Case("bools", fan("x", [False, True], [False, True, False])),
        Case("bool labels beside a column named true", fan("true", [True], [False, True])),
        Case("float labels", fan("c", [*"abcd"], [1.0, 0.1, -math.inf, math.inf, misread[0]])),
        Case("whole float labels", fan("c", ["a"], [1.0, 1e22])),
        Case("32-bit labels", fan("c", ["a"], [-(2**31), 2**31 - 1])),
        Case("64-bit labels", fan("c", [*"abc"], [1, *big[1::2], big[-1]]), refused_by=PMML),
        Case("wider labels", fan("c", ["a"], [1, 2**63]), refused_by=SQL | float64),
        Case(
            "text and numbers in one column",
            Split("c", Categories([["a"], ["b"]]), [fan("x", ["a"]), fan("x", [1])]),
            [{"c": "a", "x": "a"}, {"c": "b", "x": 1}],
            has_reasons=False,
            refused_by=SQL | float64,
        ),
    ]


@cache
def ordered():
    """Dates, timestamps, instants, flags and ordered categories."""
    days = [
        date(1, 1, 1),
        date(1582, 10, 4),
        date(1969, 12, 31),
        DAY,
        date(6010, 7, 1),
        date(9999, 12, 30),
    ]
    before_1970 = datetime(1969, 12, 31, 23, 59, 59, 999_500)
    moments = [datetime(900, 3, 1, 1), before_1970, datetime(2024, 1, 1), NOON]
    moments += [NOON.replace(microsecond=1500), datetime(9000, 1, 1, 0, 0, 1)]
    instants = [INSTANT, *(moment.replace(tzinfo=UTC) for moment in moments)]
    ends = [datetime.combine(day, datetime.max.time()) for day in days]
    late = [each for end in ends for each in around(end)]
    midnights = [day for moment in moments for day in around(moment.date())]
    nanoseconds = [
        pd.Timestamp(time) + pd.Timedelta(step, "ns")
        for time in (*ends[2:4], before_1970, NOON)
        for step in (-1, 0, 999, 1000)
    ]
    in_ns = {"types": {"x": pa.timestamp("ns")}, "not_for": {"spark", "postgres"}}
    both = Split("x", Threshold(DAY, 1), [ladder([NOON]), Leaf(7)])
    chance = random.Random(0)
    spread = [date.fromordinal(chance.randrange(1, 3_000_000)) for _ in range(24)]
    present = Split("x", IsMissing(), [Leaf("missing"), Leaf("present")])
    of_dates = Schema(["x"], ["numeric"], columns={"x": ColumnInfo(type="dates")})
    return [
        Case("dates", ladder(days)),
        Case("every month", ladder([date(1900, month, 1) for month in range(1, 13)] + spread)),
        Case("timestamps", ladder(moments)),
        Case("instants", ladder(instants)),
        Case("timestamps against dates", ladder(days), _column("x", late)),
        Case("dates against timestamps", ladder(moments), _column("x", midnights)),
        Case("a date and a timestamp", both, _column("x", [*around(NOON), *around(ends[3])])),
        Case("nanoseconds against dates", ladder(days), _column("x", nanoseconds), **in_ns),
        Case("nanoseconds", ladder(moments), _column("x", nanoseconds), **in_ns),
        Case("a missing date", attrs.evolve(present, schema=of_dates)),
        Case("a name with braces", Split("{0} 'a'", Threshold(DAY, 0), [Leaf(0), Leaf(1)])),
        Case("deep instants", _nested_instants(8, 0), not_for=PMML | SQL - {"sqlite"}),
        *(
            case
            for name, first in (("dates", DAY), ("timestamps", NOON), ("instants", INSTANT))
            for case in _learnt(f"learnt {name}", _history(first), ["when", "amount", "y"])
        ),
        *_flags_and_levels(),
        *_edited(),
    ]


def _nested_instants(depth, first):
    if depth == 0:
        return Leaf(first)
    middle = first + 2 ** (depth - 1)
    halves = [_nested_instants(depth - 1, start) for start in (first, middle)]
    return Split("x", Threshold(INSTANT + timedelta(hours=middle), depth % 2), halves)


def _history(first):
    chance = random.Random(0)
    steps = [timedelta(days=chance.uniform(0, 90)) for _ in range(80)]
    return [
        (None if at % 9 == 0 else first + step, at % 7, step.days // 20 + (at % 7 > 4))
        for at, step in enumerate(steps)
    ]


def _edited():
    where = {"temperature": {"hot", None}, "windy": "TRUE"}
    overridden = id3.override(WEATHER_TREE, "ask", where=where)
    recounted = id3.recount(overridden, [("sunny", "mild", "high", "TRUE", "yes")])
    return [Case("edited by an override", overridden), Case("edited by a recount", recounted)]


def _flags_and_levels():
    flag = id3.fit([(0, "approve"), (1, "decline")] * 2, ["x", "y"])
    sizes = ["XS", "S", "M", "L", "XL", "XXL"]
    sold = [("S", "no"), ("M", "no"), ("L", "yes"), ("XXL", "no"), (None, "yes")]
    ordered = id3.fit(sold, ["x", "y"], kinds={"x": sizes})
    ranked = id3.fit([(3, "a"), (1, "a"), (4, "b")], ["x", "y"], kinds={"x": [9, 3, 1, 4, 2]})
    assert [id3.predict(flag, [x]) for x in (-1, 2)] == ["approve", "decline"]
    assert [id3.predict(ranked, [x]) for x in (9, 2)] == ["a", "b"]
    return [
        Case("a flag", flag),
        Case("an integer flag", flag, _column("x", [-1, 0, 1, 2]), types={"x": pa.int64()}),
        Case("a bool for a flag", flag, _column("x", [False, True]), not_for={"pypmml"}),
        Case("ordered text", ordered, _column("x", [*sizes, "unseen"])),
        Case("ordered numbers", ranked, _column("x", range(11)), types={"x": pa.int64()}),
    ]


@cache
def generated(count=60):
    features = strategies.features(text=st.sampled_from(AWKWARD))
    words = st.sampled_from(AWKWARD)
    trees = [strategies.trees(features=features, labels=labels) for labels in (None, words)]
    found = []

    @seed(6)
    @settings(max_examples=count, phases=[Phase.generate])
    @given(st.one_of(trees).filter(lambda tree: isinstance(tree, Split)))
    def collect(tree):
        found.append(tree)

    collect()
    return [Case(f"generated tree {at}", tree) for at, tree in enumerate(found)]


def _learnt(name, rows, names):
    records = [dict(zip(names[:-1], row[:-1], strict=True)) for row in rows[:300]]
    for config in ("TEXTBOOK", "ROBUST"):
        tree = id3.fit(rows, names, config=getattr(id3, config))
        tried = probes(tree, records[0])
        sample = tried if len(tried) <= 3000 else random.Random(0).sample(tried, 3000)
        yield Case(f"{name}, {config}", tree, records + sample)


@cache
def bundled():
    """scikit-learn's own sets, with a tenth of the cells missing and every third column as text."""
    found, chance = [], random.Random(0)
    for name in ("iris", "wine", "breast_cancer"):
        data = getattr(datasets, f"load_{name}")()
        rows = [
            (
                *(
                    None if chance.random() < 0.1 else x if at % 3 else f"about {x:.1g}"
                    for at, x in enumerate(cells)
                ),
                str(data.target_names[target]),
            )
            for cells, target in zip(data.data.tolist(), data.target, strict=True)
        ]
        found += _learnt(name, rows, [*map(str, data.feature_names), "class"])
    return found


@cache
def reference(folder):
    names = ("adult", "credit-g", "hypothyroid", "mushroom", "segment", "soybean", "vote")
    return [case for name in names for case in _learnt(name, *reference_set(folder, name))]
