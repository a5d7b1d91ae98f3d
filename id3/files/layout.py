"""Where the table stands in a file: its separator, its header and its width.

All of this is decided from the file's first lines, so it is the same however the rest is read.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import IO
from unicodedata import normalize

import attrs

from id3.data.source import Notice
from id3.errors import ColumnError, DataError
from id3.files.notation import Notation, find_notation
from id3.files.options import (
    ENCODING,
    NO_HEADER,
    NOT_CSV,
    SEPARATOR,
    FileOptions,
    renaming,
    skipping,
)
from id3.files.records import Line, Record, read_lines, read_records, trim
from id3.tree.schema import fresh_name
from id3.wording import format_list, format_quantity, short_repr

_SEPARATORS = "\t;|,"  # where two fit equally well, the one that is rarer in text wins
_SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 1 << 20
_TITLE_ROWS = 100
_INNER_NUL = re.compile(r'\0[^\0\s,;|"]|(?<=[^\0]\0[,;|\t])\0(?=[^\0])')


@attrs.frozen
class Layout:
    """How a file's rows are read. A column that the header leaves blank is named as in `x3`."""

    options: FileOptions
    separator: str
    notation: Notation
    header_line: int | None
    names: tuple[str, ...]
    unnamed: frozenset[int]
    widest: int  # a row may have this many cells, if those past the names are blank
    titles: int = 0  # the number of rows above the table
    short_header: bool = False  # whether all the first rows have a value past the last name
    notices: tuple[Notice, ...] = ()

    def fitted(self, line: int, cells: list[str]) -> list[str]:
        """A row without its trailing separators. A ragged row is an error."""
        width = len(self.names)
        if width <= len(cells) <= self.widest and not trim("".join(cells[width:])):
            return cells[:width]
        model = f"the header on line {self.header_line}" if self.header_line else "the table"
        mark = repr(self.separator)
        advice = (
            f"Give it one cell a column, with quotes around any that holds {mark}, or "
            f"{skipping(line)}. If {mark} is not the separator, {SEPARATOR}"
        )
        if self.header_line and self.short_header and len(cells) == width + 1:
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


def find_layout(file: IO[bytes], options: FileOptions) -> tuple[Layout, Iterator[Record]]:
    """A file's layout, and its records below the header."""
    separator, head, rest = _first_records(file, options)
    sample = [(line, list(map(trim, cells))) for line, cells in head]
    usual = _usual_width([len(cells) for _, cells in sample])
    top = _count_titles(sample, usual, options)
    start = top + options.has_header
    columns = list(zip_longest(*(cells for _, cells in sample[start:]), fillvalue=""))
    line, first = sample[top]
    header = _header(first, line, columns) if options.has_header else options.names or [""] * usual
    notation = find_notation(columns, separator, options.decimal)
    notices = []
    if top:
        title = short_repr(" ".join(filter(None, sample[0][1])))
        skipped = f"skipped {format_quantity(top, 'row')} above line {line}, starting with {title}"
        notices.append(Notice("titles", None, skipped))
    if notation.mark == "," and not options.decimal:
        notices.append(Notice("decimal", None, "numbers are read with a decimal comma"))
    layout = Layout(
        options=options,
        separator=separator,
        notation=notation,
        header_line=line if options.has_header else None,
        names=_all_named(header),
        unnamed=frozenset(at for at, name in enumerate(header) if not name),
        widest=max(usual, len(first)),
        titles=top,
        short_header=len(columns) > len(header) and all(columns[len(header)]),
        notices=tuple(notices),
    )
    return layout, chain(head[start:], rest)


def _first_records(
    file: IO[bytes], options: FileOptions
) -> tuple[str, list[Record], Iterator[Record]]:
    """The separator, the records on the first lines, and the rest."""
    lines = read_lines(file, options)
    first = _first_lines(lines)
    _refuse_nuls(first, options)
    last_line = first[-1][0] if first else 0
    if first and (hint := re.fullmatch(r'"?sep=([^"])"?', first[0][1])):
        separator, first = options.separator or hint[1], first[1:]
    else:
        separator = options.separator or _find_separator([text for _, text in first])
    records = read_records(chain(first, lines), separator, options)
    head = []
    for record in records:
        head.append(record)
        if record[0] >= last_line:
            break
    if not head:
        raise DataError("the file is empty; it needs a header and some rows")
    if options.has_header and _has_row_names(head, dict(first)):
        head[0][1].insert(0, "")
    return separator, head, records


def _has_row_names(head: Sequence[Record], texts: Mapping[int, str]) -> bool:
    """Whether rows start with names that the header has no cell for, as R's `write.table` has it.

    Only R's quotes tell this from a header that lacks its last name, or from split numbers.
    """
    (_, header), *rows = head
    return (
        all(texts.get(line, '"').startswith('"') for line, _ in head)
        and {len(cells) for _, cells in rows} == {len(header) + 1}
        and len({cells[0] for _, cells in rows}) == len(rows)
        and any(trim(cells[-1]) for _, cells in rows)
    )


def _first_lines(lines: Iterator[Line]) -> list[Line]:
    """Enough of a file to judge it by, from its first line of text."""
    first: list[Line] = []
    characters = 0
    for line in islice(_from_first_text(lines), _SAMPLE_ROWS):
        first.append(line)
        characters += len(line[1])
        if characters > _SAMPLE_CHARACTERS and len(first) > 10:
            break
    return first


def _refuse_nuls(lines: Sequence[Line], options: FileOptions) -> None:
    """Refuse bytes that decoded without error, but are not text. NULs after a cell are padding."""
    inner = [number for number, text in lines for _ in _INNER_NUL.finditer(text)]
    if len(inner) >= max(2, len(lines) / 4) and options.separator != "\0":
        raise DataError(
            f"line {inner[0]} has a NUL after each character, or among them, so the file is not "
            f"{options.encoding} text. If it is UTF-16, {ENCODING} with utf-16, or with utf-16-le "
            f"or utf-16-be if it has no byte-order mark. {NOT_CSV}"
        )


def _from_first_text(lines: Iterator[Line]) -> Iterator[Line]:
    return chain(islice((line for line in lines if trim(line[1])), 1), lines)


def _find_separator(lines: Sequence[str]) -> str:
    """The separator that is on most lines, and then the one that is on them most evenly."""
    text = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*+"', "_", "\n".join(lines))  # hide quoted cells
    if lines and re.fullmatch(r'"[^"]*"( "[^"]*")+', lines[0]) and not re.search(r"[\t;|]", text):
        return " "  # the default of R's `write.table`
    text = re.sub(r"(?<=[,;|])[ \t]+", " ", text)  # a tab after another separator is padding
    bare = [  # without what may be decimal commas
        re.sub(r"(?<=\d),(?=\d)", "", line) if re.search(r"[\t;|]", line) else line
        for line in text.split("\n")
        if trim(line)
    ]

    def fit(separator: str) -> tuple[int, int]:
        counts = Counter(line.count(separator) for line in bare if separator in line)
        return counts.total(), max(counts.values(), default=0)

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] > 1 or (bare and best in bare[-1]) else ","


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
    for top, (line, row) in enumerate(sample[:_TITLE_ROWS]):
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
    names = [normalize("NFC", cell) for cell in cells]
    while not names[-1] and not (len(names) <= len(columns) and any(columns[len(names) - 1])):
        names.pop()
    for name, times in Counter(filter(None, names)).items():
        if times > 1:
            raise DataError(
                f"line {line}: {times} columns are named {short_repr(name)}; rename all but one. "
                f"If this line is data, {NO_HEADER}; to give other names, {renaming(line)}"
            )
    return names


def _all_named(header: Sequence[str]) -> tuple[str, ...]:
    taken = set(header)
    return tuple(name or fresh_name(f"x{at}", taken) for at, name in enumerate(header))


def find_names(wanted: Iterable[str], names: Sequence[str]) -> dict[str, int]:
    """The position among `names` of each wanted name that is there, whatever its case and spacing.

    An exact match comes first, and no column answers to two names.
    """
    wanted = list(dict.fromkeys(wanted))
    positions = {name: at for at, name in enumerate(names)}
    found = {name: positions[name] for name in wanted if name in positions}
    free = unique_by_key((_name_key(name), name) for name in names if name not in found)
    seeking = unique_by_key((_name_key(name), name) for name in wanted if name not in found)
    return found | {name: positions[free[key]] for key, name in seeking.items() if key in free}


def find_name(name: str, names: Sequence[str]) -> int:
    """The position of a column that the user has named."""
    found = find_names([name], names) if isinstance(name, str) else {}
    if not found:
        raise ColumnError(
            f"there is no column {short_repr(name)}; the file has {format_list(names)}"
        )
    return found[name]


def _name_key(name: str) -> str:
    return re.sub(r"[\s_]", "", normalize("NFKC", name).casefold())


def unique_by_key(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The texts that have a key to themselves."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for key, text in pairs:
        texts[key].append(text)
    return {key: found[0] for key, found in texts.items() if len(found) == 1}
