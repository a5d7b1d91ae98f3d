"""Trees that are hard to draw."""

import string

from id3 import Categories, Leaf, Schema, Split, Threshold

AWKWARD = (
    *string.punctuation,
    *('say "hi"', "it's", "<b>x</b>", "a<br>b", "<img src=x onerror=f()>", "</script>", "<!--"),
    *("]]>", "]]", "a & b", "&amp;", "&#65;", "#65;", "#quot;", "a\\", "\\N", "\\G\\l\\n", "\\\\N"),
    *("two\nlines", "\x00\x1b[31m\x7f", "\u202eabc", "\ud800", "", " x ", "a  b", "missing"),
    *("`code`", "# one", "%% note", "%%{init: {}}%%", "**bold**", "_a_", "~~a~~", "[a](b)"),
    *("1. one", "- one", "+ one", "---", "===", "> a", "a|b", "a;b", "a: b", "end", "a --> b"),
    *("$$x^2$$", "fa:fa-car", "fab:fa-x", "wind direction LR", "style a:#f;", "accTitle: x"),
    *("www.example.com", "a@example.com", "https://example.com", "\ufb02°°65¶ß", "{title}"),
    *("天气：晴朗", "שלום", "🌧", "é"),
)


def naming(text):
    """A tree with this text as the label's name, a feature, a value and a label."""
    schema = Schema([text], ["categorical"], label=text * 2)
    return Split(text, Categories([[text]]), [Leaf(text, counts={text: 2})], schema=schema)


def listing(texts):
    """A tree in which each text is a feature, a value and a label."""
    children = [Split(t, Categories([[t]]), [Leaf(t, counts={t: 2})]) for t in texts]
    return Split("which", Categories([[at] for at in range(len(texts))]), children)


def fan(categories, classes):
    """One split with a leaf for each category. Later classes are heavier."""
    labels = [f"k{at % classes:04}" for at in range(categories)]
    leaves = [Leaf(label, counts={label: 1 + int(label[1:])}) for label in labels]
    return Split("code", Categories([[f"v{at}"] for at in range(categories)]), leaves)


def balanced(depth):
    """A full binary tree, whose nodes at each depth are one shared object."""
    pair = [Leaf("a", counts={"a": 3}), Leaf("b", counts={"b": 1})]
    for at in range(depth):
        pair = [Split(f"x{at}", Threshold(0.5), pair)] * 2
    return pair[0]


def squeezed(text):
    """Text without white space, which wrapping moves."""
    return "".join(text.split())
