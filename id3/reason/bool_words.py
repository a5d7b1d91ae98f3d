"""The words true and false, which one reader of a table keeps as text and another makes bools."""

from collections.abc import Mapping
from typing import Any

from id3.tree.counts import NO_COUNTS
from id3.tree.features import Domain, Domains, domains_of
from id3.tree.nodes import Split, Tree, unchecked_leaf, unchecked_split
from id3.tree.routing import Categories
from id3.tree.traverse import fold, labels_of
from id3.tree.values import Cell


def label_words(tree: Tree[Any]) -> Mapping[Any, bool]:
    """The bool that each label spells, if all are such words and no two spell the same."""
    labels = labels_of(tree)
    words = {label.lower(): label for label in labels if type(label) is str}
    if len(words) < len(labels) or not words.keys() <= {"true", "false"}:
        return {}
    return {label: word == "true" for word, label in words.items()}


def with_bools_of(other: Tree[Any], tree: Tree[Any]) -> Tree[Any]:
    """A tree that answers as `tree` does, but has bools for its words where `other` has bools."""
    theirs = domains_of(other)
    features = {
        name: domain
        for name, domain in domains_of(tree).items()
        if domain.spells_bools and name in theirs and theirs[name].types == {"bools"}
    }
    labels = label_words(tree) if type(other.label) is bool else {}
    return _rewritten(tree, features, labels) if features or labels else tree


def _rewritten(tree: Tree[Any], features: Domains, labels: Mapping[Any, bool]) -> Tree[Any]:
    def answer(node: Tree[Any]) -> Tree[Any]:
        return unchecked_leaf(labels.get(node.label, node.label), NO_COUNTS, tree.schema)

    def split(node: Split[Any], children: tuple[Tree[Any], ...]) -> Tree[Any]:
        test, own = node.test, answer(node)
        if node.feature in features and isinstance(test, Categories):
            groups = _bools_by_child(test, features[node.feature])
            test = Categories(groups.values())
            children = tuple(own if at is None else children[at] for at in groups)
        return unchecked_split(node.feature, test, children, own.label, NO_COUNTS, tree.schema)

    return fold(tree, answer, split)


def _bools_by_child(test: Categories, domain: Domain) -> Mapping[int | None, list[Cell]]:
    groups: dict[int | None, list[Cell]] = {}
    for cell in (False, True, None):
        groups.setdefault(test.route(domain.spelt(cell)), []).append(cell)
    return groups
