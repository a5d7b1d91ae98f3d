"""Strategies for the learner's arguments, and a law that growth and the search share."""

import random

from hypothesis import strategies as st

import id3
from id3.data.encode import training_set
from id3.strategies import tables

TABLES = tables()

# Sums of these are exact, so that counts can be compared for equality.
WEIGHTS = st.sampled_from([1, 2, 3, 0, 0.5, 0.25, 1.75, 40])
ANY_WEIGHT = st.floats(1e-30, 1e30) | st.sampled_from([0.1, 0.2, 0.3])

growth_configs = st.builds(
    id3.Config,
    max_depth=st.none() | st.integers(0, 3),
    min_leaf=st.sampled_from([0, 0, 1, 2, 2.5, 0.2]),
    min_gain=st.sampled_from([0, 0, 0.05, 0.5]),
    criterion=st.sampled_from(["gain", "gain_ratio", "gini"]),
    group=st.booleans(),
    charge=st.booleans(),
    memory=st.sampled_from([0, 4]),
    route_unknown=st.booleans(),
)
configs = st.sampled_from([id3.TEXTBOOK, id3.ROBUST, id3.Config(confidence=0.25)]) | growth_configs


@st.composite
def weighted(draw, table_strategy=TABLES, weight=WEIGHTS):
    """Rows, names, and either no weights or some of which one is not zero."""
    rows, names = draw(table_strategy)
    weights = draw(st.none() | st.lists(weight, min_size=len(rows), max_size=len(rows)))
    return rows, names, weights if weights and any(weights) else None


def noisy_table(seed, rows, classes=3):
    """A table with structure and noise, and a column of each kind."""
    draw = random.Random(seed)

    def row():
        cells = [
            draw.choice("abc"),
            f"v{draw.randrange(12)}",
            f"w{draw.randrange(rows // 4)}",
            draw.random() < 0.3,
            draw.randrange(6),
            round(draw.gauss(0, 1), 2),
            draw.random(),
        ]
        signal = (cells[0] == "a") + int(cells[1][1:]) % 3 + (cells[4] > 2) + (cells[5] > 0.3)
        label = draw.randrange(classes) if draw.random() < 0.15 else signal % classes
        for at in (1, 4, 5):
            cells[at] = None if draw.random() < 0.1 else cells[at]
        return (*cells, label)

    return [row() for _ in range(rows)], tuple("abcdefgy")


def encoded(rows, names, repeats=None):
    """A table as the learner gets it."""
    return training_set(rows, names, None, None, None, repeats, None)


def assert_row_order_does_not_matter(case, role, config, random):
    rows, names, weights = case

    def stored(order):
        given = {role: weights and [weights[at] for at in order]}
        return id3.to_json(id3.fit([rows[at] for at in order], names, **given, config=config))

    assert stored(random.sample(range(len(rows)), len(rows))) == stored(range(len(rows)))
