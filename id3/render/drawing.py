"""What every picture of a tree shows. A renderer only puts this into its own syntax."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import attrs

from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.predict import shares
from id3.tree.routing import Condition, branches
from id3.tree.text import format_condition, title
from id3.tree.traverse import labels_of, size
from id3.tree.values import L
from id3.wording import check_depth, format_quantity, format_value, format_weight

# The first seven are Okabe and Ito's. Each later one is as far as can be from those before it and
# from GREY, in CIELAB, for whichever of normal, protan, deutan and tritan sight sees them closest.
PALETTE = (
    *("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#f0e442", "#56b4e9", "#d55e00"),
    *("#774422", "#aaee88", "#990066", "#9977ff", "#ee2255", "#44eeff", "#5544bb"),
    *("#bbaa55", "#882288", "#aa5522", "#eebb99", "#ee7788", "#aa0055"),
)
GREY = "#b8b8b8"  # every class that the palette has no room for
INK = "#1f2328"
FAINT = "#59636e"
LINE = "#aab2bb"

_MOST_ACROSS = 8  # with more ends than this, a picture fits a page better on its side
_LINE_WIDTH = 30
_MOST_CHARACTERS = 240


@attrs.frozen
class Box:
    """One node. All its text is printable, and on one line."""

    kind: Literal["leaf", "split", "cut"]  # a cut is a split whose children are left out
    parent: int | None  # a position in `Drawing.boxes`
    condition: Condition | None  # the cells that the parent sends here
    depth: int
    subject: str  # the parent's feature: "outlook"
    caption: str  # what holds for it here: "= sunny"
    heading: str  # a split's feature, or a leaf's label
    note: str  # the node's answer, and how much of its weight agrees: "yes: 9 of 14"
    cut_mark: str  # "+2 nodes"
    colour: str  # of the node's answer
    bar: Mapping[str, float]  # each colour's share; empty without counts
    counts: Mapping[Any, float]
    weight: float

    @property
    def edge(self) -> str:
        """The caption as it stands on a line between two boxes, where "=" goes without saying."""
        return self.caption.removeprefix("= ")


@attrs.frozen
class Drawing:
    """The boxes of a tree, each before its children, and the name of each colour."""

    title: str
    legend: Mapping[str, str]
    boxes: tuple[Box, ...]

    @property
    def sideways(self) -> bool:
        """Whether to grow from left to right rather than downwards."""
        ends = sum(box.kind != "split" for box in self.boxes)
        return ends > _MOST_ACROSS or any(len(box.edge) > _LINE_WIDTH for box in self.boxes)


def draw(tree: Tree[Any], max_depth: int | None) -> Drawing:
    """Describe a tree down to `max_depth`. Its colours are the same at every cut-off."""
    check_depth(max_depth)
    labels = labels_of(tree)
    colours = assign_colours(labels, tree.counts)
    legend = {colour: format_value(label) for label, colour in colours.items()}
    if others := len(labels) - len(colours):
        legend[GREY] = format_quantity(others, "other")
    return Drawing(title(tree), legend, tuple(_boxes(tree, max_depth, colours)))


def wrapped(text: str) -> list[str]:
    """Text in lines that fit a box. Text that would take very many loses its middle."""
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[: _MOST_CHARACTERS - 80]} ... {text[-75:]}"
    if len(text) <= _LINE_WIDTH:
        return [text]
    return textwrap.wrap(text, _LINE_WIDTH, break_on_hyphens=False)


def portable(markup: str) -> str:
    """HTML or SVG in ASCII, which a system's default encoding cannot spoil when it is saved."""
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _boxes(tree: Tree[Any], max_depth: int | None, colours: Mapping[Any, str]) -> Iterator[Box]:
    stack: list[tuple[Tree[Any], int | None, Condition | None, int, str]]
    stack = [(tree, None, None, 0, "")]
    position = 0
    while stack:
        node, parent, condition, depth, subject = stack.pop()
        cut = isinstance(node, Split) and depth == max_depth
        weight = math.fsum(node.counts.values())
        heading = format_value(node.label if isinstance(node, Leaf) else node.feature)
        yield Box(
            kind="leaf" if isinstance(node, Leaf) else "cut" if cut else "split",
            parent=parent,
            condition=condition,
            depth=depth,
            subject=subject,
            caption="" if condition is None else _caption(condition),
            heading=heading,
            note=_note(node, weight),
            cut_mark=f"+{format_quantity(size(node).nodes - 1, 'node')}" if cut else "",
            colour=colours.get(node.label, GREY),
            bar=_bar(node, colours),
            counts=node.counts,
            weight=weight,
        )
        if isinstance(node, Split) and not cut:
            ways = zip(node.children, branches(node.test), strict=True)
            stack += reversed([(child, position, way, depth + 1, heading) for child, way in ways])
        position += 1


def _caption(condition: Condition) -> str:
    """A branch's phrase, without the feature's name that it starts with."""
    return format_condition("x", condition).removeprefix("x ")


def _note(node: Tree[Any], weight: float) -> str:
    if not node.counts:
        return ""
    agreeing = f"{format_weight(node.counts.get(node.label, 0))} of {format_weight(weight)}"
    return agreeing if isinstance(node, Leaf) else f"{format_value(node.label)}: {agreeing}"


def _bar(node: Tree[Any], colours: Mapping[Any, str]) -> Mapping[str, float]:
    """The shares of the coloured classes in label order, then those of all others as one."""
    bar: defaultdict[str, float] = defaultdict(float)
    for label, share in shares(node).items() if node.counts else ():
        bar[colours.get(label, GREY)] += share
    return dict(sorted(bar.items(), key=lambda part: part[0] == GREY))


def assign_colours(labels: Sequence[L], weights: Mapping[L, float]) -> dict[L, str]:
    """A colour for each label, in their order; of too many labels, for the heaviest."""
    heaviest = set(sorted(labels, key=lambda label: -weights.get(label, 0))[: len(PALETTE)])
    return dict(zip((label for label in labels if label in heaviest), PALETTE, strict=False))


def tint(colour: str) -> str:
    """A colour made pale enough to stand behind dark text."""
    return "#" + bytes(255 - (255 - channel) // 4 for channel in bytes.fromhex(colour[1:])).hex()
