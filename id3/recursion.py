"""Recursion at any depth: its frames wait on a list, not on Python's stack."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeAlias, TypeVar

R = TypeVar("R")
T = TypeVar("T")


Recursion: TypeAlias = Generator[Any, Any, R]
"""A recursive call that makes its own calls as `result = yield call`. See `run`."""


def run(call: Recursion[R]) -> R:
    """The result of a recursion, however deep."""
    stack: list[Recursion[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as returned:
            stack.pop()
            result = returned.value
    return result  # type: ignore[no-any-return]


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
