"""A tree as the body of a function, in a language of `if` and `return`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from id3.export.outline import Step, merged, outline, steps
from id3.export.signature import Reading, reading
from id3.export.syntax import Syntax, spell
from id3.tree.nodes import Split, Tree
from id3.tree.traverse import tests_of
from id3.tree.values import Value


@attrs.frozen(kw_only=True)
class Language:
    """How a language writes each statement, as templates."""

    syntax: Syntax
    literal: Callable[[Value], str]
    is_nan: str  # a cell that is read as a float is NaN where it is missing
    read: str
    begin: str
    end: tuple[str, ...]
    answer: str
    indent: str
    readers: Mapping[Reading, tuple[str, str]]  # the name and source of each function for `read`


def body(tree: Tree[Any], language: Language, labels: Mapping[Any, str]) -> str:
    """The statements that take a `row` to its label, given the source of each label."""
    of_floats = attrs.evolve(language.syntax, missing=language.is_nan)

    def lines(first: Step, margin: str) -> Iterator[str]:
        for step in steps(first):
            if step.rest is None or not isinstance(step.node, Split):
                yield margin + language.answer.format(labels[step.node.label])
                return
            how = reading(step.node.test)
            reader, _ = language.readers[how]
            syntax = of_floats if how == "floats" else language.syntax
            yield margin + language.read.format(reader, language.literal(step.node.feature))
            for condition, then in merged(step.cases):
                test = spell(condition, "cell", syntax, language.literal)
                yield margin + language.begin.format(test)
                yield from lines(then, margin + language.indent)
                yield from (margin + line for line in language.end)

    return "\n".join(lines(outline(tree), language.indent))


def readers(tree: Tree[Any], language: Language) -> list[str]:
    """The source of each reader that the body calls. All call the one for "anything"."""
    used = {reading(test) for tests in tests_of(tree).values() for test in tests}
    needed = used | {"anything"} if used else used
    return list({source: 0 for how, (_, source) in language.readers.items() if how in needed})
