import itertools
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Categories, Leaf, Split, Threshold
from id3.render.drawing import GREY, PALETTE, draw, wrapped
from id3.render.html import trace
from id3.strategies import rows, trees
from id3.wording import format_value
from tests.render.samples import balanced, fan
from tests.samples import WEATHER_TREE, chain

RENDERERS = [id3.to_dot, id3.to_svg, id3.to_png, id3.to_mermaid, id3.to_html, id3.show]
depths = st.none() | st.integers(0, 4)


@given(trees(), depths)
def test_a_drawing_has_the_lines_of_the_text(tree, max_depth):
    boxes = draw(tree, max_depth).boxes
    lines = id3.to_text(tree, max_depth=max_depth).splitlines()
    for box, line in list(zip(boxes, lines, strict=True))[1:]:
        assert line[4 * box.depth :].startswith(box.phrase)
        assert (f" -> {box.heading}" in line) == (box.kind == "leaf")
        assert line.endswith("...") == (box.kind == "cut")
        assert boxes[box.parent].heading in box.phrase
        assert box.phrase.endswith(box.edge)
        assert boxes[box.parent].depth == box.depth - 1


@given(trees(), depths)
def test_every_node_is_drawn_or_counted_in_a_mark(tree, max_depth):
    boxes = draw(tree, max_depth).boxes
    marked = sum(int(box.cut_mark.split()[0]) for box in boxes if box.cut_mark)
    assert len(boxes) + marked == id3.size(tree).nodes


@given(trees(counts=True))
def test_a_bar_gives_each_class_its_share_in_its_colour(tree):
    drawing = draw(tree, None)
    for box, node in zip(drawing.boxes, id3.walk(tree), strict=True):
        total = sum(node.counts.values())
        assert drawing.legend[box.colour] == format_value(node.label)
        assert {drawing.legend[colour]: share for colour, share in box.bar.items()} == (
            pytest.approx({format_value(label): n / total for label, n in node.counts.items()})
        )


@given(st.data(), trees(), depths)
def test_a_trail_ends_at_the_node_that_answers_or_at_the_cut(data, tree, max_depth):
    row = data.draw(rows(tree))
    drawing = draw(tree, max_depth)
    trail = trace(tree, row, drawing)
    steps = [step for step in id3.explain(tree, row).steps if not step.fallback][:max_depth]
    passed = [drawing.boxes[at] for at in trail.values]
    assert trail.label == format_value(id3.predict(tree, row))
    assert [box.parent for box in passed] == [None, *trail.values][:-1]
    assert [box.counts for box in passed[1:]] == [step.counts for step in steps]
    assert passed[-1].kind != "leaf" or passed[-1].heading == trail.label


def test_a_trail_tells_apart_two_places_of_one_shared_node():
    tree = balanced(2)
    assert list(trace(tree, {"x1": 1, "x0": 1}, draw(tree, None)).values) == [0, 4, 6]


def test_the_heaviest_of_many_classes_have_colours_and_the_rest_share_grey():
    drawing = draw(fan(1000, 1000), None)
    assert list(drawing.legend.values()) == [*(f"k{n:04}" for n in range(980, 1000)), "980 others"]
    assert list(drawing.boxes[0].bar) == [*PALETTE, GREY]
    assert sum(drawing.boxes[0].bar.values()) == pytest.approx(1)


def test_a_note_counts_the_label_that_the_node_gives_even_if_it_is_not_the_heaviest():
    leaves = [Leaf("a", counts={"a": 0.5, "b": 2}), Leaf("c", counts={"b": 1})]
    notes = [box.note for box in draw(Split("x", Threshold(1), leaves), None).boxes]
    assert notes == ["b: 3 of 3.5", "0.5 of 2.5", "0 of 1"]


def test_long_text_keeps_both_ends():
    lines = wrapped(f"start{'x' * 50_000}end")
    assert lines[0].startswith("start")
    assert lines[-1].endswith("end")
    assert "..." in "".join(lines)
    assert len(lines) <= 9
    assert max(map(len, lines)) <= 30


def test_a_picture_lies_sideways_for_many_ends_or_long_captions():
    assert not draw(fan(8, 2), None).sideways
    assert draw(fan(9, 2), None).sideways
    assert draw(Split("x", Categories([range(20)]), [Leaf("a")]), None).sideways


# Machado, Oliveira and Fernandes (2009): linear RGB as it is seen without one kind of cone.
SIGHTS = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def cielab(colour, sight):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    x, y, z = np.cbrt(to_xyz @ np.clip(sight @ linear, 0, 1))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("sight", SIGHTS)
def test_colour_blind_readers_can_tell_the_colours_apart(sight):
    seen = [cielab(colour, np.array(SIGHTS[sight])) for colour in (*PALETTE, GREY)]
    assert min(itertools.starmap(math.dist, itertools.combinations(seen, 2))) > 12


@pytest.mark.parametrize("render", RENDERERS)
def test_bad_arguments_are_named(render):
    with pytest.raises(id3.OptionError, match="max_depth"):
        render(WEATHER_TREE, max_depth=-1)
    with pytest.raises(id3.TreeError, match="expected a tree"):
        render({"outlook": {"sunny": "no"}})


@pytest.mark.parametrize("render", [id3.to_dot, id3.to_html])
@pytest.mark.parametrize("grow", [chain, lambda n: fan(n, n)], ids=["deep", "wide"])
def test_output_grows_in_step_with_the_tree(render, grow):
    assert len(render(grow(3000))) < 11 * len(render(grow(300)))
