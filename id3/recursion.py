"""Recursion at any depth: its frames wait on a list, not on Python's stack."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from id3.tree.traverse import Recursion

R = TypeVar("R")
T = TypeVar("T")


def recurse(
    calls: Iterable[Callable[[], Recursion[T]]], then: Callable[[list[T]], R]
) -> Recursion[R]:
    """Make some recursive calls in turn, and give `then` their results.

    A function that returns this has ended before its calls begin, so a deep recursion does not keep
    the arrays of every depth. For the same reason, each call is let go of as it is made.
    """
    return _in_turn(deque(calls), then)


def _in_turn(calls: deque[Callable[[], Any]], then: Callable[[list[T]], R]) -> Recursion[R]:
    results = []
    while calls:
        results.append((yield calls.popleft()()))
    return then(results)


def finished(result: R) -> Recursion[R]:
    """The base case of a function that returns `recurse`."""
    return recurse([], lambda _: result)
