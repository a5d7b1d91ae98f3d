"""Pictures laid out by Graphviz's `dot` program."""

import math
import subprocess

from id3.errors import ExportError, MissingDependencyError
from id3.render.dot import to_dot
from id3.render.drawing import portable
from id3.tree.nodes import Tree
from id3.tree.values import L

_LONGEST_SIDE = 32_000  # in pixels; Graphviz shrinks a longer picture, however small its text gets
_MOST_PIXELS = 80_000_000  # image libraries start to refuse pictures a little above this


def to_svg(tree: Tree[L], *, max_depth: int | None = None) -> str:
    """A tree as an SVG image, with the splits at `max_depth` cut off. Needs Graphviz."""
    return portable(_lay_out(to_dot(tree, max_depth=max_depth), "-Tsvg").decode())


def to_png(tree: Tree[L], *, max_depth: int | None = None) -> bytes:
    """A tree as a PNG image, with the splits at `max_depth` cut off. Needs Graphviz.

    A picture too large to hold legible text is an `ExportError`.
    """
    source = to_dot(tree, max_depth=max_depth)
    width, height = map(float, _lay_out(source, "-Tplain").split(maxsplit=4)[2:4])  # in inches
    dpi = min(144, _LONGEST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    if dpi < 72:
        raise ExportError(
            f"a legible PNG of this tree would be {width * 72:,.0f} by {height * 72:,.0f} pixels, "
            "which is too large; use a lower --max-depth, or --as svg or html "
            "(in Python, a lower max_depth, to_svg or to_html)"
        )
    return _lay_out(source, "-Tpng", f"-Gdpi={dpi:.0f}")


def _lay_out(source: str, *options: str) -> bytes:
    try:
        done = subprocess.run(["dot", *options], input=source.encode(), capture_output=True)
    except FileNotFoundError:
        raise MissingDependencyError(
            "SVG and PNG pictures need Graphviz, but its program `dot` is not on the PATH. Install "
            "it with `apt install graphviz`, `brew install graphviz` or `winget install graphviz`; "
            "or use --as html (in Python, to_html), which needs nothing"
        ) from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()[-300:]
        raise ExportError(
            f"Graphviz could not draw this tree ({reason or f'exit status {done.returncode}'}); "
            "use a lower --max-depth, or --as html (in Python, a lower max_depth or to_html)"
        )
    return done.stdout
