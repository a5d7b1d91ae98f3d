import re
import struct
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings, strategies as st

import id3
from id3 import Categories, Leaf, Split
from id3.render.drawing import wrapped
from id3.strategies import features, trees
from id3.wording import format_value
from tests.render.samples import AWKWARD, fan, listing, naming, squeezed
from tests.samples import ROOT, WEATHER_TREE, chain

few = settings(max_examples=settings().max_examples // 5)


def groups(svg, kind):
    return ElementTree.fromstring(svg).findall(f".//{{*}}g[@class='{kind}']")


def node_texts(svg):
    """The lines of text in each node, in the order of `walk`."""
    nodes = sorted(groups(svg, "node"), key=lambda node: int(node.find("{*}title").text[1:]))
    return [[text.text for text in node.findall(".//{*}text")] for node in nodes]


def edges(svg):
    return sorted(edge.find("{*}title").text for edge in groups(svg, "edge"))


def test_the_weather_tree(graphviz):
    assert node_texts(id3.to_svg(WEATHER_TREE, max_depth=1)) == [
        ["outlook", "yes: 9 of 14", "#0"],
        ["overcast", "yes", "4 of 4", "#1"],
        ["rainy", "windy", "yes: 3 of 5", "+2 nodes", "#2"],
        ["sunny", "humidity", "no: 3 of 5", "+2 nodes", "#5"],
    ]


def test_the_picture_in_the_manual_is_up_to_date(graphviz):
    """Places and sizes differ with Graphviz's version and the fonts; words and colours do not.

    To renew it, save `id3.to_svg(WEATHER_TREE)` there.
    """
    kept = (ROOT / "docs" / "images" / "weather.svg").read_text("utf-8")
    fresh = id3.to_svg(WEATHER_TREE)
    assert node_texts(kept) == node_texts(fresh)
    assert set(re.findall("#[0-9a-f]{6}", kept)) == set(re.findall("#[0-9a-f]{6}", fresh))


@few
@given(trees(features=features(text=st.text(max_size=40))))
def test_graphviz_draws_each_node_and_edge(graphviz, tree):
    svg = id3.to_svg(tree)
    assert len(edges(svg)) == id3.size(tree).nodes - 1
    for lines, node in zip(node_texts(svg), id3.walk(tree), strict=True):
        heading = format_value(node.label if isinstance(node, Leaf) else node.feature)
        assert squeezed("".join(wrapped(heading))) in squeezed("".join(lines))


def test_awkward_text_stays_text(graphviz):
    drawn = [squeezed("".join(lines)) for lines in node_texts(id3.to_svg(listing(AWKWARD)))]
    expected = []
    for at, word in enumerate(squeezed(format_value(text)) for text in AWKWARD):
        expected += [f"which={at}{word}{word}:2of2#{2 * at + 1}"]
        expected += [f"{word}={word}{word}2of2#{2 * at + 2}"]
    assert drawn[1:] == expected


@pytest.mark.parametrize("text", ["<&>", "\\N", "\\G", "天气"])
def test_the_legend_stays_text(graphviz, text):
    graph = groups(id3.to_svg(naming(text)), "graph")[0]
    assert [each.text.strip() for each in graph.findall("{*}text")] == [text * 2, text]


@pytest.mark.parametrize("text", ["x" * 40_000, "&" * 20_000, "晴" * 20_000], ids=["x", "&", "晴"])
def test_text_past_the_string_limit_of_graphviz_is_shortened(graphviz, text):
    assert "".join(node_texts(id3.to_svg(naming(text)))[0]).startswith(text[:160])


def test_a_group_of_thousands_of_categories(graphviz):
    tree = Split("x", Categories([range(5000), []], otherwise=1), [Leaf("a"), Leaf("b")])
    assert " ".join(node_texts(id3.to_svg(tree))[2]).endswith("4998, 4999}, or missing b #2")


def test_svg_is_right_in_whatever_encoding_it_is_saved(graphviz):
    assert id3.to_svg(naming("天气")).isascii()


@pytest.mark.parametrize("count", [3, 12], ids=["downwards", "sideways"])
def test_children_stand_in_their_order(graphviz, count):
    nodes = groups(id3.to_svg(fan(count, 2)), "node")
    places = {n.find("{*}title").text: n.find(".//{*}text") for n in nodes}
    along = [float(places[f"n{at + 1}"].get("x" if count == 3 else "y")) for at in range(count)]
    assert along == sorted(along)


def test_dot_at_depth_10_000():
    assert id3.to_dot(chain(10_000)).count(" -> ") == 20_000


def png_size(png):
    assert png.startswith(b"\x89PNG\r\n\x1a\n")
    return struct.unpack(">II", png[16:24])


def test_png_has_two_pixels_a_point(graphviz):
    points = float(ElementTree.fromstring(id3.to_svg(WEATHER_TREE)).get("width")[:-2])
    assert png_size(id3.to_png(WEATHER_TREE))[0] == pytest.approx(2 * points, abs=3)


def test_a_png_that_would_be_illegible_is_refused(graphviz):
    with pytest.raises(id3.ExportError, match=r"by [\d,]+ pixels.*--max-depth.*lower max_depth"):
        id3.to_png(fan(600, 2))
    assert max(png_size(id3.to_png(fan(600, 2), max_depth=0))) < 1000


@pytest.mark.parametrize("render", [id3.to_svg, id3.to_png])
def test_without_graphviz_the_error_says_how_to_get_it(render, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(id3.MissingDependencyError, match="apt install graphviz"):
        render(WEATHER_TREE)


def test_a_failure_of_graphviz_is_reported(graphviz, monkeypatch, tmp_path):
    monkeypatch.setenv("GVBINDIR", str(tmp_path))  # where Graphviz looks for its plug-ins
    with pytest.raises(id3.ExportError, match=r"(?s)Graphviz could not draw this tree \(.*svg"):
        id3.to_svg(WEATHER_TREE)
