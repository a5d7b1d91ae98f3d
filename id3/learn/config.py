"""How a tree is grown and pruned. Pickled estimators name this module, so its path is permanent."""

from typing import Any, Literal, TypeAlias, get_args

import attrs

from id3.errors import OptionError
from id3.wording import check_amount, check_confidence, check_depth, checked_int, short_repr

Criterion: TypeAlias = Literal["gain", "gain_ratio", "gini"]


@attrs.frozen(kw_only=True, getstate_setstate=False)
class Config:
    """The learner's settings. The defaults are the textbook's; `attrs.evolve` varies a preset.

    - `max_depth`: the most splits on any path.
    - `max_leaves`: search for the best tree of two-way splits with at most this many leaves.
    - `min_leaf`: the fewest rows that each child must get; below 1, their share of all rows.
    - `min_gain`: the least gain that a split must bring.
    - `criterion`: what the best split is best at.
    - `group`: split categories into two groups, not one child each.
    - `charge`: take from a split's gain the bits needed to name it among those tried.
    - `memory`: credit a feature with up to this many bits for its gains higher in the tree.
    - `hindsight`: up to this many training rows, grow again, with `memory` of the first tree.
    - `confidence`: prune pessimistically at this level, where lower prunes more.
    - `parsimony`: prune the splits that do not pay for their leaves, at this times the usual price.
    - `route_unknown`: send a value that a split does not know to its heaviest child.
    """

    max_depth: int | None = None
    max_leaves: int | None = None
    min_leaf: float = 0
    min_gain: float = 0
    criterion: Criterion = "gain"
    group: bool = False
    charge: bool = False
    memory: float = 0
    hindsight: float = 0
    confidence: float | None = None
    parsimony: float = 0
    route_unknown: bool = False

    def __attrs_post_init__(self) -> None:
        check_depth(self.max_depth)
        if self.max_leaves is not None:
            checked_int("max_leaves", self.max_leaves, 1)
        for name in ("min_leaf", "min_gain", "memory", "hindsight", "parsimony"):
            check_amount(name, getattr(self, name))
        if self.criterion not in get_args(Criterion):
            raise OptionError(
                f"criterion must be one of {get_args(Criterion)}, but is "
                f"{short_repr(self.criterion)}"
            )
        for name in ("group", "charge", "route_unknown"):
            if (value := getattr(self, name)) not in (False, True):
                raise OptionError(f"{name} must be True or False, but is {short_repr(value)}")
        if self.confidence is not None:
            check_confidence(self.confidence)

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A field that is newer than the pickle takes its default."""
        Config.__init__(self, **state)


def checked_config(config: object) -> Config:
    """Refuse anything but a Config."""
    if not isinstance(config, Config):
        raise OptionError(
            f"config must be a Config, such as id3.ROBUST, but is {short_repr(config)}"
        )
    return config


TEXTBOOK = Config()
"""Quinlan's ID3: split on information gain until the labels agree."""

ROBUST = Config(
    criterion="gain_ratio",
    group=True,
    charge=True,
    memory=4,
    hindsight=20_000,
    parsimony=1,
    route_unknown=True,
)
"""Small trees that predict new rows well, on any table, without tuning."""
