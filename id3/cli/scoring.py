"""The commands that put rows through a saved tree: `predict`, `evaluate`, `segments`, `explain`."""

import os
import sys
from typing import Any

import click

import id3
from id3.cli import reports
from id3.cli.options import (
    Keywords,
    costs_option,
    file_options,
    json_option,
    label_named,
    label_options,
    labelled_file_options,
    output_option,
    rate_option,
)
from id3.cli.streams import catching_notices, note, put, read_file, reading, suffix_of, writing


@click.command()
@click.argument("model")
@click.argument("file")
@output_option
@click.option("--only-predictions", is_flag=True, help="Leave out the columns of FILE.")
@click.option("--probabilities", is_flag=True, help="Add a column for each class.")
@click.option("--node", is_flag=True, help="Add the id of the node that answers.")
@click.option("--reason", is_flag=True, help="Add the rule of that node.")
@click.option("--strict", is_flag=True, help="Stop at a value that a split does not know.")
@click.option("--no-guard", is_flag=True, help="Put no ' before cells that look like formulas.")
@file_options
def predict(model: str, file: str, output: str, options: Keywords, **flags: bool) -> None:
    """Write the rows of FILE as CSV, with a column of predictions."""
    from id3.cli.rows import PredictOptions, write_predictions

    tree = id3.load(model)
    bar = output != "-" or not sys.stdout.isatty()  # rows on the screen are progress enough
    wanted = PredictOptions(**flags, tabs=suffix_of(output) == ".tsv")
    notices: list[str] = []  # they wait until the rows are written and the bar is gone
    with (
        catching_notices(notices.append),
        writing(output, model, file, form="csv") as write,
        reading(file, "Predicting", bar=bar) as source,
    ):
        write_predictions(tree, source, options, wanted, write)
    note(*notices)


@click.command()
@click.argument("model")
@click.argument("file")
@label_options
@costs_option
@labelled_file_options
@json_option
def evaluate(
    model: str, file: str, roles: Keywords, costs: Any, options: Keywords, as_json: bool
) -> None:
    """Report how well a tree predicts the labels in FILE."""
    result = id3.evaluate(id3.load(model), read_file(file, options), **roles, costs=costs)
    put(reports.dumps(reports.evaluation(result)) if as_json else result)


@click.command()
@click.argument("model")
@click.argument("file", required=False)
@rate_option
@label_options
@labelled_file_options
@json_option
def segments(
    model: str,
    file: str | None,
    rate: str | None,
    roles: Keywords,
    options: Keywords,
    as_json: bool,
) -> None:
    """List each segment's rule, share of rows, rate and lift.

    With a FILE, set its rows, and its labels if it has any, beside those of training.
    """
    tree = id3.load(model)
    rows = None if file is None else read_file(file, options)
    result = id3.segments(tree, rows, **roles, rate=label_named(rate, tree))
    put(reports.dumps(reports.segments(result)) if as_json else result)


@click.command()
@click.argument("model")
@click.argument("given", metavar="(FILE | NAME=VALUE...)", nargs=-1, required=True)
@click.option(
    "--row",
    type=click.IntRange(1, sys.maxsize),
    metavar="N",
    help="Explain only the Nth row of FILE.",
)
@file_options
@json_option
def explain(
    model: str, given: tuple[str, ...], row: int | None, options: Keywords, as_json: bool
) -> None:
    """Say why rows get their labels.

    Give a FILE of rows, or one row as in: outlook=sunny humidity=high
    """
    from id3.cli.rows import typed_row

    tree = id3.load(model)
    if len(given) == 1 and ("=" not in given[0] or os.path.exists(given[0])):
        _explain_file(tree, given[0], row, options, as_json)
    elif row is not None:
        raise click.UsageError("--row goes with a FILE")
    else:
        result = id3.explain(tree, typed_row(tree, given, options))
        put(reports.dumps(reports.explanation(result)) if as_json else result)


def _explain_file(
    tree: "id3.Tree[Any]", path: str, only: int | None, options: Keywords, as_json: bool
) -> None:
    from id3.cli.rows import row_of, tables_for

    count = 0
    with writing("-", path) as write, reading(path, bar=False) as file:
        for part, table in tables_for(tree, file, options):
            for at, line in enumerate(part.sheet.lines.tolist()):
                count += 1
                if only not in (None, count):
                    continue
                result = id3.explain(tree, row_of(table, at))
                if as_json:
                    report = {"row": count, "line": line} | reports.explanation(result)
                    write(reports.dumps(report, indent=None) + "\n")
                else:
                    gap = "\n" if count > 1 and not only else ""
                    write(f"{gap}Row {count} (line {line})\n{result}\n")
                if only:
                    return
    if only:
        raise click.UsageError(f"there is no row {only:,}; the file has {count:,}")
