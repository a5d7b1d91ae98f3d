"""The package's shape: its floors, its public names, and what it imports when."""

import ast
import subprocess
import sys

import pytest

import id3
from tests.samples import ROOT, WEATHER_TREE

FLOORS = [
    {"errors"},
    {"tree", "table"},
    {"learn", "reason", "codecs"},
    {"score", "render", "export"},
    {"cli", "sklearn", "strategies", "__main__"},
]
FLOOR = {part: height for height, parts in enumerate(FLOORS) for part in parts}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield node.module


def test_imports_point_down():
    for path in set((ROOT / "id3").rglob("*.py")) - {ROOT / "id3" / "__init__.py"}:
        part = path.relative_to(ROOT / "id3").with_suffix("").parts[0]
        for name in imports(path):
            package, other, *_ = [*name.split("."), None]
            if package == "id3" and other is None:  # the public face, which only a door may use
                assert part in FLOORS[-1], f"{path} imports id3"
            elif package == "id3":
                allowed = other == part or FLOOR[other] < FLOOR[part]
                beside = (part, other) in {("table", "tree"), ("__main__", "cli")}
                assert allowed or beside, f"{path} imports {name}"


def test_type_checkers_and_python_see_the_same_names():
    source = ast.parse((ROOT / "id3" / "__init__.py").read_text(encoding="utf-8"))
    checked = {
        alias.name: node.module
        for node in ast.walk(source)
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
        ("hypothesis", "import id3.strategies"),
        ("onnx", "import id3; id3.to_onnx(id3.Leaf(1))"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(extra, use):
    program = f"import sys; sys.modules[{extra!r}] = None; {use}"
    failure = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert failure.splitlines()[-1].startswith("id3.errors.MissingDependencyError")
    assert failure.endswith(f'python -m pip install ".[{extra}]"\n')
