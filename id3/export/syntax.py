"""Conditions in the infix notation that SQL, Python and JavaScript share."""

from collections.abc import Callable
from typing import assert_never

import attrs

from id3.tree.conditions import Between, Condition, NoneOf, OneOf
from id3.tree.values import Value


@attrs.frozen(kw_only=True)
class Syntax:
    """A language's words, as templates. `<=` and `>` must not hold for a missing cell."""

    equal: str
    unequal: str
    among: str
    outside: str
    missing: str
    present: str
    either: str
    both: str


def spell(condition: Condition, cell: str, syntax: Syntax, literal: Callable[[Value], str]) -> str:
    """The expression that holds where `cell` meets a condition that not every cell meets."""

    def listing(one: str, many: str, values: tuple[Value, ...]) -> list[str]:
        template = one if len(values) == 1 else many
        listed = ", ".join(map(literal, values))
        return [template.format(cell=cell, values=listed)] if values else []

    match condition:
        case OneOf():
            terms = listing(syntax.equal, syntax.among, condition.values)
        case NoneOf():
            terms = [] if condition.missing else [syntax.present.format(cell=cell)]
            terms += listing(syntax.unequal, syntax.outside, condition.values)
        case Between():
            bounds = ((">", condition.low), ("<=", condition.high))
            terms = [f"{cell} {sign} {literal(at)}" for sign, at in bounds if at is not None]
        case _:
            assert_never(condition)
    options = [syntax.both.join(terms)] if terms else []
    if condition.missing:
        options.append(syntax.missing.format(cell=cell))
    return syntax.either.join(options)
