"""Array types, and arrays that are cut into runs, such as one node's rows after another's."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]  # of any width and sign
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]


def narrowest(count: int) -> np.dtype[Any]:
    """The smallest integer type that holds the codes 0 to `count`."""
    return _BYTE if count < 2**8 else _SHORT if count < 2**16 else _INT if count < 2**31 else _LONG


_BYTE, _SHORT, _INT, _LONG = map(np.dtype, ("uint8", "uint16", "int32", "int64"))


def concatenated(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Arrays end to end. A lone one is not copied."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def starts_of(sizes: Ints) -> Ints:
    """Where each run starts, given how long each is."""
    return sizes.cumsum() - sizes  # type: ignore[no-any-return]


def runs_of(keys: Ints) -> tuple[Ints, Ints]:
    """Where each run of equal keys starts, and how long it is."""
    edge = np.empty(len(keys) + 1, bool)
    edge[0] = edge[-1] = True
    np.not_equal(keys[1:], keys[:-1], out=edge[1:-1])
    edges = edge.nonzero()[0]
    return edges[:-1], edges[1:] - edges[:-1]


def owners(sizes: Ints) -> Ints:
    """The run that each item is in."""
    return np.arange(len(sizes)).repeat(sizes)


def places(sizes: Ints) -> Ints:
    """Each item's place in its run, from 0."""
    starts = starts_of(sizes).repeat(sizes)
    return np.arange(len(starts)) - starts


def key_type(bound: int) -> type[np.int32] | type[np.int64]:
    """The type that sorts keys below `bound` the fastest."""
    return np.int32 if bound < 2**31 else np.int64


def stably_sorted(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """Keys below `bound` in order, and where each came from. Equal keys keep their order.

    NumPy sorts integers several times faster than it finds their order, so each key carries its
    own position in its low bits.
    """
    bits = len(keys).bit_length()
    if bound << bits >= 2**63 or len(keys) < 256:
        order = keys.argsort(kind="stable")
        return keys.take(order), order
    packed: Ints = keys.astype(key_type(bound << bits))
    packed <<= bits
    packed |= np.arange(len(keys), dtype=packed.dtype)
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)
