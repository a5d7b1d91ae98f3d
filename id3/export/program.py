"""A tree as code: its conditions in infix notation, its routing, and a table of its answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import starmap
from typing import Any, NamedTuple, assert_never

import attrs

from id3.export.answers import Piece, answering_nodes, in_pieces, node_reasons
from id3.export.outline import Block, Case, blocks, outline
from id3.tree.features import Domain, domains_of
from id3.tree.nodes import Split, Tree
from id3.tree.predict import shares
from id3.tree.routing import Between, Condition, NoneOf, OneOf, Test, Threshold, tested_type
from id3.tree.traverse import tests_of
from id3.tree.values import Value, ValueType, limit_of

_MOST_TRIED = 8  # more categories than this are found in a table, and not tried in turn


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
    null: str
    sequence: Callable[[Iterable[str]], str]
    mapping: str
    pair: str  # a key and its value, in a mapping
    table: str  # the nodes of a split with many categories, from its `id` and `pairs`
    look_up: tuple[str, ...]  # the statements that answer from that table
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


def routing(
    tree: Tree[Any], language: Language, labels: Mapping[Any, str]
) -> tuple[str, list[str]]:
    """The statements that take a `row` to its node's id, and the tables that they read."""
    tables: list[str] = []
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
                label = language.comment.format(labels[block.node.label])
                yield margin + language.answer.format(block.node_id) + label
                return
            yield margin + read(block.node)
            cases, ends = _table_apart(block.cases)
            if ends:
                pairs = (
                    language.pair.format(language.null if c is None else language.literal(c), at)
                    for c, at in ends.items()
                )
                tables.append(language.table.format(id=block.node_id, pairs=", ".join(pairs)))
                yield from (margin + line.format(id=block.node_id) for line in language.look_up)
            for condition, then in cases:
                yield margin + begin(block.node.test, condition)
                yield from lines(then, margin + language.indent)
                yield from (margin + line for line in language.end)

    return "\n".join(lines(outline(tree), language.indent)), tables


def _table_apart(cases: Sequence[Case]) -> tuple[Sequence[Case], dict[Value | None, int]]:
    """The cases to try in turn; and, if they are many, the categories that lead to an answer."""
    others: list[Case] = []
    ends: dict[Value | None, int] = {}
    for condition, then in cases:
        if isinstance(condition, OneOf) and then.rest is None:
            ends |= dict.fromkeys((*condition.values, *[None] * condition.missing), then.node_id)
        else:
            others.append((condition, then))
    return (others, ends) if len(cases) - len(others) > _MOST_TRIED else (cases, {})


def answer_tables(tree: Tree[Any], language: Language, labels: Mapping[Any, str]) -> dict[str, str]:
    """The source of the `labels` of training, and the lines of `answers` and of their `pieces`.

    An answer is a label, its probabilities but for the zeros among `labels`, and a reason.
    """
    texts, pieces = in_pieces(node_reasons(tree))

    def piece(each: Piece) -> str:
        return language.literal(each) if type(each) is str else language.sequence(map(str, each))

    def answer(node_id: int, node: Tree[Any]) -> str:
        found = {**({} if node.label in tree.counts else {node.label: 0.0}), **shares(node)}
        pairs = (language.pair.format(labels[label], share) for label, share in found.items())
        parts = labels[node.label], language.mapping.format(", ".join(pairs)), piece(texts[node_id])
        return f"{node_id}: {language.sequence(parts)}"

    def listed(items: Iterable[str]) -> str:
        return "".join(f"\n{language.indent}{item}," for item in items) + "\n"

    return {
        "labels": ", ".join(labels[label] for label in tree.counts),
        "answers": listed(starmap(answer, answering_nodes(tree).items())),
        "pieces": listed(map(piece, pieces)) if pieces else "",
    }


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
