"""The colour of each class."""

from collections.abc import Mapping, Sequence

from id3.tree.values import L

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


def assign_colours(labels: Sequence[L], weights: Mapping[L, float]) -> dict[L, str]:
    """A colour for each label, in their order; of too many labels, for the heaviest."""
    heaviest = set(sorted(labels, key=lambda label: -weights.get(label, 0))[: len(PALETTE)])
    return dict(zip((label for label in labels if label in heaviest), PALETTE, strict=False))


def tint(colour: str) -> str:
    """A colour made pale enough to stand behind dark text."""
    return "#" + bytes(255 - (255 - channel) // 4 for channel in bytes.fromhex(colour[1:])).hex()
