"""Features so small that every kind of row can be listed, as the oracle for the proofs."""

import math
import sys
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import product

from hypothesis import strategies as st

from id3 import strategies

NEXT = math.nextafter(1.0, 2)  # no float lies between 1 and this
BIG = 2**53  # BIG + 1 is another category, but the same float
MOST = sys.float_info.max

DAY, TICK = timedelta(days=1), timedelta(microseconds=1)
LEAP, NOON = date(2024, 2, 29), datetime(2024, 2, 29, 12)
ZONED, END = NOON.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
WEST = timezone(-timedelta(hours=1))

# What tests may mention, and a cell of each kind that such tests can tell apart.
FEATURES = {
    "word": (("a", "b", "other"), ("a", "b", "other", "zzz")),
    "flag": ((False, True), (False, True)),
    "count": ((0, 1, 3), (-1, 0, 0.5, 1, 2, 3, 4)),
    "tight": ((1, NEXT, math.inf), (0, 1, NEXT, 2, math.inf)),
    "vast": ((BIG - 1, BIG, MOST), (0, BIG - 1, BIG, BIG + 1, 1e99, MOST, int(MOST) + 1, math.inf)),
    "day": ((LEAP, LEAP + DAY, date.max), (LEAP - DAY, LEAP, LEAP + DAY, LEAP + 2 * DAY)),
    "time": (
        (NOON, NOON + TICK, datetime.max),
        (NOON - TICK, NOON, NOON + TICK, NOON + 2 * TICK),
    ),
    "instant": (
        (ZONED, ZONED + TICK, END),
        (ZONED - TICK, ZONED, ZONED + TICK, ZONED + DAY, END.replace(tzinfo=WEST)),
    ),
}
LABELS = ("no", "yes", "maybe")

_pairs = st.lists(st.sampled_from(list(FEATURES)), min_size=1, max_size=3, unique=True)
names = st.shared(_pairs, key="small world")


def trees(**options):
    """Trees that share their features with the others of the same example."""
    features = names.map(lambda drawn: {name: FEATURES[name][0] for name in drawn})
    return strategies.trees(features=features, labels=st.sampled_from(LABELS), **options)


def cells(name):
    return (*FEATURES[name][1], None)


def all_rows(drawn):
    return [dict(zip(drawn, row, strict=True)) for row in product(*map(cells, drawn))]
