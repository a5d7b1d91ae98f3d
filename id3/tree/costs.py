"""What each mistake costs, and the label that costs least."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, TypeAlias

import attrs

from id3.errors import DataError, OptionError
from id3.tree.counts import TIE, majority
from id3.tree.nodes import Leaf, Split, Tree, check_tree, unchecked_leaf, unchecked_split
from id3.tree.schema import CostTable
from id3.tree.traverse import fold, labels_of
from id3.tree.values import L, label_order, label_type, normalise_label
from id3.wording import check_amount, format_list, short_repr

Costs: TypeAlias = Mapping[Any, float] | Literal["balanced"]
"""The cost of missing each label, or of each (actual, predicted); any other mistake costs 1."""


def decide(tree: Tree[L], costs: Costs | None) -> Tree[L]:
    """The same splits and counts, with the cheapest label at each node. The tree keeps the costs.

    `costs` maps a label to the cost of missing it, or (actual, predicted) to its cost; any other
    mistake costs 1. "balanced" makes each label's rows cost the same in all, and None is no costs.

    >>> decide(id3.Leaf("ok", counts={"ok": 85, "bad": 15}), {"bad": 10}).label
    'bad'
    """
    check_tree(tree)
    table = cost_table(costs, labels_of(tree), tree.counts)
    schema = tree.schema and attrs.evolve(tree.schema, costs=table)

    def label(node: Tree[L]) -> L:
        return cheapest_label(node.counts, table) if node.counts else node.label

    def on_leaf(leaf: Leaf[L]) -> Tree[L]:
        return unchecked_leaf(label(leaf), leaf.counts, schema)

    def on_split(split: Split[L], children: tuple[Tree[L], ...]) -> Tree[L]:
        feature, test = split.feature, split.test
        return unchecked_split(feature, test, children, label(split), split.counts, schema)

    return fold(tree, on_leaf, on_split)


def cost_table(costs: object, labels: Collection[L], counts: Mapping[L, float]) -> CostTable:
    """Costs as a user gives them, checked, for rows that have these `counts` of some `labels`."""
    if costs is None:
        return {}
    if isinstance(costs, str) and costs == "balanced":
        if not counts:
            raise OptionError('costs="balanced" needs a tree with training counts')
        mean = math.fsum(counts.values()) / len(counts)
        return {(label, None): mean / weight for label, weight in counts.items()}
    if not isinstance(costs, Mapping):
        raise OptionError(
            'costs must be "balanced", or map labels or pairs (actual, predicted) to costs, as in '
            f'{{"bad": 10}}, but is {short_repr(costs)}'
        )
    known = label_finder(labels, "costs name")
    table: dict[tuple[Any, Any], float] = {}
    for key, cost in costs.items():
        check_amount(f"the cost of {short_repr(key)}", cost)
        if type(key) is tuple and len(key) == 2:
            table[known(key[0]), None if key[1] is None else known(key[1])] = cost
        else:
            table[known(key), None] = cost
    if any(predicted is not None for _, predicted in table):  # then any label may be the cheapest
        table = {(label, None): 1 for label in labels} | table
    return {pair: float(cost) for pair, cost in table.items()}


def label_finder(labels: Collection[L], naming: str) -> Callable[[object], L]:
    """Finds the label that an option names, itself or as text. `naming` begins the error."""
    known: dict[Any, L] = {("text", str(label)): label for label in labels}
    known |= {(label_type(label), label): label for label in labels}

    def find(given: object) -> L:
        try:
            label = normalise_label(given)
            return known[label_type(label), label]
        except (DataError, KeyError):
            raise OptionError(
                f"{naming} {short_repr(given)}, but the labels are {format_list([*labels])}"
            ) from None

    return find


def cost_of(actual: object, predicted: object, costs: CostTable) -> float:
    """What it costs to give one row a label."""
    usual = 0 if actual == predicted else costs.get((actual, None), 1)
    return costs.get((actual, predicted), usual)


def total_cost(counts: Mapping[L, float], predicted: L, costs: CostTable) -> float:
    """What it costs to give some rows one label. Without costs, this is their errors."""
    if not costs:
        return math.fsum([weight for label, weight in counts.items() if label != predicted])
    return math.fsum([n * cost_of(label, predicted, costs) for label, n in counts.items()])


def cheapest_label(counts: Mapping[L, float], costs: CostTable) -> L:
    """The label that costs least for some rows; of tied ones, the lowest."""
    if not costs:
        return majority(counts)
    if all(predicted is None for _, predicted in costs):
        return majority({label: n * costs.get((label, None), 1) for label, n in counts.items()})
    labels = sorted({*counts, *(actual for actual, _ in costs)}, key=label_order)
    totals = [total_cost(counts, label, costs) for label in labels]
    enough = min(totals) * (1 + TIE)
    return next(label for label, total in zip(labels, totals, strict=True) if total <= enough)


def is_set_on_purpose(node: Tree[L], costs: CostTable) -> bool:
    """Whether a node's label is one that its counts and the costs do not call for."""
    if not node.counts:
        return True
    cheapest = cheapest_label(node.counts, costs)
    if node.label == cheapest:
        return False
    least = total_cost(node.counts, cheapest, costs)
    return total_cost(node.counts, node.label, costs) > least * (1 + 2 * TIE)
