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


def to_mermaid(tree: Tree[L], *, max_depth: int | None = None, rate: L | None = None) -> str:
    """A tree as a Mermaid flowchart, with the splits at `max_depth` cut off.

    Given a label as `rate`, each node shows that label's rate, as a percentage and a shade.
    A chart that is too large for Mermaid is an `ExportError` that names the depth that fits.

    >>> print(to_mermaid(weather))
    flowchart TB
      n0("<b>outlook</b> <sup>#35;0</sup><br>yes: 9 of 14")
      n0 -->|"overcast"| n1(["<b>yes</b> <sup>#35;1</sup><br>4 of 4"]):::c1
    ...
    """
    drawing = draw(tree, max_depth, rate)
    chart = _chart(drawing)
    if chart is None:
        depths = range(min(_MOST_EDGES + 1, max(box.depth for box in drawing.boxes)))
        too_deep = bisect_left(
            depths, True, key=lambda depth: _chart(draw(tree, depth, rate)) is None
        )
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
    colours = dict.fromkeys([*drawing.legend, *(box.colour for box in drawing.boxes)])
    styles = {colour: f"c{at}" for at, colour in enumerate(colours)}
    direction = "LR" if drawing.sideways else "TB"
    yield f"flowchart {direction}"
    for box in drawing.boxes:
        way = ""
        if box.parent is not None:
            way = f'n{drawing.boxes[box.parent].id} -->|"{_text(box.edge)}"| '
        shape = f'(["{_content(box)}"])' if box.kind == "leaf" else f'("{_content(box)}")'
        style = f":::{styles[box.colour]}" if box.kind == "leaf" or drawing.of_rates else ""
        yield f"  {way}n{box.id}{shape}{style or (':::cut' if box.kind == 'cut' else '')}"
        if style and box.kind == "cut":
            yield f"  class n{box.id} cut"
    if drawing.of_rates:
        yield f'  subgraph legend["{_text(drawing.title)}"]'
        yield f"    direction {direction}"
        for at, (colour, words) in enumerate(drawing.legend.items()):
            yield f'    k{at}["{_text(words)}"]:::{styles[colour]}'
        yield "  end"
        yield f"  style legend fill:#ffffff,stroke:{LINE},color:{INK}"
    if drawing.footnote:
        yield f'  footnote["{_text(drawing.footnote)}"]'
        yield f"  style footnote stroke:none,color:{FAINT}"
    yield f"  classDef default fill:#ffffff,stroke:{LINE},color:{INK}"
    yield f"  classDef cut stroke:{FAINT},stroke-dasharray:5 3"
    for colour, style in styles.items():
        look = f"fill:{colour}" if drawing.of_rates else f"fill:{tint(colour)},stroke:{colour}"
        yield f"  classDef {style} {look}"


def _content(box: Box) -> str:
    notes = [_text(words) for words in (box.rate, box.note, box.cut_mark) if words]
    return "<br>".join([f"<b>{_text(box.heading)}</b> <sup>#35;{box.id}</sup>", *notes])


def _text(text: str) -> str:
    lines = (line.replace("  ", " \N{NO-BREAK SPACE}") for line in wrapped(text))
    coded = "<br>".join(_ACTIVE.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return _REVIVED.sub(r"\g<0><i></i>", coded)
