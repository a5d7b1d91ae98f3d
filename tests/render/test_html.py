import html
import re

import pytest

import id3
from id3 import Leaf
from id3.wording import format_counts, format_value
from tests.render.samples import AWKWARD, balanced, fan, listing, naming
from tests.samples import WEATHER_TREE, chain

SUNNY = {"outlook": "sunny", "humidity": "high"}
ALL = [
    "all rows",
    "outlook = overcast → yes",
    "outlook = rainy",
    "windy = FALSE → yes",
    "windy = TRUE → no",
    "outlook = sunny",
    "humidity = high → no",
    "humidity = normal → yes",
]


def written(page, marker):
    """The text of the page's lines that hold `marker`, read without a browser."""
    body = page[page.index("<body>") : page.index("<script>")].replace("<br>", " / ")
    lines = (
        re.split('<small class="(?:weight|id)">', line)[0]
        for line in body.split("\n")
        if marker in line
    )
    return [html.unescape(re.sub("<[^>]*>", "", line)) for line in lines]


def focused(browser, frame=0):
    return browser.evaluate("document.activeElement.querySelector('.words').textContent", frame)


def test_the_rows():
    assert written(id3.to_html(WEATHER_TREE), "treeitem") == ALL
    assert written(id3.to_html(Leaf(True)), "treeitem") == ["all rows → True"]


@pytest.mark.parametrize("row", [SUNNY, ("sunny", "hot", "high", "TRUE")])
def test_a_row_is_highlighted(row):
    page = id3.to_html(WEATHER_TREE, row=row)
    assert written(page, "aria-current") == [ALL[0], ALL[5], ALL[6]]
    assert written(page, '"answer"') == ["The row gets no Go to its node"]


def test_the_value_of_the_row_stands_beside_a_condition_that_does_not_give_it():
    path = written(id3.to_html(chain(2), row={"x": 0.25}), "aria-current")
    assert path == ["all rows", "x <= 0.5 (the row has 0.25) → even"]


def test_a_row_that_a_split_does_not_know_stops_there():
    page = id3.to_html(WEATHER_TREE, row={"outlook": "sunny", "humidity": "damp"})
    assert written(page, "aria-current") == [ALL[0], ALL[5]]
    assert "humidity is damp, which this split does not know" in written(page, '"answer"')[0]


def test_a_row_that_passes_the_cut_off_still_gets_its_answer():
    page = id3.to_html(WEATHER_TREE, max_depth=1, row={"outlook": "sunny", "humidity": "normal"})
    assert written(page, "aria-current")[-1] == "outlook = sunny splits on humidity: +2 nodes"
    assert written(page, '"answer"') == [
        "The row gets yes Go to its node / its path goes on below the cut-off"
    ]


def test_a_bad_row_is_refused_as_by_predict():
    with pytest.raises(id3.ColumnError, match="humidity"):
        id3.to_html(WEATHER_TREE, row={"outlook": "sunny"})


def test_a_large_tree_starts_with_about_one_screen_unfolded():
    page = id3.to_html(balanced(8))
    assert len(written(page, "treeitem")) - len(written(page, " hidden>")) == 39


def test_the_page_is_right_in_whatever_encoding_it_is_saved():
    assert id3.to_html(naming("天气")).isascii()


def test_folding_by_mouse(browser):
    browser.open(id3.to_html(WEATHER_TREE))
    assert browser.texts(".words") == ALL
    browser.do("click", "text=rainy")
    assert browser.texts(".words") == ALL[:3] + ALL[5:]
    browser.do("click", "text=all rows")
    assert browser.texts(".words") == ALL[:1]
    browser.do("click", "text=all rows")
    assert browser.texts(".words") == ALL[:3] + ALL[5:]
    browser.do("click", "#unfold")
    assert browser.texts(".words") == ALL
    browser.do("click", "#fold")
    assert browser.texts(".words") == [*ALL[:3], ALL[5]]
    assert browser.do("mishaps") == []


def test_folding_by_keyboard(browser):
    browser.open(id3.to_html(WEATHER_TREE))
    for _ in ("Unfold all", "Fold all"):
        browser.do("press", "Tab")
    for key, at, showing in [
        *[("Tab", 0, 8), ("ArrowUp", 0, 8), ("ArrowDown", 1, 8), ("ArrowRight", 1, 8)],
        *[("ArrowDown", 2, 8), ("ArrowLeft", 2, 6), ("ArrowDown", 5, 6), ("ArrowUp", 2, 6)],
        *[("ArrowRight", 2, 8), ("ArrowRight", 3, 8), ("End", 7, 8), ("ArrowLeft", 5, 8)],
        *[("Enter", 5, 6), ("Home", 0, 6), ("Space", 0, 1), ("*", 0, 8)],
    ]:
        browser.do("press", key)
        assert (focused(browser), len(browser.texts(".words"))) == (ALL[at], showing), key


def test_bars_are_as_wide_as_the_shares_in_the_colours_of_the_legend(browser):
    browser.open(id3.to_html(WEATHER_TREE))
    (no, no_colour), (yes, yes_colour) = browser.evaluate(
        """[...document.querySelector(".bar").children]
           .map((part) => [part.offsetWidth, getComputedStyle(part).backgroundColor])"""
    )
    assert yes / (no + yes) == pytest.approx(9 / 14, abs=0.01)
    assert browser.evaluate(
        """[...document.querySelectorAll(".legend .label")]
           .map((key) => [key.textContent, getComputedStyle(key, "::before").backgroundColor])"""
    ) == [["no", no_colour], ["yes", yes_colour]]


@pytest.mark.parametrize(("scheme", "paper"), [("light", "255, 255, 255"), ("dark", "20, 24, 29")])
def test_light_and_dark(browser, scheme, paper):
    browser.open(id3.to_html(WEATHER_TREE), colorScheme=scheme)
    assert browser.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb({paper})"


def test_without_scripts_every_row_shows(browser):
    browser.open(id3.to_html(balanced(6)), javaScriptEnabled=False)
    heights = "[...document.querySelectorAll('[role=treeitem]')].map((row) => row.offsetHeight)"
    assert list(map(bool, browser.evaluate(heights))) == [True] * 127


def test_awkward_text_stays_text(browser):
    texts = (*AWKWARD, "x" * 100_000)
    browser.open(id3.to_html(listing(texts)))
    browser.do("click", "#unfold")
    words = list(map(format_value, texts))
    assert browser.texts(".words")[2::2] == [f"{word} = {word} → {word}" for word in words]
    assert browser.texts(".counts")[2::2] == [format_counts({text: 2}) for text in texts]
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert browser.do("mishaps") == []


def test_the_title_legend_and_answer_stay_text(browser):
    text = "</title></script><img src=x>&amp;"
    browser.open(id3.to_html(naming(text), row={text: f"{text}?"}))
    assert browser.evaluate("document.title") == f"{text * 2}: decision tree"
    assert browser.texts("h1, .legend li, .answer b") == [text * 2, text, text]
    assert browser.texts(".answer small")[0].startswith(f"{text} is {text}?, which")
    assert browser.do("mishaps") == []


def test_depth_10_000(browser):
    browser.open(id3.to_html(chain(10_000)))
    assert len(browser.texts(".words")) == 39
    browser.do("click", "#unfold")
    for key in ("Tab", "Tab", "End"):
        browser.do("press", key)
    assert focused(browser) == "depth 10,000 x > 9999.5 → even"
    for key in ("ArrowLeft", "ArrowLeft"):
        browser.do("press", key)
    assert focused(browser) == "depth 9,999 x > 9998.5"
    assert len(browser.texts(".words")) == 19_999


def test_a_row_among_thousands_of_categories_and_1000_classes_is_a_click_away(browser):
    browser.open(id3.to_html(fan(3000, 1000), row={"code": "v2500"}))
    assert browser.texts(".legend li")[-2:] == ["k0999", "980 others"]
    browser.do("click", "#path")
    assert focused(browser) == "code = v2500 → k0500"
    top = browser.evaluate("document.activeElement.getBoundingClientRect().top / innerHeight")
    assert 0 <= top < 1


def test_show_is_text_outside_a_notebook():
    assert repr(id3.show(chain(100))) == str(chain(100))
    assert repr(id3.show(WEATHER_TREE, max_depth=1)) == id3.to_text(WEATHER_TREE, max_depth=1)


def test_shown_trees_leave_the_notebook_and_each_other_alone(browser, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no Graphviz
    first, second = id3.show(WEATHER_TREE), id3.show(naming('"></iframe>&lt;'))
    browser.open(f"<!DOCTYPE html><h1>Notes</h1>{first._repr_html_()}{second._repr_html_()}<p>end")
    browser.evaluate("document.getElementById('fold').click()", frame=1)
    assert browser.texts(".words", frame=1) == [*ALL[:3], ALL[5]]
    assert browser.texts(".legend li", frame=2) == ['"></iframe>&lt;']
    assert browser.evaluate("document.documentElement.scrollHeight <= innerHeight", frame=1)
    assert browser.texts("body > *") == ["Notes", "", "", "end"]
    assert browser.evaluate("[document.styleSheets.length, document.scripts.length]") == [0, 0]
    assert browser.do("mishaps") == []
