"""A tree as a Mermaid flowchart."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from id3.errors import ExportError
from id3.render.drawing import FAINT, INK, LINE, Box, Drawing, draw, tint, wrapped
from id3.tree.nodes import Tree
from id3.tree.values import L

# Past these, Mermaid shows an error instead. Only the page that hosts a chart can raise them.
_MOST_EDGES = 500
_MOST_CHARACTERS = 50_000

# Mermaid reads Markdown, HTML, maths, icons and even its own statements inside a quoted label. So
# only what is known to be inert is left alone, and all else is written as a character code.
_ACTIVE = re.compile(
    r"""[^\w ,.:=+{}/?-] | :(?!\ ) # most punctuation, and symbols
      | [_\ufb02]                  # emphasis; and the letter that Mermaid marks codes with
      | ^[+=-] | (?<=\d)\.(?!\d)   # lists and headings
      | (?<=direction)\            # as in "wind direction LR"
      | (?<=www)\.                 # links
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Some things it finds even after decoding, so an empty tag breaks them up: \n, $$maths$$,
# fa:fa-icon, and the two marks that it puts around codes.
_REVIVED = re.compile(r"#92;(?=n)|#36;(?=#36;)|#58;(?=fa-)|#64258;|#182;")


def to_mermaid(tree: Tree[L], *, max_depth: int | None = None) -> str:
    """A tree as a Mermaid flowchart, with the splits at `max_depth` cut off.

    A chart that is too large for Mermaid is an `ExportError` that names the depth that fits.

    >>> print(to_mermaid(weather))
    flowchart TB
      n0("<b>outlook</b><br>yes: 9 of 14")
      n0 -->|"overcast"| n1(["<b>yes</b><br>4 of 4"]):::c1
    ...
    """
    drawing = draw(tree, max_depth)
    chart = _chart(drawing)
    if chart is None:
        depths = range(min(_MOST_EDGES + 1, max(box.depth for box in drawing.boxes)))
        too_deep = bisect_left(depths, True, key=lambda depth: _chart(draw(tree, depth)) is None)
        fits = too_deep - 1
        raise ExportError(
            f"Mermaid draws at most {_MOST_EDGES} edges and {_MOST_CHARACTERS:,} characters, too "
            f"few for these {len(drawing.boxes):,} nodes; use --max-depth {fits} or less, or "
            f"--as html (in Python, max_depth={fits} or to_html)"
        )
    return chart


def _chart(drawing: Drawing) -> str | None:
    """The source of a chart, or None where Mermaid would refuse it."""
    if len(drawing.boxes) - 1 > _MOST_EDGES:
        return None
    chart = "\n".join(_lines(drawing))
    length = len(chart.encode("utf-16-le")) // 2  # as JavaScript counts
    return chart if length < _MOST_CHARACTERS else None  # one is left for a final newline


def _lines(drawing: Drawing) -> Iterator[str]:
    styles = {colour: f"c{at}" for at, colour in enumerate(drawing.legend)}
    yield f"flowchart {'LR' if drawing.sideways else 'TB'}"
    for at, box in enumerate(drawing.boxes):
        way = "" if box.parent is None else f'n{box.parent} -->|"{_text(box.edge)}"| '
        if box.kind == "leaf":
            yield f'  {way}n{at}(["{_content(box)}"]):::{styles[box.colour]}'
        else:
            yield f'  {way}n{at}("{_content(box)}"){":::cut" if box.kind == "cut" else ""}'
    yield f"  classDef default fill:#ffffff,stroke:{LINE},color:{INK}"
    yield f"  classDef cut stroke:{FAINT},stroke-dasharray:5 3"
    for colour, style in styles.items():
        yield f"  classDef {style} fill:{tint(colour)},stroke:{colour}"


def _content(box: Box) -> str:
    notes = [_text(words) for words in (box.note, box.cut_mark) if words]
    return "<br>".join([f"<b>{_text(box.heading)}</b>", *notes])


def _text(text: str) -> str:
    lines = (line.replace("  ", " \N{NO-BREAK SPACE}") for line in wrapped(text))
    coded = "<br>".join(_ACTIVE.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return _REVIVED.sub(r"\g<0><i></i>", coded)
