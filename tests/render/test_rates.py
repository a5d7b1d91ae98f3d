"""Node ids, and one label's rate, in text and pictures."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Categories, Leaf, Split
from id3.render.drawing import draw
from id3.strategies import trees
from id3.tree.traverse import labels_of
from tests.render.test_drawing import RENDERERS, SIGHTS, cielab, depths
from tests.render.test_graphviz import node_texts
from tests.samples import WEATHER_TREE

LEAVES = [Leaf(0, counts={0: 100 - bad, 1: bad}) for bad in (0, 17, 100)]
RISK = Split("grade", Categories([["A"], ["B"], ["C"]]), LEAVES)


def test_text_has_ids_and_rates():
    assert id3.to_text(RISK, rate=1).splitlines() == [
        "#0 label  [0: 183, 1: 117]  1: 39%",
        "|-- #1 grade = A -> 0  [0: 100]  1: 0%",
        "|-- #2 grade = B -> 0  [0: 83, 1: 17]  1: 17%",
        "`-- #3 grade = C -> 0  [1: 100]  1: 100%",
    ]
    assert repr(id3.show(RISK, rate=0, max_depth=0)) == "#0 label  [0: 183, 1: 117]  0: 61% ..."


@given(trees(counts=True), depths, st.data())
def test_each_id_names_the_node_at_that_place_in_walk_and_each_rate_is_its_share(tree, depth, data):
    label = data.draw(st.sampled_from(labels_of(tree)))
    nodes, boxes = list(id3.walk(tree)), draw(tree, depth, label).boxes
    lines = id3.to_text(tree, max_depth=depth, rate=label).splitlines()
    for box, line in zip(boxes, lines, strict=True):
        counts = nodes[box.id].counts
        assert box.counts is counts
        assert line[4 * box.depth :].startswith(f"#{box.id} {box.phrase}")
        assert box.rate in line
        percent = float(box.rate.split(": ")[1][:-1])
        assert percent == pytest.approx(100 * counts.get(label, 0) / box.weight, abs=0.1)


@pytest.mark.parametrize("sight", SIGHTS)
def test_17_percent_looks_unlike_none_even_beside_a_pure_leaf(sight):
    boxes = draw(RISK, None, 1).boxes
    none, some, whole = (cielab(box.colour, np.array(SIGHTS[sight])) for box in boxes[1:])
    assert min(math.dist(none, some), math.dist(some, whole)) > 20


def test_the_legend_ends_at_a_round_rate_that_the_cut_off_does_not_move():
    tree = Split("grade", Categories([["A"], ["B"]]), LEAVES[:2])
    assert list(draw(tree, 0, 1).legend.values()) == ["0%", "2%", "8%", "20%"]


@pytest.mark.parametrize("render", [id3.to_text, *RENDERERS])
@pytest.mark.parametrize("tree", [WEATHER_TREE, Leaf("yes")])
def test_an_unknown_label_is_an_error(render, tree):
    with pytest.raises(id3.OptionError, match=r"'maybe'.*use one of"):
        render(tree, rate="maybe")
    with pytest.raises(id3.DataTypeError, match="not of the type of the tree's labels"):
        render(tree, rate=1)


def test_graphviz_draws_rates(graphviz):
    svg = id3.to_svg(RISK, rate=1)
    assert node_texts(svg)[2] == ["B", "0", "1: 17%", "17 of 100", "#2"]
    assert {box.colour for box in draw(RISK, None, 1).boxes} <= set(re.findall("#[0-9a-f]{6}", svg))


def test_mermaid_draws_rates(mermaid):
    nodes = mermaid(id3.to_mermaid(WEATHER_TREE, max_depth=1, rate="no"))["nodes"]
    assert {"humidity #5no: 60%3 of 5+2 nodes", "0%", "100%"} <= set(nodes)


def test_the_page_shows_ids_and_rates(browser):
    browser.open(id3.to_html(WEATHER_TREE, max_depth=1, rate="no"))
    assert browser.texts(".id") == ["#0", "#1", "#2", "#5"]
    assert browser.texts(".rate") == ["no: 35.7%", "no: 0%", "no: 40%", "no: 60%"]
    shades = "[...document.querySelectorAll('.rate')].map((x) => getComputedStyle(x).background)"
    assert len(set(browser.evaluate(shades))) == 4
