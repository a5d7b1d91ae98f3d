"""Delimited text files, as people and spreadsheets save them.

`records` cuts bytes into rows, `layout` finds the table among them, and `sheet` holds its cells as
text. The cells get their types from `inferred` when learning, and from `known` when predicting.
"""

from id3.table.csv.file import CsvFile, read_csv

__all__ = ["CsvFile", "read_csv"]
