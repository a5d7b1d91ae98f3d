"""The JSON document: its laws, its schema, and what its reader says of each fault."""

# ruff: noqa: E501 (whole messages stand one a line)

import json
import math
import random
import shutil
import subprocess
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Categories, Leaf, Split, strategies
from tests.codecs import fuzz
from tests.codecs.support import EVERY_TEST, TREES, each_tree, exactly, fan
from tests.samples import WEATHER_TREE, chain

SCHEMA = json.loads((files("id3.codecs") / "tree.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
ABSENT = object()


def edited(path, new, tree=WEATHER_TREE):
    """A tree's document with the value at a dotted path replaced."""
    document = holder = json.loads(id3.to_json(tree))
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        holder = holder[step]
    if new is ABSENT:
        del holder[last]
    else:
        holder[last] = new
    return json.dumps(document)


def refusal(text, **options):
    with pytest.raises(id3.FormatError) as caught:
        id3.from_json(text, **options)
    return str(caught.value)


@given(strategies.trees(features=strategies.features(text=st.text())))
def test_a_tree_comes_back_with_its_types(tree):
    text = id3.to_json(tree)
    assert exactly(id3.from_json(text, label_type=type(tree.label))) == exactly(tree)
    assert id3.to_json(id3.from_json(text)) == text


@given(strategies.trees())
def test_equal_trees_give_the_same_bytes_however_their_parts_are_shared(tree):
    assert id3.to_json(fuzz.rebuilt(tree)) == id3.to_json(tree)


@each_tree
def test_a_document_is_utf8_with_one_node_a_line_and_meets_the_schema(tree):
    text = id3.to_json(tree)
    assert exactly(id3.from_json(text.encode())) == exactly(tree)
    assert sum('"counts"' in line for line in text.splitlines()) == id3.size(tree).nodes
    assert text.replace("\n", "").isprintable()
    VALIDATOR.validate(json.loads(text))


def test_the_schema_is_a_schema():
    VALIDATOR.check_schema(SCHEMA)


def test_the_schema_accepts_whatever_the_reader_does():
    accepted = 0
    for seed in range(1200):
        rng = random.Random(seed)
        document = json.loads(rng.choice(fuzz.DOCUMENTS))
        document = fuzz.altered(rng, document, fuzz.SCALARS, fuzz.KEYS)
        try:
            id3.from_json(json.dumps(document))
        except id3.FormatError:
            continue
        VALIDATOR.validate(document)
        accepted += 1
    assert accepted > 20


def test_documents_that_javascript_rewrote_load_as_they_were(absent):
    node = shutil.which("node") or absent("needs Node")
    rewrite = """
        const texts = JSON.parse(fs.readFileSync(0, "utf8"));
        console.log(JSON.stringify(texts.map(text => JSON.stringify(JSON.parse(text)))));
    """
    texts = [id3.to_json(tree) for tree in TREES.values()]
    output = subprocess.check_output([node, "-e", rewrite], input=json.dumps(texts).encode())
    rewritten = json.loads(output)
    assert '"label":1,' in rewritten[list(TREES).index("floats")]
    assert [exactly(id3.from_json(text)) for text in rewritten] == [*map(exactly, TREES.values())]


def test_layout_and_order_do_not_matter():
    document = json.loads(id3.to_json(EVERY_TEST))
    for node in document["nodes"]:
        node["counts"].reverse()
    document["version"] = 1.0
    document["nodes"][0]["test"]["missing"] = 1.0
    text = "\ufeff" + json.dumps(document, sort_keys=True, indent="\t").replace("\n", "\r\n")
    assert exactly(id3.from_json(text)) == exactly(EVERY_TEST)


def test_changing_a_subtree_changes_only_its_own_lines():
    first, second, third = WEATHER_TREE.children
    cut = Leaf(second.label, counts=second.counts)
    tree = Split("outlook", WEATHER_TREE.test, [first, cut, third], schema=WEATHER_TREE.schema)
    old, new = (set(id3.to_json(each).splitlines()) for each in (WEATHER_TREE, tree))
    assert new - old == {'    {"label": "yes", "counts": [["no", 2], ["yes", 3]]},'}


def test_a_deep_tree_comes_back_with_one_schema_and_shared_leaves():
    tree = chain(10_000)
    loaded = id3.from_json(id3.to_json(tree))
    assert loaded == tree
    assert all(node.schema is loaded.schema for node in id3.walk(loaded))
    assert len({id(node) for node in id3.walk(loaded) if isinstance(node, Leaf)}) == 2


def test_only_the_roots_schema_is_stored():
    tree = Split("x", Categories([["a"]]), [WEATHER_TREE])
    assert {node.schema for node in id3.walk(id3.from_json(id3.to_json(tree)))} == {None}


def test_negative_zero_is_read_as_zero():
    assert repr(id3.from_json(edited("nodes.0.label", -0.0, Leaf(1.5))).label) == "0.0"


@pytest.mark.parametrize("sign", [1, -1])
def test_an_integer_is_spelt_out_only_where_a_float_could_round_it(sign):
    bare, spelt = sign * (2**53 - 1), sign * 2**53
    for label, stored in (bare, bare), (spelt, {"number": str(spelt)}):
        text = id3.to_json(Leaf(label))
        assert json.loads(text)["nodes"][0]["label"] == stored
        assert id3.from_json(text).label == label


def test_halves_of_a_surrogate_pair_are_not_joined_silently():
    with pytest.raises(id3.ExportError, match="two halves of a surrogate pair"):
        id3.to_json(Leaf("\ud83d" + "\ude00"))


# Faults that the JSON Schema finds as well.
OF_FORM = [
    ("format", "x", '$: this is not a stored tree, as it lacks "format": "typed-id3"; id3.from_dict reads a tree of nested dicts'),
    ("version", ABSENT, "$: the key 'version' is absent"),
    ("version", True, "$.version: expected a finite number, but got true"),
    ("version", 0, "$.version: a version is a whole number, 1 or more, but got 0"),
    ("extra", 1, "$: the key 'extra' does not belong here"),
    ("label_type", [], "$.label_type: expected one of ['text', 'bool', 'integer', 'float'], but got an array"),
    ("label_type", "bool", "$.nodes[0].label: expected true or false, but got 'yes'"),
    ("label_type", "float", "$.nodes[0].label: expected a finite number, but got 'yes'"),
    ("schema", 1, "$.schema: expected an object, but got 1"),
    ("schema.label", 1, "$.schema.label: expected a string, but got 1"),
    ("schema.features.1.kind", "date", "$.schema.features[1].kind: expected one of ['categorical', 'numeric', 'ignore'], but got 'date'"),
    ("nodes", {}, "$.nodes: expected an array, but got an object"),
    ("nodes", [], "$.nodes: a tree needs at least one node"),
    ("nodes.3", None, "$.nodes[3]: expected an object, but got null"),
    ("nodes.3.children", [0], "$.nodes[3]: the key 'children' does not belong here"),
    ("nodes.3.label", 1, "$.nodes[3].label: expected a string, but got 1"),
    ("nodes.3.counts", {}, "$.nodes[3].counts: expected an array, but got an object"),
    ("nodes.3.counts.0", ["yes"], "$.nodes[3].counts[0]: expected a pair, [label, weight], but got an array"),
    ("nodes.3.counts.0.1", 0, "$.nodes[3].counts[0]: expected a weight above 0, but got 0"),
    ("nodes.3.counts.0.1", "3", "$.nodes[3].counts[0]: expected a finite number, but got '3'"),
    ("nodes.3.counts.0.1", 2**53, '$.nodes[3].counts[0]: 9007199254740992 may have been rounded; write a number this large as {"number": "DIGITS"}'),
    ("nodes.3.counts.0.1", {"number": "1_0"}, "$.nodes[3].counts[0].number: expected the digits of an integer, \"Infinity\" or \"-Infinity\", but got '1_0'"),
    ("nodes.3.counts.0.1", {"number": "Infinity"}, "$.nodes[3].counts: the count of 'yes' must be a finite number, 0 or more, but is inf"),
    ("nodes.2.test", ABSENT, "$.nodes[2]: the key 'test' is absent"),
    ("nodes.2.feature", ABSENT, "$.nodes[2]: the key 'feature' is absent"),
    ("nodes.2.test.kind", "near", "$.nodes[2].test.kind: expected categories, threshold or is_missing, but got 'near'"),
    ("nodes.2.test.kind", "is_missing", "$.nodes[2].test: the key 'groups' does not belong here"),
    ("nodes.2.test.groups.1.0", [], "$.nodes[2].test.groups[1][0]: expected a string, a number, true, false or null, but got an array"),
    ("nodes.2.test.otherwise", 0.5, "$.nodes[2].test.otherwise: expected a whole number, but got 0.5"),
]  # fmt: skip

OF_MEANING = [
    ("schema.label", "windy", "$.schema: 2 columns are named 'windy'; rename all but one"),
    ("nodes.7", ABSENT, "$.nodes: node 5 needs 2 children, but has only 1"),
    ("nodes.2", ABSENT, "$.nodes: the tree ends at node 3, so node 4 has no parent"),
    ("nodes", [{"label": "no", "counts": []}] * 2, "$.nodes: the tree ends at node 0, so node 1 has no parent"),
    ("nodes.2.feature", "wind", "$.nodes[2].feature: a split tests 'wind', which the schema lacks"),
    ("nodes.2.counts.1.0", "no", "$.nodes[2].counts[1]: the label 'no' is counted twice"),
    ("nodes.2.test.groups.1.0", "FALSE", "$.nodes[2].test: 'FALSE' is in two groups; keep it in one"),
    ("nodes.2.test.groups.1.0", math.nan, "$.nodes[2].test.groups[1][0]: expected a finite number, but got nan"),
    ("nodes.2.test.otherwise", 2, "$.nodes[2].test: `otherwise` must be None or a child's index, 0 to 1, but is 2"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "new", "message"), OF_FORM + OF_MEANING)
def test_a_fault_is_named_with_its_path(path, new, message):
    text = edited(path, new)
    assert refusal(text) == message
    assert VALIDATOR.is_valid(json.loads(text)) == ((path, new, message) in OF_MEANING)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "this is not JSON, or is cut short: Expecting value at line 1, column 1"),
        (id3.to_json(WEATHER_TREE)[:30], "cut short: Unterminated string starting at line 3"),
        ("[" * 100_000, "it nests too deeply"),
        ("1" * 100_000, "has a number that is too long"),
        ("[]", "$: expected an object, but got an array"),
        ('{"a": 1, "b": 1, "b": 1}', "$: the key 'b' is given twice"),
        (b"\x80\x04", "a stored tree is JSON in UTF-8, but byte 0 is not UTF-8"),
        ({}, "but got a dict; id3.load reads a file, and id3.from_dict a nested dict"),
        (id3.to_json(chain(1)).replace("0.5", "1e999"), "test.value: expected a finite number"),
        (edited("nodes.0.label", 1.5, Leaf(1)), "label: expected a whole number, but got 1.5"),
        (edited("nodes.0.label", {"number": "1"}, Leaf(1.5)), "a bare number or an infinity"),
        (edited("nodes.2.label", True, fan("ab", [1, 1])), "[2].label: expected a finite number"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_other_text_is_refused(text, message):
    assert message in refusal(text)


def test_a_newer_version_is_named_before_anything_else():
    assert refusal('{"format": "typed-id3", "version": 3, "forest": []}') == (
        "$.version: this tree was stored by a newer release, in version 3 of the format, "
        "and this release reads up to version 2; upgrade typed-id3"
    )
