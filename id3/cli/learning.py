"""The commands that learn from a file: `fit`, `cv` and `gains`."""

from contextlib import nullcontext

import attrs
import click

import id3
from id3.cli import reports
from id3.cli.options import (
    ColumnOptions,
    Keywords,
    column_options,
    config_options,
    json_option,
    labelled_file_options,
)
from id3.cli.streams import note, progress, put, read_file, say, writing
from id3.wording import format_value


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="MODEL", help="Save the tree here, as JSON.")
@column_options
@config_options
@labelled_file_options
@json_option
def fit(
    file: str,
    output: str | None,
    columns: ColumnOptions,
    config: "id3.Config",
    options: Keywords,
    as_json: bool,
) -> None:
    """Learn a tree from FILE, and print it."""
    from id3.cli.summary import WatchedSource, facts, lone_leaf, summary, unsaved_options

    # The output is opened first, so that a wrong path does not cost the user a long fit.
    with nullcontext() if output is None else writing(output, file, form="json") as write:
        rows = read_file(file, options)
        source = WatchedSource(rows)
        with progress("Learning") as report:
            tree = id3.fit(source, **columns.keywords(rows.names), config=config, progress=report)
        if write:
            write(id3.to_json(tree))
    read = facts(source, tree)
    say(summary(read))
    if output != "-":
        put(reports.dumps(read | attrs.asdict(id3.size(tree))) if as_json else tree)
    note(*lone_leaf(tree, config))
    if output is not None:
        note(*unsaved_options(options))
    if output not in (None, "-"):
        say(f"Saved the tree to {format_value(output)}.")


@click.command()
@click.argument("file")
@click.option("--folds", default=10, show_default=True, help="The number of folds.")
@click.option("--seed", default=0, show_default=True, help="Fixes which rows go to which fold.")
@column_options
@config_options
@labelled_file_options
@json_option
def cv(
    file: str,
    folds: int,
    seed: int,
    columns: ColumnOptions,
    config: "id3.Config",
    options: Keywords,
    as_json: bool,
) -> None:
    """Estimate accuracy on new rows, by cross-validation on FILE."""
    rows = read_file(file, options)
    with progress("Learning") as report:
        result = id3.cross_validate(
            rows,
            **columns.keywords(rows.names),
            folds=folds,
            seed=seed,
            config=config,
            progress=report,
        )
    put(reports.dumps(reports.cross_validation(result)) if as_json else result)


@click.command()
@click.argument("file")
@column_options
@labelled_file_options
@json_option
def gains(file: str, columns: ColumnOptions, options: Keywords, as_json: bool) -> None:
    """Print the information gain of each column of FILE."""
    rows = read_file(file, options)
    result = id3.gains(rows, **columns.keywords(rows.names))
    put(reports.dumps(reports.gains(result)) if as_json else result)
