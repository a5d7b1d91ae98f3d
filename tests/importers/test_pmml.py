"""What `to_pmml` writes comes back, and other PMML is read as JPMML reads it, or refused."""

import random
from contextlib import suppress
from datetime import date
from enum import Enum

import pytest
from hypothesis import given, reject

import id3
from id3 import Categories, Leaf, Split, Threshold, strategies
from id3.codecs.limits import LIMITS
from id3.export import pmml
from id3.importers import decisions
from id3.tree.traverse import labels_of
from tests.export import cases
from tests.export.probes import named, probes
from tests.importers import fuzz
from tests.importers.documents import random_document, random_rows
from tests.importers.jpmml import scored
from tests.samples import WEATHER_TREE, chain


def assert_comes_back(tree, rows):
    back = id3.from_pmml(id3.to_pmml(tree))
    if not isinstance(tree.label, Enum):
        assert id3.difference(back, tree) is None
    for row in rows:
        assert id3.predict(back, row) == named(id3.predict(tree, row))
        expected = {named(k): p for k, p in id3.probabilities(tree, row).items() if p}
        assert {k: p for k, p in id3.probabilities(back, row).items() if p} == expected
    return back


@pytest.mark.parametrize("most_depth", [64, 0], ids=["nested", "outline"])
@given(strategies.trees())
def test_our_own_document_gives_a_tree_with_no_difference(most_depth, tree):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pmml, "_MOST_DEPTH", most_depth)
        with suppress(id3.ExportError):
            assert_comes_back(tree, probes(tree))
            return
    reject()


@pytest.mark.parametrize("suite", ["shapes", "texts", "numbers", "ordered", "bundled"])
def test_every_kind_of_tree_comes_back(suite):
    for case in getattr(cases, suite)():
        if "jpmml" not in case.refused_by:
            back = assert_comes_back(case.tree, case.rows[:100])
            assert id3.size(back).nodes <= 2 * id3.size(case.tree).nodes, case.name
            if not isinstance(case.tree.label, Enum):
                assert type(labels_of(back)[0]) is type(labels_of(case.tree)[0])


@pytest.mark.parametrize("depth", [3, 100])
def test_a_plain_tree_keeps_its_splits_and_counts(depth):
    def facts(tree):
        return [(node.label, node.counts, getattr(node, "test", None)) for node in id3.walk(tree)]

    for tree in (WEATHER_TREE, chain(depth)):
        assert facts(id3.from_pmml(id3.to_pmml(tree))) == facts(tree)


def test_a_date_comes_back_as_a_date():
    tree = Split("day", Threshold(date(2024, 2, 29), 1), [Leaf("early"), Leaf("late")])
    text = id3.to_pmml(tree)
    assert id3.from_pmml(text).test == tree.test
    with pytest.raises(id3.FormatError, match=r"derived by <Apply>|three terms"):
        id3.from_pmml(text.replace(">365<", ">366<"))
    with pytest.raises(id3.FormatError, match="which is no time"):
        id3.from_pmml(text.replace("1709251199999999.0", "0.5"))
    with pytest.raises(id3.FormatError, match="both as text and as times"):
        id3.from_pmml(text.replace('"microseconds(day)" operator="isMissing"', '"day"'))


def test_made_up_documents_are_read_as_jpmml_reads_them(absent, tmp_path):
    chance = random.Random(0)
    jobs = [(random_document(chance), random_rows(chance, 60)) for _ in range(200)]
    answered, wrong = 0, []
    for at, results in enumerate(scored(jobs, tmp_path, absent)):
        document, rows = jobs[at]
        pairs = [(row, r) for row, r in zip(rows, results, strict=True) if r and r["y"]]
        tree = id3.from_pmml(document) if pairs else None
        answered += len(pairs)
        for row, result in pairs:
            found = {"y": id3.predict(tree, row), **id3.probabilities(tree, row)}
            if found != pytest.approx(result):
                wrong.append((at, row, result, found))
    assert not wrong
    assert answered > 5000


def document(nodes, *, model="", derived="", names="xz", data_type="double"):
    fields = "".join(
        f'<DataField name="{name}" optype="continuous" dataType="{data_type}"/>' for name in names
    )
    mining = "".join(f'<MiningField name="{name}"/>' for name in names)
    return (
        f'<PMML><DataDictionary>{fields}<DataField name="y" dataType="string"/></DataDictionary>'
        f'<TreeModel functionName="classification" {model}><MiningSchema>{mining}'
        '<MiningField name="y" usageType="predicted"/></MiningSchema>'
        f"<LocalTransformations>{derived}</LocalTransformations>"
        f"<Node><True/>{nodes}</Node></TreeModel></PMML>"
    )


def below(field, bound=1, operator="lessOrEqual"):
    return f'<SimplePredicate field="{field}" operator="{operator}" value="{bound}"/>'


def stump(predicate, **options):
    nodes = f'<Node score="a">{predicate}</Node><Node score="b"><True/></Node>'
    return document(nodes, **options)


def compound(connective, *terms):
    return f'<CompoundPredicate booleanOperator="{connective}">{"".join(terms)}</CompoundPredicate>'


def derived(expression, data_type="double"):
    field = f'<DerivedField name="d" dataType="{data_type}">{expression}</DerivedField>'
    return stump(below("d"), derived=field)


STUMP = stump(below("x"))
NESTED = below("x")
for _ in range(7):
    NESTED = compound("and", NESTED, below("z"))

REFUSED = {
    "does not begin a whole XML document": "model.pmml",
    "no element found": STUMP[:-7],
    "unknown encoding": b'<?xml version="1.0" encoding="x"?><PMML/>',
    "as text or bytes": None,
    "the document is a <html>": "<html/>",
    "has a DOCTYPE": '<!DOCTYPE PMML [<!ENTITY e "a">]>' + STUMP.replace('"a"', '"&e;"'),
    "DOCTYPE, which": '<!DOCTYPE PMML SYSTEM "pmml.dtd">' + STUMP,
    "has 'MiningModel'": STUMP.replace("TreeModel", "MiningModel"),
    "'regression'": STUMP.replace("classification", "regression"),
    "`isScorable`": stump(below("x"), model='isScorable="false"'),
    "'weightedConfidence'": stump(below("x"), model='missingValueStrategy="weightedConfidence"'),
    "<Targets>": STUMP.replace(
        "<Node>", '<Targets><Target><TargetValue priorProbability="1"/></Target></Targets><Node>'
    ),
    "0 targets": STUMP.replace("predicted", "supplementary"),
    "two fields named 'x'": stump(below("x"), names="xx"),
    "takes only some rows": STUMP.replace("<True/>", below("z"), 1),
    "'Regression'": stump(below("x") + "<Regression/>"),
    "no row an answer": document("<Node><True/></Node>"),
    "'w', which is not an input": stump(below("w")),
    "'NaN' where a number": stump(below("x", "NaN")),
    "`dataType` is 'date'": stump(below("x"), data_type="date"),
    "lessOrEqual on the string field": stump(below("x"), data_type="string"),
    "<Apply> of 'ln'": derived('<Apply function="ln"><FieldRef field="x"/></Apply>'),
    "from double to integer": derived('<FieldRef field="x"/>', "integer"),
    "derived from itself": derived('<FieldRef field="d"/>'),
    "`if` of several fields": derived(
        '<Apply function="if"><Apply function="isMissing"><FieldRef field="x"/></Apply>'
        '<FieldRef field="z"/><FieldRef field="x"/></Apply>'
    ),
    "nest 6 deep": stump(NESTED),
    "count of 'a' must be": stump(below("x") + '<ScoreDistribution value="a" recordCount="-1"/>'),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals_give_the_reason(reason):
    with pytest.raises(id3.FormatError, match=reason):
        id3.from_pmml(REFUSED[reason])


@pytest.mark.parametrize("limit", ["bytes", "nodes", "levels of depth", "counts and categories"])
def test_limits(limit, monkeypatch):
    text = id3.to_pmml(Split("b", Categories([[True], [False]]), [chain(3), Leaf("odd")]))
    monkeypatch.setitem(LIMITS, limit, 3)
    with pytest.raises(id3.FormatError, match=f"at most 3 {limit}"):
        id3.from_pmml(text)


def test_copies_are_limited(monkeypatch):
    nodes = ""
    for at in range(40):
        test = compound("surrogate", below(f"x{at}"), below(f"z{at}"))
        nodes = f'<Node score="a">{test}{nodes}</Node><Node score="b"><True/></Node>'
    monkeypatch.setattr(decisions, "MOST_COPIES", 1000)
    with pytest.raises(id3.FormatError, match="over 1,000 copies"):
        id3.from_pmml(document(nodes, names=[f"{c}{at}" for c in "xz" for at in range(40)]))


def test_nodes_nest_to_any_depth():
    opening = (
        f'<Node score="{at % 2}">{below("x", at)}</Node><Node><True/>' for at in range(20_000)
    )
    last = '<Node score="end"><True/></Node>'
    tree = id3.from_pmml(document("".join(opening) + last + "</Node>" * 20_000))
    assert id3.size(tree).depth == 20_000
    assert id3.predict_many(tree, [(19_998, 0), (19_999, 0), (20_000, 0)]) == ("0", "1", "end")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_a_document_names_its_own_encoding(encoding):
    head = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    text = head + STUMP.replace('"a"', '"São"')
    for given_as in (text, text.encode(encoding)):
        assert id3.predict(id3.from_pmml(given_as), (0, 0)) == "São"


def test_stated_probabilities_outrank_counts_and_the_likeliest_label_is_the_default():
    shares = [("a", 3, 0.25), ("b", 1, 0.75)]
    listed = '<ScoreDistribution value="{}" recordCount="{}" probability="{}"/>'
    tree = id3.from_pmml(document("".join(listed.format(*each) for each in shares)))
    assert (tree.label, tree.counts) == ("b", {"a": 1, "b": 3})


def test_a_last_leaf_that_is_written_in_its_parent_keeps_its_own_counts():
    counts = '<ScoreDistribution value="{}" recordCount="{}"/>'.format
    nodes = f"{counts('b', 7)}<Node>{below('x')}{counts('a', 5)}</Node>"
    tree = id3.from_pmml(document(nodes, model='noTrueChildStrategy="returnLastPrediction"'))
    assert [node.counts for node in id3.walk(tree)] == [{"a": 5, "b": 7}, {"a": 5}, {"b": 7}]


def test_any_input_gives_a_valid_tree_or_a_format_error():
    assert {fuzz.check(number) for number in range(500)} == {"read", "refused"}
