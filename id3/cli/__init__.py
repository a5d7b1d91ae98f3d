"""The `id3` command: a door to the library, with no logic of trees of its own.

What needs NumPy is imported inside the commands that use it, so the others start quickly.
"""

import os
import sys
import traceback
from typing import Any

import click

from id3.cli.comparing import diff
from id3.cli.learning import cv, fit, gains
from id3.cli.models import export, import_pmml, show
from id3.cli.scoring import evaluate, explain, predict, segments
from id3.cli.streams import catching_notices, note, say
from id3.errors import ID3Error
from id3.wording import format_value

# Status 1 is kept for `diff`. The last two are what a shell reports for SIGINT and SIGPIPE.
_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with catching_notices(note):
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except BrokenPipeError:
            _drop_unwritten_output()
            ctx.exit(_PIPE_CLOSED)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except ID3Error as error:
            say(f"Error: {error}")
        except OSError as error:
            where = f"{format_value(error.filename)}: " if error.filename else ""
            say(f"Error: {where}{error.strerror or error}")
            _drop_unwritten_output()
        except MemoryError:
            say("Error: there is not enough memory; try fewer rows or columns")
        except Exception:  # a fault of ours, which must not pass for a difference between trees
            say(traceback.format_exc().removesuffix("\n"))
        raise click.exceptions.Exit(_FAILED)


def _drop_unwritten_output() -> None:
    """Keep Python from complaining, as it exits, that standard output still cannot be written."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Program,
    commands=[
        fit,
        predict,
        evaluate,
        segments,
        cv,
        gains,
        show,
        explain,
        diff,
        export,
        import_pmml,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="typed-id3", prog_name="id3")
def main() -> None:
    """Learn decision trees from CSV, ARFF, Parquet and .xlsx files, and use them.

    \b
      id3 fit weather.csv -o tree.json
      id3 predict tree.json tomorrow.csv

    A FILE may be - for standard input. Notices go to standard error.
    """
