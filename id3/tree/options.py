"""Checks of numeric options. NumPy's scalars pass, as from a grid search, and bools do not."""

import math
from numbers import Integral, Real

from id3.errors import OptionError
from id3.tree.values import as_float, brief


def checked_int(name: str, value: object, least: int) -> int:
    """A whole number that is not below `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise OptionError(f"{name} must be an int, {least} or more, but is {brief(value)}")
    return int(value)


def check_amount(name: str, value: float) -> None:
    """Refuse all but a finite number, 0 or more."""
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= as_float(value) < math.inf):
        raise OptionError(f"{name} must be a finite number, 0 or more, but is {brief(value)}")
