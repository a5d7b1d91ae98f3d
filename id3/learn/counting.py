"""The weight of each label at each value of each feature in each node. Nothing is chosen here."""

import attrs
import numpy as np

from id3.arrays import (
    Floats,
    Ints,
    key_type,
    narrowest,
    owners,
    places,
    runs_of,
    stably_sorted,
    starts_of,
)
from id3.learn.level import Level


@attrs.frozen(eq=False)
class Front:
    """A level, spelt out row by row for counting.

    Each node numbers its own labels from 0, so a thousand classes cost little where few meet.
    """

    level: Level
    firsts: Ints  # (nodes,) the first pair of each node
    sizes: Ints  # (nodes,) how many rows each node has
    totals: Ints  # (nodes,) and how much they weigh
    pair_ranks: Ints  # (pairs,) each label's number in its node
    classes: int  # the most labels in any node
    node: Ints  # (rows,)
    label: Ints  # (rows,) as numbered in its node
    place: Ints  # (rows,) in a flat array of shape (labels, nodes)
    weights: Floats | None  # (rows,)

    def grid_size(self, width: int) -> int:
        """How many counts a feature of `width` codes has, zeros included."""
        return width * self.classes * len(self.sizes)


def front_of(level: Level, weights: Floats | None) -> Front:
    """Spell a level out. `weights` are those of all training rows."""
    firsts = starts_of(level.spans)
    sizes = np.add.reduceat(level.pair_sizes, firsts)
    ranks = places(level.spans)
    return Front(
        level,
        firsts,
        sizes,
        sizes if weights is None else np.add.reduceat(level.pair_weights, firsts),
        ranks,
        int(level.spans.max()),
        owners(sizes),
        ranks.repeat(level.pair_sizes),
        (ranks * len(sizes) + owners(level.spans)).repeat(level.pair_sizes),
        None if weights is None else weights.take(level.rows),
    )


def grid(front: Front, codes: Ints, width: int) -> Ints:
    """All counts, zeros too, of shape (features, codes, labels, nodes).

    Nodes come last so that sums over the other axes run along long, contiguous stretches.
    """
    shape = front.classes, len(front.sizes)
    if len(codes) % 2 == 0 and front.grid_size(width**2) * 4 + 2000 < len(front.node):
        # While rows far outnumber counts, two features are counted as one, and then summed apart.
        both = codes[::2].astype(narrowest(width**2)) * width + codes[1::2]
        joint = grid(front, both, width**2).reshape(-1, width, width, *shape)
        counts = np.stack([joint.sum(axis=2), joint.sum(axis=1)], axis=1)
    else:
        counts = _counted(front, codes, width)
    return counts.reshape(len(codes), width, *shape)


@attrs.frozen(eq=False)
class Cells:
    """The counts that are not zero, ordered by feature, node, code and label.

    A *segment* is one feature in one node: `feature * nodes + node`.
    """

    segment: Ints  # (cells,)
    code: Ints  # (cells,)
    label: Ints  # (cells,)
    weight: Ints  # (cells,) floats if the rows have weights


def cells(front: Front, codes: Ints, width: int) -> Cells:
    """The counts that are not zero. Memory grows with the rows, not with nodes x codes x labels."""
    classes = front.classes
    if front.grid_size(width) <= 2 * len(front.node):
        counts = grid(front, codes, width).transpose(0, 3, 1, 2).ravel()
        keys = (counts > 0).nonzero()[0]
        weight = counts.take(keys)
    else:
        keys, weight = _sorted(front, codes, width)
    labelless = keys // classes
    segment = labelless // width
    return Cells(segment, labelless - segment * width, keys - labelless * classes, weight)


def _keys(codes: Ints, stride: int, base: Ints, size: int, dtype: type) -> Ints:
    """Each cell's place in a flat grid that has `size` counts for each feature."""
    keys: Ints = codes.astype(dtype)
    keys *= stride
    keys += base.astype(dtype, copy=False)
    if len(codes) > 1:
        keys += np.arange(0, len(codes) * size, size, dtype=dtype)[:, None]
    return keys.ravel()


def _counted(front: Front, codes: Ints, width: int) -> Ints:
    size = front.grid_size(width)
    keys = _keys(codes, front.grid_size(1), front.place, size, np.intp)
    counts = np.zeros(len(codes) * size, front.totals.dtype)
    np.add.at(counts, keys, 1 if front.weights is None else np.tile(front.weights, len(codes)))
    return counts


def _sorted(front: Front, codes: Ints, width: int) -> tuple[Ints, Ints]:
    size, base = front.grid_size(width), front.node * (width * front.classes) + front.label
    keys = _keys(codes, front.classes, base, size, key_type(len(codes) * size))
    if front.weights is None:
        keys.sort()
        starts, weight = runs_of(keys)
    else:
        keys, order = stably_sorted(keys, len(codes) * size)
        starts, _ = runs_of(keys)
        weight = np.add.reduceat(np.tile(front.weights, len(codes)).take(order), starts)
    return keys.take(starts), weight
