"""The seam between rows and choices: other holders of rows, and growth that resumes at a node."""

import tracemalloc
from collections import Counter

import attrs
import numpy as np
from hypothesis import given

import id3
from id3.learn.bounds import root_bounds
from id3.learn.counting import code_matrix
from id3.learn.fit import prepared
from id3.learn.grow import Ancestry, Learner, grow, grow_tree
from id3.learn.histogram import Histogram, Histograms, LabelTotals, Origins
from id3.learn.partition import one_node
from id3.learn.select import choose
from id3.recursion import run
from tests.learn.cases import encoded, growth_configs, noisy_table, weighted


@attrs.frozen
class ListPartition:
    """Rows as lists of (codes, label, weight), one list a node, counted in plain Python."""

    layout: object
    nodes: list

    @property
    def size(self):
        return sum(map(len, self.nodes))

    def labels(self, rows):
        return sorted({label for _, label, _ in rows})

    @property
    def totals(self):
        pairs = [
            (label, sum(weight for _, own, weight in rows if own == label))
            for rows in self.nodes
            for label in self.labels(rows)
        ]
        spans = [len(self.labels(rows)) for rows in self.nodes]
        return LabelTotals(np.array(spans), *map(np.array, zip(*pairs, strict=True)))

    def only(self, nodes):
        return ListPartition(self.layout, [self.nodes[at] for at in nodes])

    def histogram(self, column):
        counts = Counter()
        for node, rows in enumerate(self.nodes):
            for codes, label, weight in rows:
                counts[node, codes[column], self.labels(rows).index(label)] += weight
        entries = [(*key, counts[key]) for key in sorted(counts)]
        return Histogram(self.layout.widths[column], *map(np.array, zip(*entries, strict=True)))

    def histograms(self):
        each, first = (
            list(map(self.histogram, range(len(self.layout.widths)))),
            self.layout.categorical,
        )
        return Histograms(self.totals, self.layout, each[:first], each[first:])

    def split(self, choices):
        rows = [(node, row) for node, own in enumerate(self.nodes) for row in own]
        codes = np.array([row[0][choices.column[node]] for node, row in rows])
        branches = choices.branches(codes, np.array(list(map(len, self.nodes))))
        children = {}
        for (node, row), branch in zip(rows, branches.tolist(), strict=True):
            if choices.splitting[node]:
                children.setdefault((node, int(branch)), []).append(row)
        below = ListPartition(self.layout, [children[key] for key in sorted(children)])
        return below, Origins(*np.array(sorted(children)).T)

    def batches(self):
        return [(slice(at, at + 1), self.only([at])) for at in range(len(self.nodes))]


@given(weighted(), growth_configs)
def test_rows_that_are_kept_elsewhere_grow_the_same_tree(case, config):
    root, factory, scoring = prepared(code_matrix(encoded(*case)), config)
    matrix, data = root.matrix, root.matrix.data
    weights = [1] * len(data.labels) if data.weights.mass is None else data.weights.mass.tolist()
    rows = list(zip(matrix.codes.tolist(), data.labels.tolist(), weights, strict=True))
    elsewhere = grow_tree(ListPartition(matrix.layout, [rows]), factory, scoring)
    assert elsewhere == grow_tree(root, factory, scoring)


def test_growth_resumes_at_a_node_from_its_rows_and_ancestry():
    config = attrs.evolve(id3.ROBUST, max_depth=5)
    data = encoded(*noisy_table(0, 1500))
    root, factory, scoring = prepared(code_matrix(data), config)
    bounds = root_bounds((), root.totals)
    choices = choose(root.histograms(), scoring, np.zeros((len(data.features), 1)), bounds)
    children, _ = root.split(choices)
    whole = grow_tree(root, factory, scoring)
    assert id3.size(whole).depth == 5
    for at, expected in enumerate(whole.children):
        alone = one_node(root.matrix, children.only([at]).rows)
        learner = Learner(scoring, factory, report=lambda _: None)
        assert run(grow(alone, Ancestry(1, choices.standing, bounds), learner)) == [expected]


def test_a_deep_recursion_does_not_keep_the_rows_of_every_depth():
    rows = 1500
    tracemalloc.start()
    tree = id3.fit(np.arange(rows)[:, None], labels=np.arange(rows) % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert id3.size(tree).depth == rows - 1
    assert peak < 8 * rows**2 / 2  # what the row numbers alone would take
