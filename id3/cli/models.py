"""The commands that need only a saved tree: `show`, `export` and `import`."""

from collections.abc import Callable
from typing import Any

import click

import id3
from id3.cli.options import label_named, output_option, rate_option
from id3.cli.streams import PICTURES, PROGRAMS, implied, put, reading


@click.command()
@click.argument("model")
@click.option(
    "--as",
    "form",
    type=click.Choice(PICTURES),
    help="The form. By default text, or what the output's suffix implies.",
)
@click.option("--max-depth", type=int, help="Cut off the splits at this depth.")
@click.option(
    "--highlight",
    multiple=True,
    metavar="NAME=VALUE",
    help="With html, a cell of a row whose path to mark. Repeatable.",
)
@rate_option
@output_option
def show(
    model: str,
    form: str | None,
    max_depth: int | None,
    rate: str | None,
    highlight: tuple[str, ...],
    output: str,
) -> None:
    """Print or draw the tree in MODEL."""
    form = form or implied(output, PICTURES) or "text"
    _only_with(form == "html", "--highlight goes with --as html", highlight or None)
    unabridged: dict[str, Callable[[Any], object]] = {"rules": id3.rules, "dict": _nested_dict}
    whole = unabridged.get(form)
    _only_with(not whole, f"--max-depth does not go with --as {form}", max_depth)
    _only_with(not whole, f"--rate does not go with --as {form}", rate)
    tree = id3.load(model)
    options: dict[str, Any] = {"max_depth": max_depth, "rate": label_named(rate, tree)}
    if highlight:
        from id3.cli.rows import typed_row

        options["row"] = typed_row(tree, highlight, {})
    result = whole(tree) if whole else getattr(id3, f"to_{form}")(tree, **options)
    put(result, output, model, form=form)


def _nested_dict(tree: "id3.Tree[Any]") -> str:
    from pprint import pformat

    try:
        return pformat(id3.to_dict(tree), sort_dicts=False)
    except RecursionError:
        raise id3.ExportError("this tree is too deep to print as a dict; use --as text") from None


@click.command()
@click.argument("model")
@click.option(
    "--as",
    "form",
    type=click.Choice(PROGRAMS),
    help="The form, unless the output's suffix implies it.",
)
@click.option("--table", metavar="NAME", help="With sql, write a SELECT from this table.")
@click.option(
    "--dialect",
    type=click.Choice(["sqlite", "duckdb", "postgres", "spark"]),
    help="With sql, the engine. By default sqlite.",
)
@click.option(
    "--outputs",
    metavar="A,B",
    callback=lambda _, __, text: text and tuple(name.strip() for name in text.split(",")),
    help="With sql, some of prediction, probabilities, node and reason. By default the first.",
)
@click.option("--prefix", metavar="TEXT", help="With sql, put this before each new column's name.")
@output_option
def export(model: str, form: str | None, output: str, **given: Any) -> None:
    """Write the tree in MODEL for another runtime."""
    form = form or implied(output, PROGRAMS)
    if form is None:
        raise click.UsageError(f"name a form with --as: {', '.join(PROGRAMS)}")
    complaint = "--table, --dialect, --outputs and --prefix go with --as sql"
    _only_with(form == "sql", complaint, *given.values())
    options = {name: value for name, value in given.items() if value is not None}
    put(getattr(id3, f"to_{form}")(id3.load(model), **options), output, model, form=form)


@click.command("import")
@click.argument("file")
@output_option
def import_pmml(file: str, output: str) -> None:
    """Save the tree in the PMML FILE as a model."""
    with reading(file) as stream:
        tree = id3.from_pmml(stream.read())
    put(id3.to_json(tree), output, file, form="json")


def _only_with(allowed: bool, complaint: str, *values: object) -> None:
    """Refuse an option that would have no effect."""
    if not allowed and any(value is not None for value in values):
        raise click.UsageError(complaint)
