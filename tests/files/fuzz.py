"""Feed `read_csv` damaged files: `python -m tests.files.fuzz SECONDS [FIRST_SEED]`.

Any bytes give a table or an `ID3Error`. A file that is learnt from must also read the same to its
own tree, whole or in parts, without its options.
"""

import io
import random
import sys
import time
import warnings
from contextlib import suppress
from datetime import date
from itertools import count

import id3
from id3.data.roles import Roles
from id3.files.reader import read_parts
from tests.files.tools import CASES, LOANS, as_parquet, as_workbook, rezipped
from tests.samples import WEATHER_CSV, WEATHER_TREE

FILES = [
    WEATHER_CSV.read_bytes(),
    "\n".join(LOANS.splitlines()[:14]).encode(),
    b'Report\r\n\r\nx;y;z\r\n1.234,5;"a;b";1\r\n-0,5;"c\r\nd";0\r\nNA;;1\r\n',
    b"\xef\xbb\xbfsep=\t\n\ta\tb\n0\t1e3\tYes\n1\t007\tyes\n2\t?\tNO\n",
    b"1,2,3\n4,5,6\n",
    b"",
    *(path.read_bytes()[:400] for path in sorted(CASES.glob("[!.]*"))),
    b"d;t;y\n25.01.2024;1/2/2024 3:04 PM;p\n3 Feb 24;1/30/2024 0:00;q\n2024-03-01;NA;p\n",
    b"t,m,y\n2024-01-05T10:00:00.5+01:00,($5),'+a\n2024-01-06 11:00Z,$7.5,'-b\n",
    b"@relation r\n@attribute 'a b' date dd/MM/yyyy\n@attribute y {'p q',r}\n@data\n"
    b"01/02/2024,'p q' % c\n?,r\n",
]
TABLE = [
    ["day", "n", "t", "y"],
    [date(2024, 1, 5), 1.5, "a", "p"],
    [date(2024, 3, 1), None, "b", "q"],
    [None, 2.25, "1,5", "q"],
]
PARQUET, WORKBOOK = as_parquet(TABLE), as_workbook(TABLE)
PIECES = [
    *(bytes([byte]) for byte in b',;\t|"\n\r .-+0019e#:?\0\x1a\x1b\xff\xc3'),
    *b"Total NA nan inf 1e999 sep=; x0 x1 play YES No $ % (".split(),
    *map(str.encode, "\ufeff\u00a0\u0301\uff11\u00b2\u0663"),
    b"1,234", b'"1,234"', b"1.234", b"9" * 17, b"9" * 5000, b"1_0", b'""', b"\r\n", b",,,", b"-0.0",
    *b"' \\ { } / T Z +01:00 Jan 31 0000 9999 PM @data class".split(), b"  ", "\u20ac".encode(),
]  # fmt: skip
OPTIONS = {
    "encoding": ["cp1252", "utf-16", "utf-8-sig", "shift_jis", "utf-7"],
    "separator": list(",;\t ^]\\e1\0"),
    "decimal": [".", ","],
    "date_order": ["dmy", "mdy", "ymd"],
    "header": [True, False],
    "names": [["one", "two", "three"], ["outlook"]],
    "quotes": [False],
    "missing": [["?"], ["1", "yes"], ["1,234"]],
    "keep_case": [True],
    "skip_lines": [[1], [2, 3]],
    "skip_unlabelled": [True],
    "keep_rows": [True],
}
NOT_REMEMBERED = "skip_lines", "keep_rows"


def damaged_file(rng):
    """Mostly text; a workbook is damaged inside its archive, or its checksums would refuse all."""
    match rng.randrange(20):
        case 0:
            data = bytearray(PARQUET)
            for _ in range(rng.choice([0, 1, 1, 3])):
                data[rng.randrange(len(data))] = rng.randrange(256)
            return bytes(data)
        case 1:
            return rezipped(
                WORKBOOK, lambda _, xml: damaged(rng, xml) if rng.random() < 0.1 else xml
            )
    return damaged(rng, rng.choice(FILES))


def damaged(rng, whole):
    data = bytearray(whole)
    for _ in range(rng.choice([1, 1, 2, 3, 5, 10, 40])):
        at, span = rng.randint(0, len(data)), rng.choice([0, 1, 1, 4, 30])
        match rng.randrange(8):
            case 0:
                data[at : at + span] = rng.randbytes(span)
            case 1:
                data[at:at] = data[rng.randint(0, len(data)) :][: span * 3]
            case 2:
                data = data.replace(rng.choice(PIECES), rng.choice(PIECES))[:20_000]
            case 3:
                del data[at : at + span * span]
            case _:
                data[at : at + span % 30] = rng.choice(PIECES)
    return bytes(data)


def attempt(seed):
    """Try one file, and say whether a tree was learnt from it."""
    rng = random.Random(seed)
    data = damaged_file(rng)
    options = {name: rng.choice(each) for name, each in OPTIONS.items() if rng.random() < 0.08}
    kinds = rng.choice([None] * 6 + ["categorical", "numeric"])
    try:
        file = id3.read_csv(io.BytesIO(data), **options)
        notices = file.notices
    except id3.ID3Error:
        return False
    assert all(map(str.isprintable, [repr(file), *notices]))
    with suppress(id3.ID3Error):
        id3.evaluate(WEATHER_TREE, file)
    try:
        table = file.read(Roles(labelled=True, kinds=kinds), None).table
        tree = id3.fit(file, kinds=kinds)
    except id3.ID3Error as error:
        assert str(error).isprintable()  # noqa: PT017
        return False
    assert id3.evaluate(tree, file) == id3.evaluate(tree, table)
    if tree.schema.names and not options.get("skip_unlabelled"):
        again = {name: value for name, value in options.items() if name in NOT_REMEMBERED}
        if not data.isascii() and "\ufffd" not in data.decode(errors="replace"):
            again["encoding"] = options.get("encoding")  # valid UTF-8 is otherwise read as that
        whole = id3.predict_many(tree, id3.read_csv(io.BytesIO(data), **again))
        parts = read_parts(io.BytesIO(data), tree, 1, **again)
        streamed = [label for part in parts for label in id3.predict_many(tree, part, strict=True)]
        assert tuple(streamed) == whole == id3.predict_many(tree, table)
    return True


def main(seconds, first_seed=0):
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", id3.DataWarning)
    end, learnt, faults = time.monotonic() + seconds, 0, 0
    for tried, seed in enumerate(count(first_seed), 1):
        try:
            learnt += attempt(seed)
        except Exception as error:
            faults += 1
            print(f"seed {seed}: {error!r:.200}", flush=True)
        if time.monotonic() > end:
            print(f"{tried:,} files, {learnt:,} learnt from, {faults} faults")
            return bool(faults)
    return True


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
