"""Splits of categories into two groups.

Categories are put in order by their share of one label, and the order is cut like a number. With
two labels the best of all groupings is among those cuts (Breiman and others, 1984). With more, the
node's few heaviest labels each give an order.
"""

import attrs
import numpy as np

from id3.learn.counting import Cells, cells
from id3.learn.offers import Judge, Offers
from id3.learn.runs import owners, runs_of, stably_sorted
from id3.learn.sweep import cut_cells
from id3.table.columns import Bools, Ints
from id3.tree.counts import TIE

X = dict(orders=3, charge=0.5)


@attrs.frozen(eq=False)
class Groupings:
    """Every category that occurs in a segment, and the side that the best grouping puts it on."""

    offers: Offers
    segment: Ints  # (categories,)
    code: Ints  # (categories,)
    upper: Bools  # (categories,)


def best_groupings(judge: Judge, codes: Ints, width: int) -> Groupings:
    """Find the best grouping of each of some categorical features, at every node."""
    front = judge.front
    nodes = len(front.sizes)
    found = cells(front, codes, width)
    starts, sizes = runs_of(found.segment * width + found.code)
    segment = found.segment.take(starts)
    weight = np.add.reduceat(found.weight, starts)
    category = owners(sizes)
    heavy = np.lexsort((-front.level.pair_weights, owners(front.level.spans)))
    cell_node = found.segment % nodes
    gain = info = upper = None
    for r in range(1 if front.classes == 2 else min(X["orders"], front.classes)):
        target = front.pair_ranks.take(
            heavy.take(front.firsts + np.minimum(r, front.level.spans - 1))
        )
        share = (
            np.add.reduceat(found.weight * (found.label == target.take(cell_node)), starts) / weight
        )
        order = np.lexsort((share, segment))
        rank = np.empty(len(order), np.intp)
        rank[order] = np.arange(len(order))
        ranks, moved = stably_sorted(rank.take(category), len(rank))
        gaps = np.append(ranks[1:] != ranks[:-1], True)
        cuts = cut_cells(
            judge,
            Cells(found.segment, ranks, found.label.take(moved), found.weight.take(moved)),
            gaps,
        )
        up = rank > ranks.take(cuts.item[0]).take(segment)
        if gain is None:
            gain, info, upper = (
                cuts.gain[0],
                None if cuts.information is None else cuts.information[0],
                up,
            )
        else:
            better = cuts.gain[0] > gain + TIE
            gain = np.where(better, cuts.gain[0], gain)
            if info is not None:
                info = np.where(better, cuts.information[0], info)
            upper = np.where(better.take(segment), up, upper)
    gain = gain.reshape(len(codes), nodes)
    if judge.config.charge:
        count = np.bincount(segment).reshape(gain.shape)
        gain = gain - X["charge"] * np.maximum(count - 2, 0) / front.totals
    offers = Offers(gain, None if info is None else info.reshape(gain.shape))
    return Groupings(offers, segment, found.code.take(starts), upper)
