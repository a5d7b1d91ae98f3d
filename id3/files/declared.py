"""Text files that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import attrs

from id3.errors import DataError
from id3.files.layout import SAMPLE_ROWS, Layout, declared_layout
from id3.files.options import FileOptions
from id3.files.records import Line, Record, split_single_quoted, trim
from id3.tree.schema import DATE_ORDERS, DateOrder, Kind
from id3.wording import short_repr

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s}}])%.*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|[a-z]+)\s*(.*)", re.I)
_ARFF_KINDS: dict[str, Kind | None] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "categorical",
    "date": None,
}
_ORANGE_KINDS: dict[str, Kind | None] = {
    "c": "numeric",
    "continuous": "numeric",
    "d": "categorical",
    "discrete": "categorical",
    "s": "categorical",
    "string": "categorical",
    "text": "categorical",
    "t": None,
    "time": None,
    "": None,
}
_ORANGE_ROLES = {"class", "meta", "ignore", "weight"}


def is_arff(lines: Sequence[Line]) -> bool:
    """Whether the first line that is no comment names a relation."""
    return any(re.match(r"@relation\s", text, re.I) for _, text in islice(_statements(lines), 1))


def arff_layout(lines: Iterator[Line], options: FileOptions) -> tuple[Layout, Iterator[Record]]:
    """An ARFF file's layout, and its records."""
    options.refuse("an ARFF file", "separator", "decimal", "header", "names", "quotes", "sheet")
    statements = _statements(lines)
    line, _ = next(statements)
    names: list[str] = []
    kinds: dict[int, Kind] = {}
    orders: dict[int, DateOrder] = {}
    cased = False
    for at, (line, text) in enumerate(statements):
        if text.lower() == "@data" and names:
            break
        found = _ATTRIBUTE.fullmatch(text)
        if not found or not (found[2].startswith("{") or found[2].lower() in _ARFF_KINDS):
            raise DataError(
                f"line {line} should be @data, or an @attribute of the type numeric, string, date "
                f"or {{a, b}}, but is {short_repr(text)}"
            )
        names.append(_cells(line, found[1])[0])
        if found[2].startswith("{"):
            levels = set(map(trim, _cells(line, found[2][1:-1])))
            cased |= len(set(map(str.casefold, levels))) < len(levels)
        if kind := _ARFF_KINDS.get(found[2].lower(), "categorical"):
            kinds[at] = kind
        else:
            parts = "".join(dict.fromkeys(re.findall("[yMd]", found[3]))).lower()
            orders.update((at, order) for order in DATE_ORDERS if order == parts)
    else:
        raise DataError("the ARFF file has no line @data, above its rows")
    records = (_arff_record(*statement) for statement in statements)
    head = list(islice(records, SAMPLE_ROWS))
    keep_case = options.keep_case or cased
    options = attrs.evolve(options, missing=options.missing | {"?"}, keep_case=keep_case)
    layout = declared_layout("arff", line, names, head, options)
    return attrs.evolve(layout, kinds=kinds, date_orders=orders), chain(head, records)


def _statements(lines: Iterator[Line] | Sequence[Line]) -> Iterator[Line]:
    """The lines that have something on them, without their comments."""
    for number, text in lines:
        if text := trim(_COMMENT.sub(r"\1", text) if "%" in text else text):
            yield number, text


def _arff_record(line: int, text: str) -> Record:
    if text.startswith("{") or re.search(r",\s*\{[^{}'\"]*\}$", text):
        raise DataError(
            f"line {line} is a sparse or weighted ARFF row, which is not read: {short_repr(text)}. "
            "Save the data with one value for each attribute, as Weka's SparseToNonSparse does"
        )
    return line, _cells(line, text)


def _cells(line: int, text: str) -> list[str]:
    if not re.search(r"""(^|,)\s*['"]""", text):
        return text.split(",")
    if cells := split_single_quoted(text, ",", "'\""):
        return cells
    raise DataError(f"line {line} has a quote that is not closed: {short_repr(text)}; close it")


def orange_layout(
    head: Sequence[Record], options: FileOptions
) -> tuple[Layout, Sequence[Record]] | None:
    """The layout and first rows of a file whose second and third lines are types and roles."""
    if len(head) < 3 or not options.has_header or options.keep_rows:
        return None
    (line, names), (_, types), (_, flags), *rows = head
    types, roles = list(map(trim, types)), [set(cell.split()) for cell in flags]
    words = {word for role in roles for word in role if "=" not in word}
    listed = [text for text in types if text not in _ORANGE_KINDS]  # as in "low mid high"
    if not (
        max(len(types), len(roles)) <= len(names)
        and words <= _ORANGE_ROLES | set("cmiw")
        and all(" " in text for text in listed)
        and (words & _ORANGE_ROLES or (not listed and all(types) and not all(roles)))
        and ("class" in words or types not in (list(map(trim, cells)) for _, cells in rows))
        and any(types)
    ):
        return None
    declared = (_ORANGE_KINDS.get(text, "categorical") for text in types)
    kinds = {at: kind for at, kind in enumerate(declared) if kind}
    letters = [{word[0] for word in role if "=" not in word} for role in roles]
    kinds |= {at: "ignore" for at, role in enumerate(letters) if role & set("miw")}
    options = attrs.evolve(options, missing=options.missing | {"?", "~"})
    layout = declared_layout("text", line, list(map(trim, names)), rows, options)
    label = next((at for at, role in enumerate(letters) if "c" in role), None)
    return attrs.evolve(layout, separator="\t", kinds=kinds, label=label), rows
