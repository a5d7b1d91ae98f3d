"""A tree in the DOT language, and as the pictures that Graphviz lays out from that."""

import math
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from id3.errors import ExportError, MissingDependencyError
from id3.render.drawing import FAINT, INK, LINE, Box, Drawing, draw, portable, tint, wrapped
from id3.tree.nodes import Tree
from id3.tree.values import L

_TABLE = 'border="0" cellspacing="0" cellpadding="0"'
_BAR_WIDTH = 84  # in points
_WIDEST_EDGE = 9


_LONGEST_SIDE = 32_000  # in pixels; Graphviz shrinks a longer picture, however small its text gets
_MOST_PIXELS = 80_000_000  # image libraries start to refuse pictures a little above this


def to_dot(tree: Tree[L], *, max_depth: int | None = None, rate: L | None = None) -> str:
    """A tree as Graphviz source, with the splits at `max_depth` cut off. Needs no Graphviz.

    Given a label as `rate`, each node shows that label's rate, as a percentage and a shade.

    >>> print(to_dot(weather))
    digraph tree {
    ...
    }
    """
    return "\n".join(_lines(draw(tree, max_depth, rate)))


def to_svg(tree: Tree[L], *, max_depth: int | None = None, rate: L | None = None) -> str:
    """A tree as an SVG image, with the splits at `max_depth` cut off. Needs Graphviz."""
    return portable(_lay_out(to_dot(tree, max_depth=max_depth, rate=rate), "-Tsvg").decode())


def to_png(tree: Tree[L], *, max_depth: int | None = None, rate: L | None = None) -> bytes:
    """A tree as a PNG image, with the splits at `max_depth` cut off. Needs Graphviz.

    A picture too large to hold legible text is an `ExportError`.
    """
    source = to_dot(tree, max_depth=max_depth, rate=rate)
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


def _lines(drawing: Drawing) -> Iterator[str]:
    font = f'fontname="Arial", fontcolor="{INK}", fontsize=12'
    if sideways := drawing.sideways:
        layout, leave, enter = "rankdir=LR, nodesep=0.14, ranksep=0.55", "box:e", "box:w"
    else:
        layout, leave, enter = "rankdir=TB, nodesep=0.2, ranksep=0.4", "box:s", "n"
    yield "digraph tree {"
    yield f"  graph [{layout}, ordering=out, splines=false, pad=0.15]"
    yield f"  graph [{font}, labelloc=t, labeljust=l, label=<{_legend(drawing)}>]"
    yield f"  node [{font}, shape=plain]"
    yield f'  edge [color="{LINE}", arrowhead=none, tailport="{leave}", headport="{enter}"]'
    heaviest = max(box.weight for box in drawing.boxes) or 1
    captions = [_caption(box, sideways) for box in drawing.boxes]
    widths = _level_widths(drawing, captions)
    for at, box in enumerate(drawing.boxes):
        yield f"  n{box.id} [label=<{_captioned(box, captions[at], widths[box.depth])}>]"
        if box.parent is not None:
            width = 1 + (_WIDEST_EDGE - 1) * (box.weight / heaviest)
            yield f"  n{drawing.boxes[box.parent].id} -> n{box.id} [penwidth={width:.1f}]"
    yield "}"


def _caption(box: Box, sideways: bool) -> str:
    """Sideways, the edge does not pass through the caption, so that names its feature itself."""
    return box.phrase if sideways else box.edge


def _level_widths(drawing: Drawing, captions: list[str]) -> Mapping[int, int]:
    """The least width of the boxes at each depth.

    In a column of equal boxes, the straight edge to one cannot cut through another.
    """
    widths: dict[int, int] = defaultdict(lambda: _BAR_WIDTH + 10)
    for box, caption in zip(drawing.boxes, captions, strict=True):
        guess = max(7.2 * _columns(box.heading), 5.8 * _columns(caption), 5 * _columns(box.note))
        guess = max(guess, 6.2 * _columns(box.rate))
        widths[box.depth] = max(widths[box.depth], round(guess) + 8)
    return widths


def _columns(text: str) -> int:
    """The length of the longest line, where Chinese characters and the like count twice."""
    return max(sum(1 + (east_asian_width(c) == "W") for c in line) for line in wrapped(text))


def _captioned(box: Box, caption: str, width: int) -> str:
    """A box under its caption. Edge labels would stray towards other edges, and slow the layout."""
    above = f'<tr><td cellpadding="2">{_text(caption)}</td></tr>' if caption else ""
    return f'<table {_TABLE}>{above}<tr><td port="box">{_frame(box, width)}</td></tr></table>'


def _frame(box: Box, width: int) -> str:
    look = {
        "leaf": f'style="rounded" color="{box.colour}" bgcolor="{tint(box.colour)}"',
        "split": f'style="rounded" color="{LINE}"',
        "cut": f'style="rounded,dashed" color="{FAINT}"',
    }[box.kind]
    cells, faint = [f'<font point-size="13"><b>{_text(box.heading)}</b></font>'], FAINT
    if box.rate:
        style = "rounded,dashed" if box.kind == "cut" else "rounded"
        outline = INK if box.kind == "leaf" else FAINT if box.kind == "cut" else LINE
        look, faint = f'style="{style}" color="{outline}" bgcolor="{box.colour}"', INK
        cells.append(_text(box.rate))
    if box.bar:
        cells.append(_bar(box.bar))
    cells += [
        f'<font point-size="10" color="{faint}">{_text(words)}</font>'
        for words in (box.note, box.cut_mark)
        if words
    ]
    cells.append(f'<font point-size="8" color="{faint}">#{box.id}</font>')
    rows = "".join(f'<tr><td width="{width}">{cell}</td></tr>' for cell in cells)
    return f'<table {look} cellborder="0" cellpadding="1">{rows}</table>'


def _bar(bar: Mapping[str, float]) -> str:
    """Cells are whole points wide, so it is their ends that are rounded, to keep the total."""
    ends = pairwise(round(share * _BAR_WIDTH) for share in accumulate(bar.values(), initial=0.0))
    cells = "".join(
        _patch(colour, end - start, 6)
        for colour, (start, end) in zip(bar, ends, strict=True)
        if end > start
    )
    return f"<table {_TABLE} {_fixed(_BAR_WIDTH, 6)}><tr>{cells}</tr></table>"


def _legend(drawing: Drawing) -> str:
    entries = [
        f'{_patch(colour, 11, 11, drawing.of_rates)}<td align="left">{_text(name)}  </td>'
        for colour, name in drawing.legend.items()
    ]
    rows = ["".join(entries[at : at + 4]) for at in range(0, len(entries), 4)]
    rows[0] = (
        f'<td rowspan="{len(rows)}" valign="top"><b>{_text(drawing.title)}  </b></td>{rows[0]}'
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    legend = f'<table border="0" cellspacing="4" cellpadding="0">{body}</table>'
    if not drawing.footnote:
        return legend
    footnote = f'<font point-size="10" color="{FAINT}"> {drawing.footnote}</font>'
    lines = "".join(f'<tr><td align="left">{line}</td></tr>' for line in (legend, footnote))
    return f"<table {_TABLE}>{lines}</table>"


def _patch(colour: str, width: int, height: int, outlined: bool = False) -> str:
    outline = f' border="1" color="{LINE}"' if outlined else ""
    return f'<td bgcolor="{colour}"{outline} {_fixed(width, height)}></td>'


def _fixed(width: int, height: int) -> str:
    return f'fixedsize="true" width="{width}" height="{height}"'


def _text(text: str) -> str:
    """Even in HTML-like labels, Graphviz expands \\N and the like; and it fails on a lone `]`."""
    lines = "<br/>".join(map(escape, wrapped(text)))
    return lines.replace("\\", "\\\\").replace("]", "&#93;")
