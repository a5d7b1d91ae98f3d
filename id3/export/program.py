"""A tree as code: its conditions in infix notation, and a function's body of `if` and `return`."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple, assert_never

import attrs

from id3.export.outline import Block, blocks, merged, outline
from id3.tree.features import Domain, domains_of
from id3.tree.nodes import Split, Tree
from id3.tree.routing import Between, Condition, NoneOf, OneOf, Test, Threshold, tested_type
from id3.tree.traverse import tests_of
from id3.tree.values import Value, ValueType, limit_of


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
            terms = [
                f"{cell} {sign} {literal(limit_of(at))}" for sign, at in bounds if at is not None
            ]
        case _:
            assert_never(condition)
    options = [syntax.both.join(terms)] if terms else []
    if condition.missing:
        options.append(syntax.missing.format(cell=cell))
    return syntax.either.join(options)


class Reader(NamedTuple):
    """A function of the exported module that takes a cell from a row, and those that it calls."""

    name: str
    sources: tuple[str, ...]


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
    comment: str
    indent: str
    readers: Mapping[ValueType | None, Reader]  # for the values of a test, or for any cell
    float_reader: Reader  # for a threshold that is a number
    word_reader: Reader  # for text that spells bools; it is also given the two words

    def reader(self, test: Test, column: Domain) -> Reader:
        """The function that reads a cell for this test."""
        known = tested_type(test)
        if known == "numbers" and isinstance(test, Threshold):
            return self.float_reader
        return self.word_reader if known == "text" and column.spells_bools else self.readers[known]


def body(tree: Tree[Any], language: Language, labels: Mapping[Any, str]) -> str:
    """The statements that take a `row` to its label, given the source of each label."""
    of_floats = attrs.evolve(language.syntax, missing=language.is_nan)
    columns = domains_of(tree)

    def read(split: Split[Any]) -> str:
        column = columns[split.feature]
        reader = language.reader(split.test, column)
        words = map(column.spelt, (False, True)) if reader is language.word_reader else ()
        arguments = (language.literal(str(text)) for text in (column.name, *words))
        return language.read.format(reader.name, ", ".join(arguments))

    def begin(test: Test, condition: Condition) -> str:
        syntax = of_floats if isinstance(test, Threshold) else language.syntax
        line = language.begin.format(spell(condition, "cell", syntax, language.literal))
        if isinstance(test, Threshold) and isinstance(test.value, date):
            return line + language.comment.format(test.value)
        return line

    def lines(first: Block, margin: str) -> Iterator[str]:
        for block in blocks(first):
            if block.rest is None or not isinstance(block.node, Split):
                yield margin + language.answer.format(labels[block.node.label])
                return
            yield margin + read(block.node)
            for condition, then in merged(block.cases):
                yield margin + begin(block.node.test, condition)
                yield from lines(then, margin + language.indent)
                yield from (margin + line for line in language.end)

    return "\n".join(lines(outline(tree), language.indent))


def readers(tree: Tree[Any], language: Language) -> list[str]:
    """The source of each function that the body needs, before those that it calls."""
    columns = domains_of(tree)
    used = {
        language.reader(test, columns[name])
        for name, tests in tests_of(tree).items()
        for test in tests
    }
    sources = [source for reader in sorted(used) for source in reader.sources]
    return list(dict.fromkeys(reversed(sources)))[::-1]
