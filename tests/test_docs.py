"""The manual's examples run, its links lead somewhere, and its reference is complete.

Each page runs from top to bottom, in one namespace and in a scratch folder. `pycon` blocks are
doctests, `python` blocks are executed, and each `$` line of a `console` block must print what
follows it.
"""

import doctest
import importlib
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

import pytest

import id3
from tests.samples import ROOT, WEATHER_TREE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MODULES = [m.name for m in pkgutil.walk_packages(id3.__path__, "id3.") if "__main__" not in m.name]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def run_doctest(test):
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)


def run_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "PATH": path},
        )
        matches = doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS)
        assert matches, f"$ {command}\n{done.stdout}"


@each_page
def test_examples(page, tmp_path, monkeypatch, absent):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    text, names = page.read_text(encoding="utf-8"), vars(module)
    for program in re.findall(r"<!-- needs: (\w+) -->", text):
        if not shutil.which(program):
            absent(f"{program} is not installed")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            test.globs = names  # not a copy
            run_doctest(test)
        elif language == "python":
            exec(block, names)
        elif language == "console":
            run_console(block)


def test_examples_that_are_wrong_fail():
    with pytest.raises(AssertionError):
        run_console("$ echo a\nb\n")
    with pytest.raises(AssertionError):
        run_doctest(doctest.DocTestParser().get_doctest(">>> 1\n2\n", {}, "", None, 0))


def test_docstrings(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    given = {"id3": id3, "weather": WEATHER_TREE}
    for module in [id3, *map(importlib.import_module, MODULES)]:
        for test in doctest.DocTestFinder().find(module, extraglobs=given):
            run_doctest(test)


@each_page
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_reference_names_everything_public():
    reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in id3.__all__ if not re.search(rf"`{name}\b", reference)] == []
