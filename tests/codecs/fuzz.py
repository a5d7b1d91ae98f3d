"""A fuzzer for the three readers. Any input must give a valid tree or an `ID3Error`.

    python -m tests.codecs.fuzz json|pickle|dict SECONDS [SEED]

Case `n` depends only on `n`, so a failure is reproduced by `check(form, n)`. The command caps its
own memory and each case's time, and fails if a reader imports, opens or runs anything.
"""

import copy
import decimal
import json
import math
import pickle
import pickletools
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import attrs

import id3
from id3.tree.records import reduced, restore
from tests.codecs.support import TREES, Play, exactly

SEEDS = [*TREES.values(), *[TREES["every-key"]] * 2]
GOLDEN = Path(__file__).with_name("golden")
SCALARS = [
    *("dates", "timestamps", "instants", "flags", "dmy", ",", "\0", "joined", "seen", "price"),
    *(-719_162, -719_163, 2_932_896, 2_932_897, 86_400e6, -6.21355968e16, 2.534023008e17, 3e17),
    *(None, True, False, 0, 1, 2, 3, -1, 2**53, 2**64, 10**400, 0.5, -0.0, 1.0, 1e308, 5e-324),
    *(math.inf, math.nan, "", "x", "yes", "YES", "outlook", "\ud800", "Infinity", "1", "9" * 700),
    *("threshold", "categories", "is_missing", "text", "bool", "integer", "float", "numeric"),
]
KEYS = [
    *("label", "counts", "feature", "test", "kind", "number", "groups", "missing", "x"),
    *("file", "costs", "weight_scale"),
    *attrs.fields_dict(id3.ColumnInfo),
    *attrs.fields_dict(id3.FileInfo),
]
OBJECTS = [b"x", (), (1, 2), frozenset(), 1j, Play.YES, object, decimal.Decimal("sNaN"), range(3)]
OPCODES = [opcode.code.encode("latin-1") for opcode in pickletools.opcodes]
PIECES = {
    "json": [*(bytes([byte]) for byte in b'[]{}",:-0.e\\'), b"1e999", b"[" * 990, b"\\ud83d"],
    "pickle": [*OPCODES, b"\xff" * 8, b"\x85" * 3000, b"cos\ngetpid\n", b"h\x01", b"S'\\q'\n"],
}
DOCUMENTS = [
    *map(id3.to_json, SEEDS),
    (GOLDEN / "every-test.json").read_text(encoding="utf-8"),  # in version 1
]
NESTED = [id3.to_dict(TREES[name]) for name in ("weather", "floats", "bools", "text", "leaf")]


def garbled(rng, data, pieces):
    """Bytes with a few runs dropped, repeated or replaced."""
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(1), rng.choice(pieces), data[other : other + 30]])
        data = data[:start] + new + data[start + rng.choice([0, 1, 1, len(new), 30]) :]
    return data


def altered(rng, value, atoms, keys, share=False):
    """A copy of lists and dicts, with a few items dropped, added or replaced."""
    holder = [copy.deepcopy(value)]
    containers = [holder]
    for container in containers:
        items = container.values() if isinstance(container, dict) else container
        containers += [item for item in items if isinstance(item, list | dict)]
    for _ in range(rng.randint(1, 3)):
        container = rng.choice(containers)
        new = rng.choice(atoms) if rng.random() < 0.7 else rng.choice(containers)
        new = new if share else copy.deepcopy(new)
        places = list(container) if isinstance(container, dict) else range(len(container))
        if places and rng.random() < 0.6:
            container[rng.choice(places)] = new
        elif places and container is not holder and rng.random() < 0.5:
            del container[rng.choice(places)]
        elif isinstance(container, dict):
            container[rng.choice(keys)] = new
        else:
            container.insert(rng.randint(0, len(container)), new)
    return holder[0]


class Call:
    """Pickles as `restore` on any arguments."""

    def __init__(self, *arguments):
        self.arguments = arguments

    def __reduce__(self):
        return restore, self.arguments


def json_case(rng):
    text = rng.choice(DOCUMENTS)
    if rng.random() < 0.3:
        data = garbled(rng, text.encode(), PIECES["json"])
    else:
        atoms = [*SCALARS, [], {}, *({"number": scalar} for scalar in SCALARS[-16:])]
        data = json.dumps(altered(rng, json.loads(text), atoms, KEYS))
    label_type = rng.choice([None] * 6 + [str, int, Play])
    return lambda: id3.from_json(data, label_type=label_type)


def pickle_case(rng):
    tree, protocol = rng.choice(SEEDS), rng.randrange(6)
    if rng.random() < 0.5:
        data = garbled(rng, pickle.dumps(tree, protocol), PIECES["pickle"])
    else:
        version, *tables = reduced(tree)[1]
        if rng.random() < 0.1:
            version, tables = 1, tables[:5]
        parts = altered(rng, [version, *map(list, tables)], SCALARS, KEYS)
        parts = parts if isinstance(parts, list) else [parts]
        data = pickle.dumps(Call(*(tuple(p) if type(p) is list else p for p in parts)), protocol)
    label_type = rng.choice([None] * 6 + [str, int, Play])
    return lambda: id3.from_pickle(data, label_type=label_type)


def dict_case(rng):
    keys = SCALARS + [thing for thing in OBJECTS if not isinstance(thing, decimal.Decimal)]
    nested = altered(rng, rng.choice(NESTED), [*SCALARS, *OBJECTS, [], {}], keys, share=True)
    columns = ["x", "outlook", "humidity", "windy", "play"]
    names = rng.choice([None, columns, columns, altered(rng, columns, SCALARS, KEYS)])
    return lambda: id3.from_dict(nested, names)


CASES = {"json": json_case, "pickle": pickle_case, "dict": dict_case}


def check(form, number, watch=lambda read: read()):
    """Run one case, and say whether it was "read" or "refused"."""
    read = CASES[form](random.Random(number))
    try:
        tree = watch(read)
    except id3.ID3Error as error:
        message = str(error)
    else:
        assert exactly(rebuilt(tree)) == exactly(tree)
        assert pickle.loads(pickle.dumps(tree)) == tree
        with suppress(id3.ExportError):  # what is written can be read, and is written alike again
            text = id3.to_json(tree)
            assert id3.to_json(id3.from_json(text)) == text
        return "read"
    assert 10 < len(message) < 2000
    return "refused"


def rebuilt(tree):
    """The tree as the checking constructors build it."""

    def facts(node):
        return {"label": node.label, "counts": dict(node.counts), "schema": tree.schema}

    return id3.fold(
        tree,
        lambda leaf: id3.Leaf(**facts(leaf)),
        lambda split, children: id3.Split(split.feature, split.test, children, **facts(split)),
    )


def main(form, seconds, number=0):
    import faulthandler
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    events = []
    sys.addaudithook(lambda event, _: events.append(event))

    def watch(read):
        events.clear()
        try:
            return read()
        finally:
            assert set(events) <= {"builtins.id", "marshal.dumps", "marshal.loads"}, set(events)

    outcomes = Counter(check(form, warm_up) for warm_up in range(300))  # for the lazy imports
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        faulthandler.dump_traceback_later(60, exit=True)
        try:
            outcomes[check(form, number := number + 1, watch)] += 1
        except Exception as error:
            outcomes["failed"] += 1
            print(f"case {number}: {error!r:.300}", flush=True)
    print(form, dict(outcomes), f"in {time.process_time():.0f} s of processor time")
    return "failed" in outcomes


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])))
