"""A tree as text."""

from id3.render.drawing import shown_nodes
from id3.render.rates import rate_scale
from id3.tree.nodes import Tree, check_tree
from id3.tree.text import text_lines
from id3.tree.values import L
from id3.wording import check_depth


def to_text(tree: Tree[L], *, max_depth: int | None = None, rate: L | None = None) -> str:
    """A tree with its counts, one line a node. A split at `max_depth` ends in `...`.

    Given a label as `rate`, each line also has the node's id and that label's rate.

    >>> print(to_text(id3.Leaf("yes", counts={"yes": 3, "no": 1})))
    label -> yes  [no 1, yes 3]
    >>> print(to_text(id3.Leaf("yes", counts={"yes": 3, "no": 1}), rate="no"))
    #0 label -> yes  [no 1, yes 3]  no: 25%
    """
    check_tree(tree)
    check_depth(max_depth)
    notes = None
    if rate is not None:
        scale, shown = rate_scale(tree, rate), shown_nodes(tree, max_depth)
        notes = ((f"#{each.id} ", f"  {scale.words(each.node)}") for each in shown)
    lines, footnote = text_lines(tree, max_depth, notes=notes)
    return "\n".join(lines + footnote)
