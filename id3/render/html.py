"""A tree as one self-contained web page, alone or in a notebook.

Browsers stop nesting elements at about 512 levels, so the nodes are a flat list of rows, which
page.css indents and page.js folds.
"""

import heapq
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import islice
from typing import Any

import attrs

from id3.reason.explain import explain
from id3.render.drawing import Box, Drawing, draw, portable
from id3.render.text import to_text
from id3.tree.nodes import Tree
from id3.tree.rows import Row
from id3.tree.text import overview
from id3.tree.traverse import size
from id3.tree.values import L
from id3.wording import format_counts, format_quantity, format_value, format_weight

_FIRST_ROWS = 40  # about how many rows show before the reader unfolds any
_BLOCK_ROWS = 200
_WIDE_INDENTS = 12  # a deeper tree is indented by smaller steps
_MOST_INDENTS = 24  # deeper rows state their depth


_ROW_HEIGHT = 26  # in pixels, as in page.css
_HEADER_HEIGHT = 150
_MOST_HEIGHT = 620

_PAGE = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}: decision tree</title>
<style>
{style}</style>
<noscript><style>[role=treeitem][hidden] {{ display: grid !important }} button {{ display: none }}\
</style></noscript>
</head>
<body>
<header>
<h1>{title}</h1><small>{extent}</small>
<button id="unfold">Unfold all</button><button id="fold">Fold all</button>
</header>
<ul class="legend" aria-label="Colours">{legend}</ul>
{footnote}{answer}<div role="tree" class="{shape}" aria-label="Decision tree">
{rows}
</div>
<script>{script}</script>
</body>
</html>
"""


@attrs.frozen
class Highlight:
    """A row's answer and its way there, in words."""

    label: str
    reasons: tuple[str, ...]  # what the highlighted boxes alone would not tell
    values: Mapping[int, str]  # by position of each box passed: the row's value that led to it


def to_html(
    tree: Tree[L], *, max_depth: int | None = None, row: Row | None = None, rate: L | None = None
) -> str:
    """A page with a tree that folds and unfolds, with the splits at `max_depth` cut off.

    Given a `row`, as to `predict`, the page highlights its path. It loads nothing from elsewhere.
    Given a label as `rate`, each node shows that label's rate, as a percentage and a shade.

    >>> to_html(weather, row={"outlook": "overcast"})
    '<!DOCTYPE html>...'
    """
    drawing = draw(tree, max_depth, rate)
    trail = None if row is None else trace(tree, row, drawing)
    script = _asset("page.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    page = _PAGE.format(
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        title=escape(drawing.title),
        style=_asset("page.css"),
        extent=_extent(tree),
        legend="".join(f"<li>{_named(name, colour)}" for colour, name in drawing.legend.items()),
        footnote=drawing.footnote
        and f'<p class="footnote"><small>{drawing.footnote}</small></p>\n',
        answer="" if trail is None else _answer(trail),
        shape="deep" if any(box.depth > _WIDE_INDENTS for box in drawing.boxes) else "shallow",
        rows="\n".join(_blocks(drawing, {} if trail is None else trail.values)),
        script=script,
    )
    return portable(page)


def _asset(name: str) -> str:
    return files("id3.render").joinpath(name).read_text("utf-8")


def _extent(tree: Tree[L]) -> str:
    whole = size(tree)
    leaves = format_quantity(whole.leaves, "leaf", "leaves")
    return f"{format_quantity(whole.nodes, 'node')}, {leaves}, depth {whole.depth:,}"


def _answer(trail: Highlight) -> str:
    reasons = "".join(f"<br><small>{_text(reason)}</small>" for reason in trail.reasons)
    return (
        f'<p class="answer">The row gets <b>{_text(trail.label)}</b> '
        f'<button id="path">Go to its node</button>{reasons}</p>\n'
    )


def _blocks(drawing: Drawing, path: Mapping[int, str]) -> Iterator[str]:
    """The rows in blocks, so that a browser can skip the layout of those out of sight."""
    rows = _rows(drawing, path)
    while block := list(islice(rows, _BLOCK_ROWS)):
        yield from ('<div role="none">', *block, "</div>")


def _rows(drawing: Drawing, path: Mapping[int, str]) -> Iterator[str]:
    """`path` maps the position of each highlighted box to the row's value that led there."""
    unfolded = path.keys() or _heaviest_splits(drawing)
    for at, box in enumerate(drawing.boxes):
        state = f' aria-expanded="{str(at in unfolded).lower()}"' if box.kind == "split" else ""
        if at in path:
            state += ' aria-current="true"'
        if box.parent is not None and box.parent not in unfolded:
            state += " hidden"
        words = " ".join(_words(box, path.get(at, "")))
        yield (
            f'<div role="treeitem" aria-level="{box.depth + 1}"{state}>'
            f'<div class="words" style="--d:{min(box.depth, _MOST_INDENTS)}">{words}</div>'
            f'{_figures(box)}<small class="id">#{box.id}</small></div>'
        )


def _heaviest_splits(drawing: Drawing) -> Set[int]:
    """The root, and as many other splits as unfold onto one screen, the heaviest first."""
    children = defaultdict(list)
    for at, box in enumerate(drawing.boxes):
        children[box.parent].append(at)
    unfolded, rows, waiting = set(), 1, [(0.0, 0, 0)]
    while waiting:
        *_, at = heapq.heappop(waiting)
        if at == 0 or rows + len(children[at]) <= _FIRST_ROWS:
            unfolded.add(at)
            rows += len(children[at])
            for child in children[at]:
                box = drawing.boxes[child]
                heapq.heappush(waiting, (-box.weight, box.depth, child))
    return unfolded


def _words(box: Box, cell: str) -> Iterator[str]:
    if box.depth > _MOST_INDENTS:
        yield f"<small>depth {box.depth:,}</small>"
    if box.parent is None:
        yield "<span>all rows</span>"
    else:
        yield f"<span>{_phrase(box)}</span>"
    if cell and cell != box.edge:
        yield f"<small>(the row has {_text(cell)})</small>"
    if box.kind == "leaf":
        label = _text(box.heading) if box.rate else _named(box.heading, box.colour)
        yield f"<div><small>&rarr;</small> <b>{label}</b></div>"
    if box.kind == "cut":
        yield f"<small>splits on {_text(box.heading)}: {box.cut_mark}</small>"


def _phrase(box: Box) -> str:
    """The feature's name and the rest of a phrase, each set apart."""
    subject = box.phrase.removesuffix(box.edge)
    name = subject.removesuffix("= ").removesuffix(" ")
    return f"{_text(name)} {_text(box.phrase[len(name) + 1 :])}" if name else _text(box.phrase)


def _figures(box: Box) -> str:
    if not (box.counts or box.rate or box.note):
        return ""
    bar = "".join(
        f'<i style="--s:{share * 1000:.0f};--c:{colour}"></i>' for colour, share in box.bar.items()
    )
    share = f'<div class="bar">{bar}</div>'
    if box.rate:
        share = f'<div class="rate" style="--c:{box.colour}">{_text(box.rate)}</div>'
    weight = format_weight(box.weight) if box.counts else ""
    heaviest_first = dict(sorted(box.counts.items(), key=lambda count: -count[1]))
    return (
        f'<small class="weight">{weight}</small>{share}'
        f'<div class="counts">{escape(format_counts(heaviest_first) or box.note)}</div>'
    )


def _named(name: str, colour: str) -> str:
    return f'<span class="label" style="--c:{colour}">{_text(name)}</span>'


def _text(text: str) -> str:
    """Users' text, set apart so that right-to-left words do not reorder their neighbours."""
    return f"<bdi>{escape(text)}</bdi>"


def trace(tree: Tree[Any], row: Row, drawing: Drawing) -> Highlight:
    """Find the steps of a row's explanation in the drawing of `tree`, as far as that goes."""
    explanation = explain(tree, row)
    steps = explanation.steps
    passed = {0: ""} | {step.node: format_value(step.value) for step in steps if not step.fallback}
    values = {at: passed[box.id] for at, box in enumerate(drawing.boxes) if box.id in passed}
    reasons = [str(attrs.evolve(step, counts={})) for step in steps if not step.known]
    if drawing.boxes[max(values)].kind == "cut":
        reasons.append("its path goes on below the cut-off")
    return Highlight(format_value(explanation.label), tuple(reasons), values)


@attrs.frozen(repr=False)
class Display:
    """What `show` gives: a page where HTML can be shown, and text elsewhere."""

    _html: str
    _text: str

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return self._text


def show(
    tree: Tree[L], *, max_depth: int | None = None, row: Row | None = None, rate: L | None = None
) -> Display:
    """The page of `to_html`, for a notebook. Make it a cell's last line, or pass it to `display`.

    >>> show(weather)
    play  [no 5, yes 9]
    |-- outlook = overcast -> yes  [yes 4]
    ...
    """
    page = to_html(tree, max_depth=max_depth, row=row, rate=rate)
    height = min(_HEADER_HEIGHT + _ROW_HEIGHT * page.count("aria-level="), _MOST_HEIGHT)
    frame = (  # in a sandboxed frame, the page's styles, keys and script cannot touch the notebook
        f'<div style="height:{height}px;resize:vertical;overflow:hidden">'
        f'<iframe title="Decision tree" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        'style="width:100%;height:100%;border:0"></iframe></div>'
    )
    if max_depth is None and rate is None:
        return Display(frame, overview(tree))
    return Display(frame, to_text(tree, max_depth=max_depth, rate=rate))
