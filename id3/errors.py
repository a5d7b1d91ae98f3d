"""The errors that id3 raises, and its one warning.

Each error is an `ID3Error` and also the built-in error that a caller would catch. It holds only
its message, so it can be pickled.
"""


class ID3Error(Exception):
    """The base of every error that id3 raises."""


class DataError(ID3Error, ValueError):
    """Rows, labels or a file cannot be used as they are."""


class DataTypeError(DataError, TypeError):
    """A cell, a label or a table is of a type that cannot be used where it stands."""


class ColumnError(DataError, KeyError):
    """A column that was asked for by name is absent."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes


class UnknownValueError(DataError):
    """Under `strict=True`, a row met a split that does not know its value."""


class OptionError(ID3Error, ValueError):
    """An argument is out of range, or contradicts another."""


class TreeError(ID3Error, ValueError):
    """A node, a test or a schema would be ill-formed."""


class FormatError(ID3Error, ValueError):
    """A stored tree is damaged, too large, or from a newer release."""


class ExportError(ID3Error, ValueError):
    """The form that was asked for cannot hold this tree exactly."""


class MissingDependencyError(ID3Error, ImportError):
    """An optional package or program is not installed."""


class DataWarning(UserWarning):
    """Data was not taken as it stands, or may not be what was meant.

    `topic` is a fixed word for what was noticed, and `column` names the column, if there is one.
    """

    def __init__(self, message: str, topic: str = "", column: str | None = None) -> None:
        super().__init__(message)
        self.topic, self.column = topic, column


def missing_extra(user: str, extra: str) -> MissingDependencyError:
    """The error for `user`, a part of id3 that needs an extra which is not installed."""
    return MissingDependencyError(
        f'{user} needs the "{extra}" extra. '
        f'In a clone of typed-id3, run: python -m pip install ".[{extra}]"'
    )
