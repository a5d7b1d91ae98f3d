"""The real programs that pictures are read back from. npm packages are found through NODE_PATH."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest


class Browser:
    """One Chromium tab; see browser.js."""

    def __init__(self, process, folder):
        self.process, self.folder = process, folder

    def do(self, command, argument=None):
        print(json.dumps([command, argument]), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def open(self, page, **options):
        path = self.folder / "page.html"
        path.write_text(page, encoding="utf-8")
        self.do("open", {"path": str(path), **options})

    def evaluate(self, expression, frame=0):
        return self.do("evaluate", [frame, expression])

    def texts(self, selector, frame=0):
        """The text of each matching element that is not folded away."""
        return self.evaluate(
            f"""[...document.querySelectorAll({json.dumps(selector)})]
                .filter((each) => !each.closest("[hidden]")).map((each) => each.textContent)""",
            frame,
        )


def has_npm_package(name):
    check = ["node", "-e", f"require.resolve('{name}/package.json')"]
    return subprocess.run(check, capture_output=True).returncode == 0


@pytest.fixture(scope="session")
def graphviz(absent):
    if not shutil.which("dot"):
        absent("needs Graphviz's dot")


@pytest.fixture(scope="package")
def browser(absent, tmp_path_factory):
    chromium = shutil.which("chromium")
    if not (chromium and shutil.which("node") and has_npm_package("playwright-core")):
        absent("needs chromium, node, and npm's playwright-core on NODE_PATH")
    command = ["node", Path(__file__).with_name("browser.js"), chromium]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        yield Browser(process, tmp_path_factory.mktemp("pages"))


@pytest.fixture(scope="module")
def mermaid(browser, absent):
    """Draws a chart with Mermaid's default settings, and gives the text of its nodes and edges."""
    if not has_npm_package("mermaid"):
        absent("needs npm's mermaid on NODE_PATH")
    browser.open("<!DOCTYPE html><meta charset=utf-8><body>")
    browser.do("loadMermaid")
    return lambda chart: browser.evaluate(
        f"""mermaid.render("chart", {json.dumps(chart)}).then(({{ svg }}) => {{
          document.body.innerHTML = svg;
          const all = (selector) => [...document.querySelectorAll(selector)];
          return {{
            nodes: all("g.node").map((each) => each.textContent),
            edges: all("g.edgeLabel").map((each) => each.textContent),
            markup: all("svg :is(a, img, image, script, i:not(:empty), em, code, li, h1, math)")
              .length,
          }};
        }})"""
    )
