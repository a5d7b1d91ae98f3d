"""What every picture of a tree shows. A renderer only puts this into its own syntax."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, Literal, NamedTuple

import attrs

from id3.render.rates import RateScale, rate_scale
from id3.tree.nodes import Leaf, Split, Tree, cached
from id3.tree.overrides import is_override
from id3.tree.predict import shares
from id3.tree.routing import Condition, branches
from id3.tree.text import Phrasing, phrasing, title
from id3.tree.traverse import child_ids, labels_of, size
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
    id: int
    parent: int | None  # a position in `Drawing.boxes`
    depth: int
    phrase: str  # what the parent sends here: "outlook = sunny"
    edge: str  # the same on a line from the parent, where the start goes without saying: "sunny"
    heading: str  # a split's feature, or a leaf's label
    rate: str  # in a drawing of rates: "no: 35.7%"
    note: str  # how much of the weight has the node's answer, or the rate's label: "yes: 9 of 14"
    cut_mark: str  # "+2 nodes"
    colour: str  # of the node's answer, or the shade of its rate
    bar: Mapping[str, float]  # each colour's share; empty without counts, and for rates
    counts: Mapping[Any, float]
    weight: float


@attrs.frozen
class Drawing:
    """The boxes of a tree, each before its children, and the name of each colour."""

    title: str
    legend: Mapping[str, str]
    boxes: tuple[Box, ...]
    footnote: str  # where the gaps go that no phrase mentions, if there are any
    of_rates: bool

    @property
    def sideways(self) -> bool:
        """Whether to grow from left to right rather than downwards."""
        ends = sum(box.kind != "split" for box in self.boxes)
        return ends > _MOST_ACROSS or any(len(box.edge) > _LINE_WIDTH for box in self.boxes)


def draw(tree: Tree[Any], max_depth: int | None, rate: object = None) -> Drawing:
    """Describe a tree down to `max_depth`. Its colours are the same at every cut-off."""
    check_depth(max_depth)
    labels = labels_of(tree)
    colours = assign_colours(labels, tree.counts)
    legend = {colour: format_value(label) for label, colour in colours.items()}
    if others := len(labels) - len(colours):
        legend[GREY] = format_quantity(others, "other")
    scale = None if rate is None else rate_scale(tree, rate)
    phrases, shown = cached(tree, phrasing), list(shown_nodes(tree, max_depth))
    unsaid = any(each.way and phrases.leaves_unsaid(*each.way) for each in shown)
    return Drawing(
        title=f"{title(tree)}: rate of {format_value(scale.label)}" if scale else title(tree),
        legend=scale.legend if scale else legend,
        boxes=tuple(_box(each, tree, max_depth, phrases, colours, scale) for each in shown),
        footnote=str(phrases.gaps) if unsaid else "",
        of_rates=scale is not None,
    )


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


class ShownNode(NamedTuple):
    """A node above the cut-off, and the way to it."""

    node: Tree[Any]
    id: int
    depth: int
    parent: int | None = None  # a position among the shown nodes
    way: tuple[str, Condition] | None = None  # the parent's feature, and the cells that come here


def shown_nodes(tree: Tree[Any], max_depth: int | None) -> Iterator[ShownNode]:
    """The nodes down to `max_depth`, each before its children."""
    children, stack = child_ids(tree), [ShownNode(tree, 0, 0)]
    for position in count():
        if not stack:
            return
        yield (shown := stack.pop())
        if isinstance(node := shown.node, Split) and shown.depth != max_depth:
            ways = zip(node.children, children[shown.id], branches(node.test), strict=True)
            stack += [
                ShownNode(child, at, shown.depth + 1, position, (node.feature, way))
                for child, at, way in ways
            ][::-1]


def _box(
    shown: ShownNode,
    tree: Tree[Any],
    max_depth: int | None,
    phrases: Phrasing,
    colours: Mapping[Any, str],
    scale: RateScale | None,
) -> Box:
    node = shown.node
    cut = isinstance(node, Split) and shown.depth == max_depth
    weight = math.fsum(node.counts.values())
    phrase = phrases.words(*shown.way) if shown.way else ""
    subject = f"{format_value(shown.way[0])} " if shown.way else ""
    return Box(
        kind="leaf" if isinstance(node, Leaf) else "cut" if cut else "split",
        id=shown.id,
        parent=shown.parent,
        depth=shown.depth,
        phrase=phrase,
        edge=phrase.removeprefix(subject).removeprefix("= "),
        heading=format_value(node.label if isinstance(node, Leaf) else node.feature),
        rate=scale.words(node) if scale else "",
        note="override" if is_override(node, tree) else _note(node, weight, scale),
        cut_mark=f"+{format_quantity(size(node).nodes - 1, 'node')}" if cut else "",
        colour=scale.shade(scale.rate(node)) if scale else colours.get(node.label, GREY),
        bar={} if scale else _bar(node, colours),
        counts=node.counts,
        weight=weight,
    )


def _note(node: Tree[Any], weight: float, scale: RateScale | None) -> str:
    if not node.counts:
        return ""
    label = scale.label if scale else node.label
    agreeing = f"{format_weight(node.counts.get(label, 0))} of {format_weight(weight)}"
    return agreeing if scale or isinstance(node, Leaf) else f"{format_value(label)}: {agreeing}"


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
