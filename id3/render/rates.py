"""One label's rate at each node, in words and as a shade."""

import math
from collections.abc import Mapping
from typing import Any

import attrs

from id3.errors import OptionError
from id3.reason.constraints import checked_label
from id3.tree.nodes import Tree, walk
from id3.tree.predict import shares
from id3.tree.traverse import labels_of
from id3.wording import format_percent, format_value, short_repr

_DEEPEST = bytes.fromhex("ee7733")  # as deep as can stand behind dark text
_SHADES = 24
_TOPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


@attrs.frozen
class RateScale:
    """Shades for the rates of `label`, from white at 0 to the deepest at `top`."""

    label: Any
    top: float

    def rate(self, node: Tree[Any]) -> float:
        """The label's probability at a node."""
        return shares(node).get(self.label, 0.0)

    def words(self, node: Tree[Any]) -> str:
        """A node's rate, as in `bad: 17.2%`."""
        return f"{format_value(self.label)}: {format_percent(self.rate(node))}"

    def shade(self, rate: float) -> str:
        """Depth follows the square root, so that low rates stay apart beside one pure leaf."""
        depth = math.ceil(_SHADES * math.sqrt(rate / self.top)) / _SHADES
        return "#" + bytes(round(255 - (255 - channel) * depth) for channel in _DEEPEST).hex()

    @property
    def legend(self) -> Mapping[str, str]:
        """Some shades, each with its rate in words."""
        rates = (self.top * part for part in (0, 0.1, 0.4, 1))
        return {self.shade(rate): format_percent(rate) for rate in rates}


def rate_scale(tree: Tree[Any], label: object) -> RateScale:
    """The scale whose top is the first round rate that no node of the tree exceeds."""
    own, labels = checked_label(tree, label), labels_of(tree)
    if own not in labels:
        raise OptionError(
            f"the tree has no label {short_repr(label)}; as `rate`, use one of {short_repr(labels)}"
        )
    highest = max(shares(node).get(own, 0.0) for node in walk(tree))
    return RateScale(labels[labels.index(own)], next(top for top in _TOPS if top >= highest))
