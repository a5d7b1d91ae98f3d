"""Options that several commands share. Each bundle reaches its command as one argument."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import attrs
import click

import id3

if TYPE_CHECKING:
    from id3.table.csv.options import Options

Command: TypeAlias = Callable[..., Any]

_MOST_SKIPPED = 1_000_000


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


def _lines(context: object, option: object, given: tuple[str, ...]) -> set[int]:
    lines: set[int] = set()
    for part in (part for text in given for part in text.split(",")):
        found = re.fullmatch(r" *([1-9][0-9]{0,17})(?:-([0-9]{1,18}))? *", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(span) <= _MOST_SKIPPED:
            raise click.BadParameter(
                f"{part!r} is not a line or a range of up to {_MOST_SKIPPED:,}, as in 1-3,40"
            )
        lines.update(span)
    return lines


def _file_options(*, separator: str | None, no_quotes: bool, **rest: Any) -> "Options":
    from id3.table.csv.options import Options

    separator = "\t" if separator in ("tab", r"\t") else separator
    return Options(separator=separator, quotes=not no_quotes, **rest)


def _flag(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, help=help)


def _switch(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}/--no-{name}", default=None, help=help)


def _names(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, metavar="NAME", help=help)


_FILE = {
    "encoding": click.option(
        "--encoding", default="utf-8", metavar="NAME", help="The file's encoding, if not UTF-8."
    ),
    "separator": click.option(
        "--separator", metavar="CHAR", help="What separates cells: a character, or 'tab'."
    ),
    "decimal": click.option("--decimal", type=click.Choice(".,"), help="The decimal mark."),
    "header": _switch("header", "Whether the first row holds names. If not, they are x0, x1, ..."),
    "no_quotes": _flag("--no-quotes", "Read quotes as ordinary characters."),
    "missing": click.option(
        "--missing", multiple=True, metavar="TEXT", help="A marker of missing cells. Repeatable."
    ),
    "keep_case": _flag("--keep-case", "Keep apart words that differ only in letter case."),
    "skip_lines": click.option(
        "--skip-lines",
        multiple=True,
        metavar="LINES",
        callback=_lines,
        help="Lines to leave out, as in 1-3,40.",
    ),
    "keep_rows": _flag("--keep-rows", "Take as data the rows that look like totals or headings."),
}
file_options = _bundle("options", _file_options, **_FILE)
labelled_file_options = _bundle(
    "options",
    _file_options,
    **_FILE,
    skip_unlabelled=_flag("--skip-unlabelled", "Leave out rows that have no label."),
)


@attrs.frozen
class Roles:
    """What the user says of the columns, by name."""

    label: str | None
    ignore: tuple[str, ...]
    categorical: tuple[str, ...]
    numeric: tuple[str, ...]
    all_categorical: bool
    weights: str | None


role_options = _bundle(
    "roles",
    Roles,
    label=click.option("--label", metavar="NAME", help="The column to learn, if not the last."),
    ignore=_names("--ignore", "A column to leave out. Repeatable, or A,B,C."),
    categorical=_names("--categorical", "A column of categories, whatever it looks like."),
    numeric=_names("--numeric", "A column of numbers, whatever it looks like."),
    all_categorical=_flag("--all-categorical", "Make all other columns categorical."),
    weights=click.option("--weights", metavar="NAME", help="A column of the rows' weights."),
)


def _config(*, robust: bool, no_prune: bool, **fields: Any) -> "id3.Config":
    given = {name: value for name, value in fields.items() if value is not None}
    if no_prune and given.setdefault("confidence", None) is not None:
        raise click.UsageError("--no-prune contradicts --confidence; give one of them")
    return attrs.evolve(id3.ROBUST if robust else id3.TEXTBOOK, **given)


config_options = _bundle(
    "config",
    _config,
    robust=_flag("--robust", "Learn a small tree that predicts well. Options below override it."),
    max_depth=click.option("--max-depth", type=int, help="The most splits on any path."),
    min_leaf=click.option("--min-leaf", type=float, help="The fewest rows that a child may get."),
    min_gain=click.option("--min-gain", type=float, help="The least gain that a split must bring."),
    criterion=click.option(
        "--criterion",
        type=click.Choice(["gain", "gain_ratio", "gini"]),
        help="What the best split is best at.",
    ),
    group=_switch("group", "Split categories into groups, not one child each."),
    charge=_switch("charge", "Charge a split for the number of splits tried."),
    route_unknown=_switch("route-unknown", "Send unknown values to a split's heaviest child."),
    confidence=click.option(
        "--confidence", type=float, help="Prune at this level, up to 0.5. Lower prunes more."
    ),
    no_prune=_flag("--no-prune", "Do not prune, even with --robust."),
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
output_option = click.option(
    "-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output."
)
