"""Trees to and from JSON. docs/format.md specifies the document."""

from typing import Any, overload

from id3.codecs.json_reader import read_document
from id3.codecs.json_writer import write_document
from id3.codecs.labels import storable, typed
from id3.codecs.limits import check_size
from id3.errors import ExportError
from id3.tree.nodes import Tree
from id3.tree.values import L


def to_json(tree: Tree[L]) -> str:
    """A tree as canonical JSON, one node a line. Enum labels are stored by member name.

    >>> print(to_json(weather).splitlines()[-3])
        {"label": "yes", "counts": [["yes", 2]]}
    """
    check_size(tree, ExportError)
    return write_document(storable(tree))


@overload
def from_json(text: str | bytes, *, label_type: type[L]) -> Tree[L]: ...
@overload
def from_json(text: str | bytes, *, label_type: None = None) -> Tree[Any]: ...
def from_json(text: str | bytes, *, label_type: type[Any] | None = None) -> Tree[Any]:
    """The tree of a JSON document, with everything checked. Bytes are read as UTF-8.

    `label_type` is str, bool, int, float or an Enum, whose members the labels then name.

    >>> from_json(to_json(weather), label_type=str) == weather
    True
    """
    return typed(read_document(text), label_type)
