"""ID3, as a recursion over whole depths."""

import numpy as np

from id3.learn.candidates import candidates_of
from id3.learn.choose import choose
from id3.learn.counting import front_of
from id3.learn.divide import divide
from id3.learn.impurity import impurity_for
from id3.learn.level import impure_batches, root
from id3.learn.offers import Judge
from id3.tree.counts import majority
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import trusted_leaf, trusted_split
from id3.tree.traverse import run
from id3.tree.values import whole


class Leaves(dict):
    def __init__(self, data):
        self.data = data

    def __missing__(self, key):
        numbers = memoryview(key).cast("d").tolist()
        counts = FrozenMap(
            {self.data.classes[int(l)]: whole(w) for l, w in zip(numbers[::2], numbers[1::2])}
        )
        leaf = self[key] = trusted_leaf(majority(counts), counts, self.data.schema)
        return leaf

    def of(self, level):
        pairs = np.empty((len(level.pair_labels), 2))
        pairs[:, 0], pairs[:, 1] = level.pair_labels, level.pair_weights
        packed = pairs.tobytes()
        ends = (level.spans.cumsum() * 16).tolist()
        return [self[packed[a:b]] for a, b in zip([0, *ends], ends)]


def grow(data, config, rows=None, progress=None):
    rows = np.arange(len(data.labels)) if rows is None else rows
    candidates = candidates_of(data)
    impurity = impurity_for(config.criterion == "gini", len(rows) if data.weights is None else None)
    leaves, tests = Leaves(data), {}

    def subtrees(level, depth):
        nodes = leaves.of(level)
        batches = impure_batches(level) if depth != config.max_depth and data.features else []
        del level
        while batches:
            places, level = batches.pop()
            judge = Judge(front_of(level, data.weights), impurity, config)
            choices = choose(judge, candidates)
            if not choices.splits.any():
                continue
            splits, below = divide(data, candidates, judge, choices, tests)
            call = subtrees(below, depth + 1)
            del level, judge, choices, below
            children = tuple((yield call))
            places = places.tolist()
            for at, name, test, start, end in splits:
                leaf = nodes[places[at]]
                nodes[places[at]] = trusted_split(
                    name, test, children[start:end], leaf.label, leaf.counts, data.schema
                )
        return nodes

    return run(subtrees(root(data, rows), 0))[0]
