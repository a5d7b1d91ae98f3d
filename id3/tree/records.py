"""A tree as flat built-in data, which is how `pickle` sees it.

Pickles name `id3.tree.records.restore`, so that path is permanent.
"""

from typing import Any

from id3.tree.nodes import Leaf, Split, Tree, walk
from id3.tree.values import L


def reduced(tree: Tree[L]) -> tuple[Any, ...]:
    records = [
        (n.label, dict(n.counts), *((n.feature, n.test) if isinstance(n, Split) else ()))
        for n in walk(tree)
    ]
    return restore, (1, tree.schema, records)


def restore(version: int, schema: Any, records: Any) -> Tree[Any]:
    stack: list[Tree[Any]] = []
    for label, counts, *rest in reversed(records):
        if rest:
            children = [stack.pop() for _ in range(rest[1].arity)]
            stack.append(
                Split(rest[0], rest[1], children, label=label, counts=counts, schema=schema)
            )
        else:
            stack.append(Leaf(label, counts=counts, schema=schema))
    return stack[0]
