"""The commands that learn from a file: `fit`, `cv` and `gains`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import attrs
import click

import id3
from id3.cli import reports
from id3.cli.options import (
    ColumnOptions,
    Keywords,
    budgets_option,
    column_options,
    config_options,
    config_options_but_leaves,
    costs_option,
    json_option,
    labelled_file_options,
    monotone_of,
    monotone_option,
)
from id3.cli.streams import note, progress, put, read_file, say, writing
from id3.wording import format_value

if TYPE_CHECKING:
    from id3.cli.summary import SingleUseSource


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="MODEL", help="Save the tree here, as JSON.")
@column_options
@costs_option
@monotone_option
@config_options
@labelled_file_options
@json_option
def fit(
    file: str,
    output: str | None,
    columns: ColumnOptions,
    costs: Any,
    monotone: tuple[str, ...],
    config: "id3.Config",
    options: Keywords,
    as_json: bool,
) -> None:
    """Learn a tree from FILE, and print it."""
    from id3.cli.summary import facts, lone_leaf, summary

    # The output is opened first, so that a wrong path does not cost the user a long fit.
    with nullcontext() if output is None else writing(output, file, form="json") as write:
        rows, keywords = _labelled_file(file, options, columns, monotone)
        with progress("Learning") as report:
            tree = id3.fit(rows, **keywords, costs=costs, config=config, progress=report)
        if write:
            write(id3.to_json(tree))
    read = facts(rows, tree)
    say(summary(read))
    if output != "-":
        put(reports.dumps(read | attrs.asdict(id3.size(tree))) if as_json else tree)
    note(*lone_leaf(tree, config, bool(monotone)))
    if output not in (None, "-"):
        say(f"Saved the tree to {format_value(output)}.")


@click.command()
@click.argument("file")
@click.option("--folds", default=10, show_default=True, help="The number of folds.")
@click.option("--seed", default=0, show_default=True, help="Fixes which rows go to which fold.")
@column_options
@costs_option
@monotone_option
@budgets_option
@config_options_but_leaves
@labelled_file_options
@json_option
def cv(
    file: str,
    folds: int,
    seed: int,
    columns: ColumnOptions,
    costs: Any,
    monotone: tuple[str, ...],
    max_leaves: set[int],
    config: "id3.Config",
    options: Keywords,
    as_json: bool,
) -> None:
    """Estimate accuracy on new rows, by cross-validation on FILE."""
    rows, keywords = _labelled_file(file, options, columns, monotone)
    keywords |= {"costs": costs, "folds": folds, "seed": seed}
    result: id3.CrossValidation[Any] | id3.ValidationCurve[Any]
    with progress("Learning") as report:
        if len(max_leaves) > 1:
            result = id3.validation_curve(
                rows, **keywords, max_leaves=max_leaves, config=config, progress=report
            )
            fields = reports.validation_curve(result)
        else:
            config = attrs.evolve(config, max_leaves=max(max_leaves, default=None))
            result = id3.cross_validate(rows, **keywords, config=config, progress=report)
            fields = reports.cross_validation(result)
    put(reports.dumps(fields) if as_json else result)


@click.command()
@click.argument("file")
@click.option("--steps", is_flag=True, help="Print the working at every node of the tree.")
@column_options
@labelled_file_options
@json_option
def gains(file: str, steps: bool, columns: ColumnOptions, options: Keywords, as_json: bool) -> None:
    """Print the information gain of each column of FILE."""
    if steps and as_json:
        raise click.UsageError("--steps does not go with --json")
    rows, keywords = _labelled_file(file, options, columns)
    if steps:
        _print_steps(rows, keywords)
    else:
        result = id3.gains(rows, **keywords)
        put(reports.dumps(reports.gains(result)) if as_json else result)


def _print_steps(rows: "SingleUseSource", keywords: Keywords) -> None:
    from id3.data.encode import training_set
    from id3.learn.gains import steps

    absent = dict.fromkeys(["names", "label", "labels", "weights", "repeats"])
    data = training_set(rows, **absent | keywords)
    with writing("-") as write:
        for at, step in enumerate(steps(data)):
            write(f"\n{step}\n" if at else f"{step}\n")


def _labelled_file(
    path: str, options: Keywords, columns: ColumnOptions, monotone: tuple[str, ...] = ()
) -> "tuple[SingleUseSource, Keywords]":
    """A file's rows, and the keyword arguments with which to learn from them."""
    from id3.cli.summary import SingleUseSource

    file = read_file(path, options)
    directions = {"monotone": monotone_of(monotone, file.names)} if monotone else {}
    return SingleUseSource(file), columns.keywords(file.names) | directions
