"""A tree as the output of a notebook's cell."""

from html import escape

import attrs

from id3.render.html import to_html
from id3.tree.nodes import Tree
from id3.tree.text import overview, to_text
from id3.tree.values import L

_ROW_HEIGHT = 26  # in pixels, as in page.css
_HEADER_HEIGHT = 150
_MOST_HEIGHT = 620


@attrs.frozen(repr=False)
class Display:
    """What `show` gives: a page where HTML can be shown, and text elsewhere."""

    _html: str
    _text: str

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return self._text


def show(tree: Tree[L], *, max_depth: int | None = None, row: object = None) -> Display:
    """The page of `to_html`, for a notebook. Make it a cell's last line, or pass it to `display`.

    >>> show(weather)
    play  [no 5, yes 9]
    |-- outlook = overcast -> yes  [yes 4]
    ...
    """
    page = to_html(tree, max_depth=max_depth, row=row)
    height = min(_HEADER_HEIGHT + _ROW_HEIGHT * page.count("aria-level="), _MOST_HEIGHT)
    frame = (  # in a sandboxed frame, the page's styles, keys and script cannot touch the notebook
        f'<div style="height:{height}px;resize:vertical;overflow:hidden">'
        f'<iframe title="Decision tree" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        'style="width:100%;height:100%;border:0"></iframe></div>'
    )
    return Display(
        frame, overview(tree) if max_depth is None else to_text(tree, max_depth=max_depth)
    )
