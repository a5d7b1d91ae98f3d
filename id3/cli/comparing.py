"""The command that compares two saved trees: `diff`."""

from itertools import islice
from typing import Any

import click

import id3
from id3.cli import reports
from id3.cli.options import Keywords, json_option, label_options, labelled_file_options
from id3.cli.streams import note, put, read_file, say, writing
from id3.wording import format_quantity


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--data", metavar="FILE", help="List only the regions that hold rows of this file.")
@click.option(
    "--limit",
    type=click.IntRange(0, 2**31),
    default=100,
    show_default=True,
    help="The most regions to list; 0 for all.",
)
@label_options
@labelled_file_options
@json_option
def diff(
    old: str,
    new: str,
    data: str | None,
    limit: int,
    roles: Keywords,
    options: Keywords,
    as_json: bool,
) -> None:
    """List the regions of rows that two trees label differently.

    The exit status is 0 if OLD and NEW agree on every possible row, or with --data on every row of
    FILE; 1 if not; and 2 on an error.
    """
    trees, context = (id3.load(old), id3.load(new)), click.get_current_context()
    source = context.get_parameter_source
    if data is not None:
        changes = id3.differences(*trees, read_file(data, options), **roles)
        differ = _report_on_rows(changes, limit or None, as_json)
    elif given := [
        name
        for name in (*roles, *options)
        if source(name) is not click.core.ParameterSource.DEFAULT
    ]:
        raise click.UsageError(f"--{given[0].replace('_', '-')} goes with --data")
    else:
        differ = _report(trees, limit or None, as_json)
    context.exit(int(differ))


def _report(trees: "tuple[id3.Tree[Any], id3.Tree[Any]]", limit: int | None, as_json: bool) -> bool:
    """The verdict comes with the first region, and each region as it is found."""
    from id3.reason.difference import TreePair
    from id3.reason.rules import gaps_footnote

    found = TreePair(*trees).changes()
    if as_json:
        listed = list(islice(found, limit))
        example = id3.difference(*trees) if listed else None
        put(reports.dumps(reports.changes(listed, example, complete=next(found, None) is None)))
        return bool(listed)
    count, footnote = 0, list[str]()
    with writing("-") as write:
        for count, change in enumerate(islice(found, limit), 1):
            if count == 1:
                say("The trees differ.")
            write(f"{change}\n")
            footnote = footnote or gaps_footnote([change])
        write("".join(f"{line}\n" for line in footnote))
    if not count:
        say("The trees give every row the same label.")
    elif next(found, None):
        note("there are more regions; --limit 0 lists all, and --data FILE those that hold rows")
    return count > 0


def _report_on_rows(changes: "id3.Changes[Any]", limit: int | None, as_json: bool) -> bool:
    from id3.reason.rules import gaps_footnote

    listed = changes[:limit]
    if as_json:
        put(reports.dumps(reports.changes_on_rows(changes, listed)))
    elif changes:
        put("\n".join([changes.summary, *map(str, listed), *gaps_footnote(listed)]))
        if more := len(changes) - len(listed):
            note(f"{format_quantity(more, 'smaller region')} left out; --limit 0 lists all")
    else:
        say("The trees give every row of the file the same label.")
    return bool(changes)
