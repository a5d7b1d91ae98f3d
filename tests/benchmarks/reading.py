"""Reading a file and learning from it, beside pandas with scikit-learn."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import OrdinalEncoder

import id3
from tests.benchmarks import peers, workloads as works
from tests.benchmarks.measure import duration, line, ratio, seconds, table

DATES = ["opened", "due", "seen"]


def frames(rows):
    """Twenty columns of text and a label; and the same with two of dates and one of timestamps."""
    work, draw = works.categorical(rows), np.random.default_rng(2)
    plain = pd.DataFrame(work.text_rows(), columns=list(work.kinds)).assign(label=work.labels)
    dated = plain.rename(columns=dict(zip(plain.columns[-4:-1], DATES, strict=True)))
    for name, unit, span in zip(DATES, "DDs", (3650, 3650, 3650 * 86_400), strict=True):
        times = np.datetime64("2015-01-01", unit) + draw.integers(0, span, rows)
        dated[name] = times.astype("datetime64[s]")
    return plain, dated


def theirs(read, path):
    frame = read(path)
    features = frame.iloc[:, :-1]
    times = features.select_dtypes("datetime")
    codes = OrdinalEncoder().fit_transform(features.drop(columns=times.columns))
    cells = np.hstack([codes, times.astype("int64").to_numpy()])
    return peers.sklearn_tree().fit(cells, frame.iloc[:, -1])


def cases(rows):
    """Each one's title, rows, writer, pandas' reader and target."""
    plain, dated = frames(rows)
    dotted, read_dated = "%d.%m.%Y %H:%M:%S", partial(pd.read_csv, parse_dates=DATES)
    yield "CSV of text", rows, plain.to_csv, pd.read_csv, 2
    yield "CSV with three ISO date columns", rows, dated.to_csv, read_dated, 2
    yield (
        "CSV with three dotted date columns",
        rows,
        partial(dated.to_csv, date_format=dotted),
        partial(read_dated, date_format=dotted),
        2,
    )
    yield "Parquet with three date columns", rows, dated.to_parquet, pd.read_parquet, None
    few = dated[: rows // 10]
    yield "xlsx with three date columns", len(few), few.to_excel, pd.read_excel, None


def reading(_, rows=200_000):
    heads = "file", "rows x 20", "id3", "pandas, scikit-learn", "ratio", "target"
    table("Reading a file and fitting", *heads)
    with tempfile.TemporaryDirectory() as folder:
        for title, length, write, read, target in cases(rows):
            path = Path(folder, f"table.{title.split()[0].lower()}")
            write(path, index=False)
            ours = seconds(lambda path=path: id3.fit(id3.read_csv(path)))
            other = seconds(partial(theirs, read, path))
            found = duration(ours), duration(other), ratio(other, ours, target)
            line(title, f"{length:,}", *found, target or "")
