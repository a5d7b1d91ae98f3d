import re

import pytest
from hypothesis import given, settings, strategies as st

import id3
from id3 import Categories, Leaf, Split
from id3.wording import format_value
from tests.render.samples import AWKWARD, balanced, fan, listing, squeezed
from tests.samples import WEATHER_TREE, chain


def test_mermaid_draws_the_weather_tree(mermaid):
    drawn = mermaid(id3.to_mermaid(WEATHER_TREE, max_depth=1))
    assert sorted(drawn["edges"]) == ["overcast", "rainy", "sunny"]
    assert sorted(map(squeezed, drawn["nodes"])) == [
        "humidity#5no:3of5+2nodes",
        "outlook#0yes:9of14",
        "windy#2yes:3of5+2nodes",
        "yes#14of4",
    ]


def assert_stays_text(mermaid, texts):
    drawn = mermaid(id3.to_mermaid(listing(texts)))
    words = [squeezed(format_value(text)) for text in texts]
    nodes = [node for node in map(squeezed, drawn["nodes"]) if not node.startswith("which")]
    splits = [f"{word}#{2 * at + 1}{word}:2of2" for at, word in enumerate(words)]
    leaves = [f"{word}#{2 * at + 2}2of2" for at, word in enumerate(words)]
    assert sorted(nodes) == sorted(splits + leaves)
    assert sorted(map(squeezed, drawn["edges"])) == sorted([*words, *map(str, range(len(texts)))])
    assert drawn["markup"] == 0


def test_awkward_text_stays_text(mermaid):
    assert_stays_text(mermaid, AWKWARD)


@settings(max_examples=settings().max_examples // 10)
@given(st.lists(st.text(st.characters(max_codepoint=126), max_size=8), min_size=5, max_size=10))
def test_any_ascii_stays_text(mermaid, texts):
    assert_stays_text(mermaid, texts)


@pytest.mark.parametrize("tree", [fan(500, 30), chain(250)], ids=["wide", "deep"])
def test_the_largest_charts_are_drawn(mermaid, tree):
    assert len(mermaid(id3.to_mermaid(tree))["edges"]) == 500


@pytest.mark.parametrize(
    ("tree", "fits"),
    [
        (fan(501, 2), 0),
        (balanced(10), 7),
        (chain(10_000), 250),
        (Split("x", Categories([[f"{n}{'&' * 200}"] for n in range(90)]), [Leaf("a")] * 90), 0),
    ],
    ids=["wide", "large", "deep", "wordy"],
)
def test_too_large_a_chart_is_refused_with_the_depth_that_fits(tree, fits):
    advice = (
        f"use --max-depth {fits} or less, or --as html (in Python, max_depth={fits} or to_html)"
    )
    with pytest.raises(id3.ExportError, match=re.escape(advice)):
        id3.to_mermaid(tree)
    with pytest.raises(id3.ExportError):
        id3.to_mermaid(tree, max_depth=fits + 1)
    chart = id3.to_mermaid(tree, max_depth=fits)
    assert len(re.findall("-->", chart)) <= 500
    assert len(chart) < 50_000
