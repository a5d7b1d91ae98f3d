"""x"""

from typing import Any

from id3.arrays import Ints
from id3.data.encode import TrainingSet
from id3.learn.config import Config, checked_config
from id3.learn.counting import code_matrix
from id3.learn.factory import NodeFactory, node_factory
from id3.learn.gains import importances
from id3.learn.grow import Progress, grow_tree
from id3.learn.partition import Partition, one_node
from id3.prune.cost import pessimistically, prune_for_noise, prune_pessimistic, training_weight
from id3.tree.nodes import Tree


def fit_encoded(
    data: TrainingSet, config: Config, rows: Ints | None, progress: Progress | None
) -> Tree[Any]:
    """The tree for some rows of the training data, or for all."""
    root, factory = one_node(code_matrix(data), rows), node_factory(data)
    tree = grow_tree(root, factory, checked_config(config), progress=progress)
    if config.memory and training_weight(tree) <= config.hindsight:
        tree = _with_hindsight(tree, root, factory, config)
    if config.parsimony:
        tree = prune_for_noise(tree, config.parsimony)
    if config.confidence is not None:
        tree = prune_pessimistic(tree, confidence=config.confidence)
    return tree


def _with_hindsight(
    first: Tree[Any], root: Partition, factory: NodeFactory, config: Config
) -> Tree[Any]:
    """A second tree that favours the first one's important features, if it is clearly the better.

    Features that tell only together gain nothing at first. So a tree wastes splits on others
    before it finds them, and then has to find them again in every branch.
    """
    shares = importances(first)
    if not (most := max(shares.values(), default=0)):
        return first
    second = grow_tree(root, factory, config, hindsight=[shares[n] / most for n in factory.names])
    return second if pessimistically(second)[1] < 0.9 * pessimistically(first)[1] else first
