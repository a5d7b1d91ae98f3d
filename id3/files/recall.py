"""How to read a file for a tree: as its training file was, unless this one shows otherwise.

All evidence comes from the file's first lines, so a file reads the same whole and in parts.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import attrs

from id3.errors import DataError
from id3.files.dates import is_figure, parse_times
from id3.files.layout import TITLE_ROWS, Layout
from id3.files.names import find_names
from id3.files.notation import MARKERS, Mark, Notation, find_notation, readings, typed_texts
from id3.files.options import HEADER, NO_HEADER, FileOptions, skipping
from id3.files.records import Record, is_blank, trim
from id3.files.spelling import value_key
from id3.tree.features import Domain, domains_of, tested_domains
from id3.tree.nodes import Tree
from id3.tree.schema import DateOrder, FileInfo
from id3.tree.times import TIME_TYPES
from id3.tree.traverse import labels_of
from id3.wording import format_list


def trained_file(tree: Tree[Any] | None) -> FileInfo:
    """How a tree's training file was written; without one, the defaults."""
    return (tree and tree.schema and tree.schema.file) or FileInfo()


def file_info(layout: Layout) -> FileInfo:
    """What a tree is to remember of its training file."""
    options, notation = layout.options, layout.notation
    return FileInfo(
        encoding=options.encoding or "utf-8",
        separator=layout.separator if layout.format == "text" else None,
        quotes=options.quotes is not False,
        header=options.has_header,
        decimal=notation.mark if notation.proven else None,
        keep_case=layout.keep_case,
        missing=options.missing,
    )


def recall_separator(
    lines: Sequence[str], found: str, options: FileOptions, tree: Tree[Any]
) -> tuple[str, FileOptions]:
    """The separator that shows most of the tree's names, and the options with its quotes.

    Where none shows more than another, the training file's comes before the one that was `found`.
    """
    trained, names = trained_file(tree), _names(tree)
    lines = lines[:TITLE_ROWS]

    @cache
    def shown(separator: str, quotes: bool = True) -> int:
        """How many of the tree's names the first line with any of them has."""
        cell = re.compile('"(?:[^"]|"")*+"|' * quotes + f"[^{re.escape(separator)}]+")
        for line in lines:
            cells = map(trim, cell.findall(line))
            if here := find_names(names, [text.strip('"' * quotes) for text in cells]):
                return len(here)
        return 0

    own = trained.separator
    if found == " " and own != " " and (shown(",") >= shown(" ") > 0 or len(domains_of(tree)) == 1):
        own = own or ","  # one column, whose cells hold spaces
    if own and not any(own in line for line in lines) and (found, trained.decimal) != (",", ","):
        is_split = found != " " and all(found in line for line in lines if trim(line))
        own = None if is_split else own
    choices = dict.fromkeys([options.separator] if options.separator else [own, found, ","])
    separator = max(filter(None, choices), key=shown) if len(choices) > 1 else found
    if separator == "," and not options.separator and _is_one_column(lines, names):
        separator = ";"  # as in the places that write a decimal comma
    if options.quotes is None and not trained.quotes:
        options = attrs.evolve(options, quotes=shown(separator) > shown(separator, False))
    return separator, options


def _is_one_column(lines: Sequence[str], names: Sequence[str]) -> bool:
    """Whether one of `names` stands alone above cells that hold bare commas, as 7,5 does."""
    header, *rows = [trim(line) for line in lines] or [""]
    return (
        bool(find_names(names, [header.strip('"')]))
        and any("," in row.rstrip(",") for row in rows)
        and not any('"' in row or ";" in row or find_names(names, row.split(",")) for row in rows)
    )


def recall_header(
    head: Sequence[Record], options: FileOptions, tree: Tree[Any] | None
) -> FileOptions:
    """The options without a header, if the training file had none and this one shows no names."""
    if tree is None or trained_file(tree).header or options.header is not None or options.names:
        return options
    rows = [(line, list(map(trim, cells))) for line, cells in head if not is_blank(cells)]
    known = tested_domains(tree)
    values = [*labels_of(tree), *(value for each in known.values() for value in each.categories)]
    keys = {value_key(value, keep_case=False) for value in values if isinstance(value, str)}

    def is_data(row: Iterable[str]) -> bool:
        return any(value_key(text, keep_case=False) in keys or is_figure(text) for text in row)

    for _, row in rows[:TITLE_ROWS]:
        found = find_names(_names(tree), row)
        if len(found) > max(1, len(row) / 2) and not is_data(set(row) - found.keys()):
            return options
        if is_data(row):
            break
        if known and found.keys() >= known.keys():
            return options
    (line, first), *rest = [(line, row) for line, row in rows if len(row) == len(rows[-1][1])]
    comes_again = any(a == b for _, row in rest for a, b in zip(first, row, strict=True))
    if (
        rest
        and MARKERS.isdisjoint(first)
        and not (comes_again or is_data(first))
        and is_data(rest[0][1])
    ):
        raise DataError(
            f"line {line} looks like a header, but the tree was trained without one and knows none "
            f"of these names: {format_list(first, 6)}. To leave it out, {skipping(line)}; if it is "
            f"data, {NO_HEADER}; if it has the tree's names, {HEADER}"
        )
    return attrs.evolve(options, header=False)


def _names(tree: Tree[Any]) -> list[str]:
    return [*domains_of(tree), *filter(None, [tree.schema and tree.schema.label])]


def recall_cells(layout: Layout, tested: Mapping[int, Domain], trained: FileInfo) -> Layout:
    """A layout with the markers, case, decimal mark and date orders for the `tested` columns."""
    options = attrs.evolve(
        layout.options,
        missing=layout.options.missing.union(trained.missing),
        keep_case=trained.keep_case if layout.options.keep_case is None else layout.keep_case,
    )
    samples = {at: [t for t in layout.sample[at] if t not in options.missing] for at in tested}
    numbers = [(samples[at], known) for at, known in tested.items() if known.type == "numbers"]
    times = {at: known for at, known in tested.items() if known.type in TIME_TYPES}
    notation = layout.notation if options.decimal else _notation(layout, numbers, trained)
    orders = _date_orders(samples, times) | dict(layout.date_orders)
    return attrs.evolve(layout, options=options, notation=notation, date_orders=orders)


def _notation(
    layout: Layout, tested: Sequence[tuple[Sequence[str], Domain]], trained: FileInfo
) -> Notation:
    """The mark that the tested columns prove, or else the tree's.

    In a file that may come from elsewhere, that one holds only if the thresholds bear it out.
    """
    own = find_notation((texts for texts, _ in tested), layout.separator, None)
    if own.proven or (trained.decimal is None and layout.separator in ",;"):
        return own
    notation = Notation(trained.decimal or ".", proven=trained.decimal is not None)
    is_alike = layout.separator == trained.separator or (
        len(layout.names) == 1 and layout.separator != ";"  # which shows a bare comma in a cell
    )
    is_opposed = layout.notation.proven and layout.notation.mark != notation.mark
    if trained.decimal and is_alike and not is_opposed:
        return notation
    borne_out = all(
        _nearest_mark(found, known.thresholds or known.categories) in (notation.mark, None)
        for texts, known in tested
        for found in map(readings, set(typed_texts(texts)))
    )
    return notation if borne_out else Notation(None, proven=False)


def _nearest_mark(found: Mapping[Mark, float], known: Iterable[Any]) -> Mark | None:
    """Of two readings of a number, the mark of the one that is more of the size of `known` ones."""
    sizes = [math.log(abs(number)) for number in known if number]
    if len(set(found.values())) < 2 or not sizes or not all(found.values()):
        return None
    return min(found, key=lambda mark: min(abs(math.log(abs(found[mark])) - s) for s in sizes))


def _date_orders(
    samples: Mapping[int, Sequence[str]], tested: Mapping[int, Domain]
) -> dict[int, DateOrder]:
    """Each column's order: the one that it allows, another's that is new, or else the tree's."""
    allowed = {at: parse_times(samples[at], tested[at].info.date_order).orders for at in tested}
    trained = {at: known.info.date_order for at, known in tested.items()}
    proven = {at: orders[0] for at, orders in allowed.items() if len(orders) == 1}
    new = {order for at, order in proven.items() if order != trained[at] is not None}
    others = set(proven.values()) or set(filter(None, trained.values()))
    found: dict[int, DateOrder] = {}
    for at, orders in allowed.items():
        for hint in (orders, new, [trained[at]], others):
            if len(fitting := [order for order in orders if order in hint]) == 1:
                found[at] = fitting[0]
                break
    return found
