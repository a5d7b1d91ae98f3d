"""Where the table stands in a file: its separator, its header and its width.

All of this is decided from the file's first lines, so it is the same however the rest is read.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, zip_longest
from typing import Literal, TypeAlias

import attrs

from id3.data.notices import Notice
from id3.errors import DataError
from id3.files.notation import Notation, StoredNumber, find_notation, readings
from id3.files.options import NO_HEADER, SEPARATOR, FileOptions, renaming, skipping
from id3.files.records import Record, is_blank, trim
from id3.files.spelling import clean
from id3.tree.schema import DateOrder, Kind, fresh_name
from id3.wording import format_quantity, short_repr

Format: TypeAlias = Literal["text", "arff", "workbook", "parquet"]

SAMPLE_ROWS = 1000
TITLE_ROWS = 100


@attrs.frozen
class Layout:
    """How a file's rows are read. A column that the header leaves blank is named as in `x3`."""

    options: FileOptions
    separator: str  # a comma, in a format that has none
    notation: Notation
    header_line: int | None
    names: tuple[str, ...]
    unnamed: frozenset[int]
    widest: int  # a row may have this many cells, if those past the names are blank
    sample: tuple[Sequence[str], ...]  # each column's first cells, trimmed
    format: Format = "text"
    byte_order_mark: bool = False
    titles: int = 0  # the number of rows above the table
    short_header: bool = False  # whether all the first rows have a value past the last name
    notices: tuple[Notice, ...] = ()
    declared: bool = False  # whether the format says which rows are data; it may say these too:
    kinds: Mapping[int, Kind] = attrs.field(factory=dict)
    label: int | None = None
    date_orders: Mapping[int, DateOrder] = attrs.field(factory=dict)

    @property
    def keep_case(self) -> bool:
        return bool(self.options.keep_case)

    def fitted(self, line: int, cells: list[str]) -> list[str]:
        """A row without its trailing separators. A ragged row is an error."""
        width = len(self.names)
        if width <= len(cells) <= self.widest and is_blank(cells[width:]):
            return cells[:width]
        model = f"the header on line {self.header_line}" if self.header_line else "the table"
        mark = repr(self.separator)
        advice = (
            f"Give it one cell a column, with quotes around any that holds {mark}, or "
            f"{skipping(line)}. If {mark} is not the separator, {SEPARATOR}"
        )
        if self.format != "text":
            advice = f"Give it one cell a column, or {skipping(line)}"
        elif self.header_line and self.short_header and len(cells) == width + 1:
            advice = (
                f"The other rows are as long. If they start with row names, as from R's "
                f"write.table, put {mark} at the start of the header, or write the file with "
                f"row.names=FALSE. To name all {width + 1} columns, {renaming(self.header_line)}. "
                f"If a cell holds {mark}, put quotes around it"
            )
        raise DataError(
            f"line {line} has {format_quantity(len(cells), 'cell')}, but {model} has {width}: "
            f"{short_repr(self.separator.join(cells))}. {advice}"
        )


def first_records(records: Iterator[Record], last_line: int) -> list[Record]:
    """The records from the first that has something in it, up to the one on `last_line`."""
    head = []
    for record in dropwhile(lambda record: is_blank(record[1]), records):
        head.append(record)
        if record[0] >= last_line:
            break
    if not head:
        raise DataError("the file is empty; it needs a header and some rows")
    return head


def find_layout(
    head: Sequence[Record], separator: str, options: FileOptions
) -> tuple[Layout, list[Record]]:
    """A file's layout, from its first records, and those of them that are below the header."""
    sample = _trimmed(head)
    usual = _usual_width([len(cells) for _, cells in sample])
    top = _count_titles(sample, usual, options)
    columns = _columns(sample[top + options.has_header :])
    line, first = sample[top]
    header = _header(first, line, columns) if options.has_header else options.names or [""] * usual
    notices = []
    if top:
        title = short_repr(" ".join(filter(None, sample[0][1])))
        skipped = f"skipped {format_quantity(top, 'row')} above line {line}, starting with {title}"
        notices.append(Notice("titles", None, skipped))
    layout = Layout(
        options=options,
        separator=separator,
        notation=find_notation(columns, separator, options.decimal),
        header_line=line if options.has_header else None,
        names=_all_named(header),
        unnamed=frozenset(at for at, name in enumerate(header) if not name),
        widest=max(usual, len(first)),
        sample=(*columns, *[()] * len(header))[: len(header)],
        titles=top,
        short_header=len(columns) > len(header) and all(columns[len(header)]),
        notices=tuple(notices),
    )
    return layout, [record for record in head if record[0] >= line + options.has_header]


def declared_layout(
    format: Format, line: int, names: Sequence[str], rows: Sequence[Record], options: FileOptions
) -> Layout:
    """The layout of a file whose format gives the `names`, and has `rows` that are all data."""
    for name, times in Counter(filter(None, names)).items():
        if times > 1:
            raise DataError(f"{times} columns are named {short_repr(name)}; rename all but one")
    columns, width = _columns(_trimmed(rows)), len(names)
    return Layout(
        options=options,
        separator=",",
        notation=find_notation(columns, ",", options.decimal),
        header_line=line,
        names=_all_named(names),
        unnamed=frozenset(at for at, name in enumerate(names) if not name),
        widest=width + 1,
        sample=(*columns, *[()] * width)[:width],
        format=format,
        declared=True,
    )


def _trimmed(records: Sequence[Record]) -> list[Record]:
    return [
        (line, [cell if type(cell) is StoredNumber else trim(cell) for cell in cells])
        for line, cells in records
        if not is_blank(cells)
    ]


def _columns(records: Sequence[Record]) -> list[Sequence[str]]:
    return list(zip_longest(*(cells for _, cells in records), fillvalue=""))


def _usual_width(widths: Sequence[int]) -> int:
    """The commonest width; of equally common ones, the first, unless that is a lone cell."""
    counts = Counter(widths)
    if counts[1] <= 2 * len(widths) / 3 or len(widths) - counts[1] > 1:
        del counts[1]
    return counts.most_common(1)[0][0]


def _count_titles(sample: Sequence[Record], usual: int, options: FileOptions) -> int:
    """How many rows stand above the table: comments, and those that fill little of its width."""
    if options.header:
        return 0
    used = len(
        {at for _, row in sample if len(row) == usual for at, cell in enumerate(row) if cell}
    )
    typical = sorted(sum(map(bool, row)) for _, row in sample)[len(sample) // 2]
    for top, (line, row) in enumerate(sample[:TITLE_ROWS]):
        filled = sum(map(bool, row))
        if not options.has_header:  # a row of data may well be almost blank
            is_title = len(row) == 1 < usual
        elif filled == used - 1 and not row[0]:  # pandas leaves its index without a name
            is_title = False
        elif filled <= used / 2 and (filled == 1 or filled < typical):
            is_title = True
        else:
            set_off = top + 1 < len(sample) and sample[top + 1][0] > line + 1
            is_remark = row[0].startswith("# ") or row[0].endswith(":")
            is_title = filled != used and (is_remark or (set_off and len(row) < usual))
        if not is_title:
            return top
    return 0


def _header(cells: Sequence[str], line: int, columns: Sequence[Sequence[str]]) -> list[str]:
    """The names in a header, up to the last column that has a name or a value."""
    names = [clean(str(cell)) for cell in cells]
    while not names[-1] and not (len(names) <= len(columns) and any(columns[len(names) - 1])):
        names.pop()
    for name, times in Counter(filter(None, names)).items():
        if times > 1:
            is_data = readings(name) or any(name in column for column in columns)
            ways = [f"if this line is data, {NO_HEADER}", "if it is the header, rename all but one"]
            first, second = ways if is_data else ways[::-1]
            raise DataError(
                f"line {line}: {times} columns are named {short_repr(name)}; {first}; {second}. "
                f"To give other names, {renaming(line)}"
            )
    return names


def _all_named(header: Sequence[str]) -> tuple[str, ...]:
    taken = set(header)
    return tuple(name or fresh_name(f"x{at}", taken) for at, name in enumerate(header))
