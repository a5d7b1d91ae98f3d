"""A text file's table: what separates its cells, judged from its first lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, dropwhile, islice
from statistics import mode
from typing import Any

import attrs

from id3.errors import DataError
from id3.files.declared import arff_layout, is_arff, orange_layout
from id3.files.layout import SAMPLE_ROWS, Layout, find_layout, first_records
from id3.files.options import ENCODING, NOT_TEXT, FileOptions, is_text_encoding
from id3.files.recall import recall_header, recall_separator, trained_file
from id3.files.records import Line, Record, is_blank, read_lines, read_records, trim
from id3.tree.nodes import Tree

_SEPARATORS = "\t;|,"  # where two fit equally well, the one that is rarer in text wins
_SAMPLE_CHARACTERS = 1 << 20
_INNER_NUL = re.compile(r'\0[^\0\s,;|"]|(?<=[^\0]\0[,;|\t])\0(?=[^\0])')
_QUOTED = re.compile(r"""(?<![^\s,;|])(?:"(?:[^"]|"")*+"|'[^'\n]*+'(?![^\s,;|]))""")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


def text_layout(
    blocks: Iterable[bytes], options: FileOptions, tree: Tree[Any] | None
) -> tuple[Layout, Iterator[Record]]:
    """A text file's layout, and its records below the header."""
    trained = trained_file(tree).encoding  # which may be one that only another machine has
    lines = read_lines(blocks, options, trained if is_text_encoding(trained) else "utf-8")
    first = _first_lines(lines)
    _refuse_nuls(first, options)
    if is_arff(first):
        return arff_layout(chain(first, lines), options)
    if first and (hint := re.fullmatch(r'"?sep=([^"\r\n])"?[\r\n]*', first[0][1])):
        options, first = attrs.evolve(options, separator=options.separator or hint[1]), first[1:]
    texts = [text.rstrip("\r\n") for _, text in first]
    bare = [text for text in _QUOTED.sub("_", "\n".join(texts)).split("\n") if trim(text)]
    separator = options.separator or _find_separator(bare)
    if tree is not None:
        separator, options = recall_separator(texts, separator, options, tree)
    aligned = separator == " " and _is_aligned(bare)
    records = read_records(chain(first, lines), separator, options, aligned=aligned)
    head = first_records(records, first[-1][0] if first else 0)
    options = recall_header(head, options, tree)
    if separator == "\t" and (found := orange_layout(head, options)):
        return found[0], chain(found[1], records)
    if options.has_header and _has_row_names(head, dict(first)):
        head[0][1].insert(0, "")
    layout, rows = find_layout(head, separator, options)
    return layout, chain(rows, records)


def _first_lines(lines: Iterator[Line]) -> list[Line]:
    """Enough of a file to judge it by, from its first line of text."""
    first: list[Line] = []
    characters = 0
    for line in islice(dropwhile(lambda line: not trim(line[1]), lines), SAMPLE_ROWS):
        first.append(line)
        characters += len(line[1])
        if characters > _SAMPLE_CHARACTERS and len(first) > 10:
            break
    return first


def _refuse_nuls(lines: Sequence[Line], options: FileOptions) -> None:
    """Refuse bytes that decoded without error, but are not text. NULs after a cell are padding."""
    inner = [number for number, text in lines for _ in _INNER_NUL.finditer(text.rstrip("\r\n"))]
    if len(inner) >= max(2, len(lines) / 4) and options.separator != "\0":
        raise DataError(
            f"line {inner[0]} has a NUL after each character, or among them, so the file is not "
            f"{options.encoding or 'utf-8'} text. If it is UTF-16, {ENCODING} with utf-16, or with "
            f"utf-16-le or utf-16-be if it has no byte-order mark. {NOT_TEXT}"
        )


def _find_separator(lines: Sequence[str]) -> str:
    """The separator that is on most lines, and then most evenly; failing one, perhaps spaces."""
    lines = [re.sub(r"(?<=[,;|])[ \t]+", " ", line) for line in lines]  # such a tab is padding
    spaced = _may_be_spaced(lines)
    bare = [
        _DECIMAL_COMMA.sub("", line) if spaced or re.search(r"[\t;|]", line) else line
        for line in lines
    ]

    def fit(separator: str) -> tuple[int, int]:
        counts = Counter(line.count(separator) for line in bare if separator in line)
        return counts.total(), max(counts.values(), default=0)

    best = max(_SEPARATORS, key=fit)
    if fit(best)[0] > (len(lines) / 2 if spaced else 1) or (
        bare and best in bare[-1] and not spaced
    ):
        return best
    return " " if spaced else ","


def _may_be_spaced(lines: Sequence[str]) -> bool:
    """Whether most lines have one number of words, as the first has unless they are padded."""
    widths = [len(line.split()) for line in lines]
    if not lines or (usual := mode(widths)) == 1 or widths.count(usual) <= len(lines) / 2:
        return False
    if sum("  " in line for line in lines) > len(lines) / 2:
        return "," not in _DECIMAL_COMMA.sub("", lines[0])
    has_row_names = usual > 2 and lines[0].split() == ["_"] * (usual - 1)
    return "," not in lines[0] and (widths[0] == usual or has_row_names)


def _is_aligned(lines: Sequence[str]) -> bool:
    """Whether spaces pad the cells. If each line has one a name, two together hold a blank cell."""
    return len({line.count(" ") for line in lines}) != 1 or "  " in f" {lines[0]} "


def _has_row_names(head: Sequence[Record], texts: Mapping[int, str]) -> bool:
    """Whether rows start with names that the header has no cell for, as R's `write.table` has it.

    Only R's quotes tell this from a header that lacks its last name, or from split numbers.
    """
    (_, header), *rows = filled = [record for record in head if not is_blank(record[1])]
    return (
        all(texts.get(line, '"').startswith('"') for line, _ in filled)
        and {len(cells) for _, cells in rows} == {len(header) + 1}
        and len({cells[0] for _, cells in rows}) == len(rows)
        and any(trim(cells[-1]) for _, cells in rows)
    )
