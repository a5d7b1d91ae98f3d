"""The package's shape: its floors, its public names, and what it imports when."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import pytest

import id3
from tests.samples import ROOT, WEATHER_TREE

FLOORS = [
    {"errors"},
    {"wording", "arrays", "recursion"},
    {"tree"},
    {"data", "reason", "codecs"},
    {"files", "score", "render", "export"},
    {"prune", "importers"},
    {"learn"},
    {"cli", "sklearn", "strategies"},
    {"__main__"},
]
FLOOR = {part: height for height, parts in enumerate(FLOORS) for part in parts}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in (ROOT / "id3").rglob("*.py")
}


def imports(module):
    """The package's own modules that one imports, inside functions and for type checkers too."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in SOURCES)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names if node.module in SOURCES else ():
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in SOURCES else node.module


def test_imports_point_down():
    for module in SOURCES.keys() - {"id3"}:
        part = module.split(".")[1]
        for name in imports(module):
            if name == "id3":  # the public face, which only the top floors may use
                assert FLOOR[part] >= FLOOR["cli"], f"{module} imports id3"
            else:
                other = name.split(".")[1]
                assert other == part or FLOOR[other] < FLOOR[part], f"{module} imports {name}"


def test_the_only_circle_of_files_is_the_one_that_pickling_needs():
    graph = {module: set(imports(module)) for module in SOURCES}
    with pytest.raises(CycleError):
        TopologicalSorter(graph).prepare()
    graph["id3.tree.nodes"].remove("id3.tree.records")
    TopologicalSorter(graph).prepare()


def test_no_two_classes_share_a_name():
    nodes = (node for source in SOURCES.values() for node in ast.walk(source))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_type_checkers_and_python_see_the_same_names():
    checked = {
        alias.name: node.module
        for node in ast.walk(SOURCES["id3"])
        if isinstance(node, ast.ImportFrom) and node.module.startswith("id3.")
        for alias in node.names
    }
    lazy = {name: f"id3.{home}" for home, names in id3._HOMES.items() for name in names.split()}
    assert checked == lazy
    assert sorted(lazy) == sorted(id3.__all__) == dir(id3)
    assert all(hasattr(id3, name) for name in lazy)
    assert not hasattr(id3, "fitt")


def test_loading_and_predicting_imports_only_attrs(tmp_path):
    id3.save(WEATHER_TREE, tmp_path / "tree.json")
    program = (
        "import sys; before = set(sys.modules); import id3\n"
        "id3.predict(id3.load(sys.argv[1]), {'outlook': 'overcast'})\n"
        "new = {name.split('.')[0] for name in set(sys.modules) - before}\n"
        "print(*new - sys.stdlib_module_names)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, tmp_path / "tree.json"])
    assert sorted(loaded.split()) == [b"attr", b"attrs", b"id3"]


@pytest.mark.parametrize(
    ("extra", "use"),
    [
        ("sklearn", "import id3.sklearn"),
        ("sklearn", "import id3; id3.from_sklearn(None)"),
        ("hypothesis", "import id3.strategies"),
        ("onnx", "import id3; id3.to_onnx(id3.Leaf(1))"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(extra, use):
    program = f"import sys; sys.modules[{extra!r}] = None; {use}"
    failure = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert failure.splitlines()[-1].startswith("id3.errors.MissingDependencyError")
    assert failure.endswith(f'python -m pip install ".[{extra}]"\n')
