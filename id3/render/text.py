"""A tree as text."""

from id3.tree.nodes import Tree, check_tree
from id3.tree.text import text_lines
from id3.tree.values import L
from id3.wording import check_depth


def to_text(tree: Tree[L], *, max_depth: int | None = None) -> str:
    """A tree with its counts, one line a node. A split at `max_depth` ends in `...`.

    >>> print(to_text(id3.Leaf("yes", counts={"yes": 3, "no": 1})))
    label -> yes  [no 1, yes 3]
    """
    check_tree(tree)
    check_depth(max_depth)
    return "\n".join(text_lines(tree, max_depth))
