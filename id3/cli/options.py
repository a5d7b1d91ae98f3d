"""Options that several commands share. Each bundle reaches its command as one argument."""

import csv
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias, get_args, get_origin

import attrs
import click

from id3.learn.config import ROBUST, TEXTBOOK, Config
from id3.tree.nodes import Tree
from id3.tree.schema import DATE_ORDERS
from id3.tree.traverse import labels_of
from id3.wording import format_list, short_repr

Command: TypeAlias = Callable[..., Any]
Keywords: TypeAlias = dict[str, Any]

_MOST_SKIPPED = 1_000_000
_NO_PRUNING = {"confidence": None, "parsimony": 0}


def _bundle(
    name: str, build: Callable[..., object], **options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """A decorator that adds `options`, and passes on what `build` makes of their values."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**given: Any) -> Any:
            built = build(**{key: given.pop(key) for key in options})
            return command(**given, **{name: built})

        result: Command = bundled
        for add in reversed(options.values()):
            result = add(result)
        return result

    return decorate


def _numbers(
    noun: str, most: int, example: str, context: object, option: object, given: tuple[str, ...]
) -> set[int]:
    """Whole numbers from 1, each given alone or in a range of up to `most`."""
    numbers: set[int] = set()
    for part in (part for text in given for part in text.split(",")):
        found = re.fullmatch(r" *([1-9][0-9]{0,17})(?:-([0-9]{1,18}))? *", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(span) <= most:
            raise click.BadParameter(
                f"{part!r} is not {noun} or a range of up to {most:,}, as in {example}"
            )
        numbers.update(span)
    return numbers


def _file_options(*, separator: str | None, names: str | None, **rest: Any) -> Keywords:
    """The keyword arguments of `read_csv`."""
    separator = "\t" if separator in ("tab", r"\t") else separator
    listed = None if names is None else [name.strip() for name in names.split(",")]
    return {"separator": separator, "names": listed, **rest}


def _flag(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, help=help)


def _switch(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}/--no-{name}", default=None, help=help)


def _names(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, metavar="NAME", help=help)


_FILE = {
    "encoding": click.option(
        "--encoding", metavar="NAME", help="The file's encoding, if not UTF-8."
    ),
    "separator": click.option(
        "--separator", metavar="CHAR", help="What separates cells: a character, or 'tab'."
    ),
    "decimal": click.option("--decimal", type=click.Choice(".,"), help="The decimal mark."),
    "date_order": click.option(
        "--date-order", type=click.Choice(DATE_ORDERS), help="The order of day, month and year."
    ),
    "header": _switch("header", "Whether the first row holds names. If not, they are x0, x1, ..."),
    "names": click.option("--names", metavar="A,B,C", help="Names for a file without a header."),
    "quotes": _switch("quotes", "Whether quotes enclose cells, or are ordinary characters."),
    "missing": click.option(
        "--missing", multiple=True, metavar="TEXT", help="A marker of missing cells. Repeatable."
    ),
    "keep_case": _switch("keep-case", "Whether words that differ only in letter case stay apart."),
    "skip_lines": click.option(
        "--skip-lines",
        multiple=True,
        metavar="LINES",
        callback=functools.partial(_numbers, "a line", _MOST_SKIPPED, "1-3,40"),
        help="Lines to leave out, as in 1-3,40.",
    ),
    "keep_rows": _flag(
        "--keep-rows", "Take as data the rows that look like totals, notes or headings."
    ),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
}
file_options = _bundle("options", _file_options, **_FILE)
labelled_file_options = _bundle(
    "options",
    _file_options,
    **_FILE,
    skip_unlabelled=_flag("--skip-unlabelled", "Leave out rows that have no label."),
)


@attrs.frozen
class ColumnOptions:
    """What the user says of the columns, by name."""

    label: str | None
    ignore: tuple[str, ...]
    categorical: tuple[str, ...]
    numeric: tuple[str, ...]
    ordered: tuple[str, ...]
    all_categorical: bool
    weights: str | None
    repeats: str | None

    def keywords(self, names: Sequence[str]) -> Keywords:
        """The same as keyword arguments of `fit`, spelt as the file's `names` are."""
        from id3.files.names import find_name, find_names

        def spelt(name: str) -> str:
            return names[find_name(name, names)]

        named = {"label": self.label, "weights": self.weights, "repeats": self.repeats}
        found = {role: spelt(name) for role, name in named.items() if name is not None}
        given: list[tuple[str, object]] = [
            (spelt(name), kind)
            for kind in ("ignore", "categorical", "numeric")
            for text in getattr(self, kind)
            for name in ([text] if find_names([text], names) else text.split(","))
        ]
        for pair in self.ordered:
            name, levels = name_and_value(pair, names, "NAME=LOW,...,HIGH", "the file's columns")
            given.append((name, _levels(levels)))
        kinds: Keywords = defaultdict(lambda: "categorical") if self.all_categorical else {}
        for name, kind in given:
            if kinds.setdefault(name, kind) != kind:
                raise click.UsageError(
                    f"column {short_repr(name)} is given two kinds, {kinds[name]} and {kind}"
                )
        return {**found, "kinds": kinds}


def name_and_value(pair: str, names: Sequence[str], form: str, whose: str) -> tuple[str, str]:
    """Cut at the first `=` that follows one of `names`. Names and values may hold `=` too."""
    from id3.files.names import find_names

    for name in (pair[:at] for at, character in enumerate(pair) if character == "="):
        if found := find_names([name], names):
            return names[found[name]], pair[len(name) + 1 :]
    raise click.UsageError(
        f"expected {form}, but got {short_repr(pair)}; {whose} are {format_list(names)}"
    )


def _levels(text: str) -> list[str] | list[int]:
    """The levels in a line of CSV: ints if all are written as such, as categories in a file are."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    levels = [cell.strip() for cell in cells]
    if len(levels) < 2 or not all(levels):
        raise click.UsageError(
            f"--ordered takes two or more levels, as in size=S,M,L, but got {short_repr(text)}"
        )
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", level) for level in levels)
    return list(map(int, levels)) if whole else levels


def _costs(context: object, option: object, given: tuple[str, ...]) -> object:
    if given in ((), ("balanced",)):
        return given[0] if given else None
    costs: dict[object, float] = {}
    for text in given:
        if not re.fullmatch(rf"(?:(?>{_COST}))+", text):
            raise click.BadParameter(
                f"{text!r} is not LABEL=COST, 'ACTUAL->PREDICTED=COST', or balanced on its own"
            )
        for key, cost in re.findall(_COST, text):
            actual, arrow, predicted = key.partition("->")
            costs[(actual, predicted) if arrow else actual] = float(cost)
    return costs


_COST = r"(.+?)=(\d+\.?\d*(?:e-?\d+)?|\.\d+)(?:, *|$)"
costs_option = click.option(
    "--costs",
    multiple=True,
    metavar="LABEL=COST",
    callback=_costs,
    help="The cost of missing a label; or 'ACTUAL->PREDICTED=COST'; or balanced. Repeatable.",
)
monotone_option = click.option(
    "--monotone",
    multiple=True,
    metavar="NAME=LABEL",
    help="As this column rises, the label must never get less likely. Repeatable.",
)
rate_option = click.option("--rate", metavar="LABEL", help="The label whose rate to show.")


def monotone_of(pairs: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """The `monotone` of `fit`, spelt as the file's `names` are."""
    labels: dict[str, str] = {}
    for pair in pairs:
        name, label = name_and_value(pair, names, "NAME=LABEL", "the file's columns")
        if labels.setdefault(name, label) != label:
            raise click.UsageError(f"--monotone gives column {short_repr(name)} two labels")
    return labels


def label_named(text: str | None, tree: Tree[Any]) -> object:
    """The tree's label that is written so; or the text, for the library to refuse."""
    return next((label for label in labels_of(tree) if str(label) == text), text)


_WEIGHTS = {
    "weights": click.option("--weights", metavar="NAME", help="A column of how much rows matter."),
    "repeats": click.option(
        "--repeats", metavar="NAME", help="A column of how many rows each row stands for."
    ),
}
label_options = _bundle(
    "roles",
    dict,
    label=click.option(
        "--label", metavar="NAME", help="The column of true labels, if not the tree's own."
    ),
    **_WEIGHTS,
)
column_options = _bundle(
    "columns",
    ColumnOptions,
    label=click.option("--label", metavar="NAME", help="The column to learn, if not the last."),
    ignore=_names("--ignore", "A column to leave out. Repeatable, or A,B,C."),
    categorical=_names("--categorical", "A column of categories, whatever it looks like."),
    numeric=_names("--numeric", "A column of numbers, whatever it looks like."),
    ordered=click.option(
        "--ordered",
        multiple=True,
        metavar="NAME=A,B,C",
        help="A column of categories in this order, lowest first. Repeatable.",
    ),
    all_categorical=_flag("--all-categorical", "Make all other columns categorical."),
    **_WEIGHTS,
)


def _config(*, robust: bool, no_prune: bool, **fields: Any) -> Config:
    given = {name: value for name, value in fields.items() if value is not None}
    for name, off in _NO_PRUNING.items() if no_prune else ():
        if given.setdefault(name, off) != off:
            raise click.UsageError(f"--no-prune contradicts --{name}; give one of them")
    return attrs.evolve(ROBUST if robust else TEXTBOOK, **given)


def _field_option(name: str, kind: Any) -> Callable[[Command], Command]:
    """The option for a field of `Config`, with the help that its docstring gives."""
    line = re.search(rf"- `{name}`: (.*?)(?=\n *- `|\n\n|\Z)", Config.__doc__ or "", re.S)
    help = " ".join(line[1].replace("`", "").split()) if line else ""
    flag, help = name.replace("_", "-"), help[:1].upper() + help[1:]
    if kind is bool:
        return _switch(flag, help)
    parts = get_args(kind) or (kind,)  # a Literal's words, or a type and perhaps None
    accepted = click.Choice(parts) if get_origin(kind) is Literal else parts[0]
    return click.option(f"--{flag}", type=accepted, help=help)


_CONFIG = {
    "robust": _flag(
        "--robust", "Learn a small tree that predicts well. Options below override it."
    ),
    **{field.name: _field_option(field.name, field.type) for field in attrs.fields(Config)},
    "no_prune": _flag("--no-prune", "Do not prune, even with --robust."),
}
config_options = _bundle("config", _config, **_CONFIG)
config_options_but_leaves = _bundle(
    "config", _config, **{name: add for name, add in _CONFIG.items() if name != "max_leaves"}
)
budgets_option = click.option(
    "--max-leaves",
    multiple=True,
    metavar="N",
    callback=functools.partial(_numbers, "a number of leaves", 1000, "2-16,32"),
    help="Search for the best tree with at most this many leaves; or compare several, as in 2-16.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
output_option = click.option(
    "-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output."
)
