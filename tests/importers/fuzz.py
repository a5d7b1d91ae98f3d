"""A seeded fuzzer of the PMML reader: any input gives a valid tree or a `FormatError`.

For a long run: `python -m tests.importers.fuzz SECONDS [FIRST_CASE]`.
"""

import copy
import faulthandler
import random
import sys
import time
from collections import Counter
from datetime import date
from xml.etree.ElementTree import fromstring, tostring

import id3
from tests.codecs.fuzz import garbled, rebuilt
from tests.importers.documents import random_document
from tests.samples import WEATHER_TREE, chain

DATED = id3.Split("day", id3.Threshold(date(2024, 2, 29), 0), [id3.Leaf(1), id3.Leaf(2.5)])
OURS = [id3.to_pmml(tree).encode() for tree in (WEATHER_TREE, chain(66), DATED)]
TEXTS = [
    *("", " ", "0", "-0", "-1", "0.5", "1e999", "-INF", "NaN", "1e308", "3.5e38", "5e-324", "1_0"),
    *(
        "9" * 5000,
        "1e999999999",
        "0e999999999",
        "1e-999999999",
        "٣",
        '"',
        '"a\\"',
        "true",
        "x",
        "y",
    ),
    *("string", "integer", "float", "double", "boolean", "date", "target", "missing", "invalid"),
    *(
        "single",
        "grouped",
        "day",
        "microseconds(day)",
        "lessThan",
        "equal",
        "if",
        "isIn",
        "asValue",
    ),
]
PIECES = [
    *(b"<", b">", b'"', b"&", b"&#0;", b"&x;", b"\xff", b"<Node>", b"</Node>", b"<![CDATA["),
    *(b'<!DOCTYPE PMML [<!ENTITY x "y">]>', b"utf-16", b"rot13", b"big5", b'xmlns:a="}"'),
]


def case(rng):
    text = rng.choice(OURS) if rng.random() < 0.3 else random_document(rng)
    if rng.random() < 0.15:
        return garbled(rng, text, PIECES)
    elements = list((document := fromstring(text)).iter())
    for _ in range(rng.randint(1, 4)):
        element, other, draw = rng.choice(elements), rng.choice(elements), rng.random()
        if draw < 0.45 and element.attrib:
            element.set(rng.choice(element.keys()), rng.choice([*TEXTS, *other.attrib.values()]))
        elif draw < 0.55 and element.attrib:
            del element.attrib[rng.choice(element.keys())]
        elif draw < 0.65:
            element.attrib |= other.attrib
        elif draw < 0.7:
            element.tag = other.tag
        elif draw < 0.8:
            element.text = rng.choice(TEXTS)
        elif draw < 0.9 and len(element):
            del element[rng.randrange(len(element))]
        else:
            element.insert(rng.randint(0, len(element)), copy.deepcopy(other))
    return tostring(document)


def check(number):
    """Run one case, and say whether it was "read" or "refused"."""
    text = case(random.Random(number))
    try:
        tree = id3.from_pmml(text)
    except id3.FormatError as error:
        message = str(error)
    else:
        if id3.size(tree).nodes < 500:
            assert rebuilt(tree) == tree
            assert id3.from_json(id3.to_json(tree)) == tree
        return "read"
    assert 10 < len(message) < 2000
    return "refused"


def main(seconds, number=0):
    outcomes, end = Counter(), time.monotonic() + seconds
    while time.monotonic() < end:
        faulthandler.dump_traceback_later(60, exit=True)
        try:
            outcomes[check(number := number + 1)] += 1
        except Exception as error:
            outcomes["failed"] += 1
            print(f"case {number}: {error!r:.300}", flush=True)
    print(dict(outcomes), f"in {time.process_time():.0f} s of processor time")
    return "failed" in outcomes


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
