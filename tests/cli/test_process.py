"""Output files, terminals, pipes and exit statuses."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import id3
from id3.cli import main, streams
from id3.cli.streams import put
from id3.reason.difference import TreePair
from tests.samples import ROOT

ID3 = [sys.executable, "-m", "id3"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
ESCAPE = "\x1b[31m\x07\x9b2J"


@pytest.mark.parametrize(
    "command",
    [
        "fit bad.csv",
        "predict weather.json bad.csv",
        "show weather.csv",
        "export weather.csv --as sql",
    ],
)
def test_a_failed_run_leaves_the_output_as_it_was(run, folder, command):
    (folder / "bad.csv").write_text(
        (folder / "weather.csv").read_text() + "a,b,c,d,e\n" * 1500 + "z"
    )
    (folder / "old").write_text("precious")
    before = set(folder.iterdir())
    run(f"{command} -o old", status=2)
    assert (folder / "old").read_text() == "precious"
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize(
    "command",
    [
        "fit weather.csv -o ./weather.csv",
        "predict weather.json weather.csv -o link",
        "predict weather.json weather.csv -o weather.json",
        "show weather.json -o weather.json",
        "export weather.json --as sql -o weather.json",
    ],
)
def test_an_input_is_never_overwritten(run, folder, command):
    os.link("weather.csv", "link")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "would overwrite" in run(command, status=2).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_redirected_input_is_not_overwritten():
    with open("weather.csv") as file:
        command = [*ID3, "fit", "-", "-o", "weather.csv"]
        result = subprocess.run(command, stdin=file, capture_output=True, env=ENVIRONMENT)
    assert (result.returncode, b"overwrite standard input" in result.stderr) == (2, True)


def test_a_closed_stream_gets_a_message(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    with pytest.raises(id3.OptionError, match="is closed"):
        put("text")


def test_a_closed_pipe_ends_the_run_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*ID3, "predict", "weather.json", "weather.csv"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=ENVIRONMENT)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (KeyboardInterrupt, 130, ""),
        (BrokenPipeError, 141, ""),
        (MemoryError, 2, "not enough memory"),
        (ZeroDivisionError, 2, "Traceback"),
    ],
)
def test_no_failure_passes_for_a_difference(monkeypatch, error, status, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(TreePair, "changes", fail)
    result = CliRunner().invoke(main, ["diff", "weather.json", "weather.json"])
    assert (result.exit_code, message in result.stderr) == (status, True)


def test_commands_on_models_do_not_import_numpy():
    script = (
        "import sys; from id3.cli import main\n"
        "for line in ['--help', 'fit -h', 'show weather.json --as rules', "
        "'diff weather.json weather.json', 'export weather.json --as sql']:\n"
        "    assert not main(line.split(), standalone_mode=False)\n"
        "assert 'numpy' not in sys.modules"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, env=ENVIRONMENT)
    assert result.returncode == 0, result.stderr


def test_help_lists_every_command(run):
    listed = [line.split()[0] for line in run("-h").stdout.split("Commands:\n")[1].splitlines()]
    assert (
        " ".join(listed) == "fit predict evaluate segments cv gains show explain diff export import"
    )


@pytest.mark.parametrize(
    "command",
    ["fit f.csv", "gains f.csv", "cv f.csv --folds 2", "evaluate m.json f.csv", "show m.json",
     "show m.json --as rules", "explain m.json f.csv", "diff m.json m.json"],
)  # fmt: skip
def test_reports_hold_no_terminal_escapes(run, folder, command):
    rows = [f"x{ESCAPE},y{ESCAPE}", *[f"a{ESCAPE},p{ESCAPE}", f"A{ESCAPE},q"] * 2]
    (folder / "f.csv").write_text("\n".join([f"Title{ESCAPE}", *rows]), encoding="utf-8")
    run("fit f.csv -o m.json --keep-case")
    assert run(command).output.replace("\n", "").isprintable()


@pytest.fixture
def screen(absent):
    """A real terminal to write to, and a function that gives what it has been sent."""
    if not hasattr(os, "openpty"):
        absent("needs a pseudo-terminal")
    theirs, ours = os.openpty()
    with open(ours, "w") as file:

        def sent():
            print("END", file=file, flush=True)
            data = b""
            while b"END" not in data:
                data += os.read(theirs, 4096)
            return data.decode().partition("END")[0]

        yield file, sent
    os.close(theirs)


def test_a_terminal_gets_neither_escapes_nor_binary(screen, monkeypatch):
    file, sent = screen
    monkeypatch.setattr(sys, "stdout", file)
    put(ESCAPE)
    assert sent().strip() == r"\u001b[31m\u0007\u009b2J"
    with pytest.raises(id3.OptionError, match="name a file"):
        put(b"\x89PNG")


@pytest.mark.parametrize(("patience", "bars"), [(0, 2), (3600, 0)])
def test_only_long_work_gets_a_bar_which_is_wiped(screen, monkeypatch, patience, bars):
    file, sent = screen
    monkeypatch.setattr(sys, "stderr", file)
    monkeypatch.setattr(streams, "_PATIENCE", patience)
    with streams.progress("Learning") as report:
        for done in (0.5, 0.5001, 1):
            report(done)
    drawn = sent()
    assert drawn.count("Learning [") == bars
    assert drawn.endswith(" \r") == (f"[{'#' * 15}{'-' * 15}]  50%" in drawn) == bool(bars)


def test_a_pipe_gets_no_bar(run, monkeypatch):
    monkeypatch.setattr(streams, "_PATIENCE", 0)
    assert "\r" not in run("fit weather.csv").stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("show weather.json -o t.pdf", "draws to .svg, .png and .html"),
        ("show weather.json -o t.JPG", "draws to .svg, .png and .html"),
        ("show weather.json --as dot -o t.svg", "end the name in .dot"),
        ("show weather.json -o t.py", "use id3 export MODEL --as python"),
        ("fit weather.csv -o t.png", "use id3 show MODEL --as png"),
        ("fit weather.csv -o t.json.gz", "end the name in .json"),
        ("predict weather.json weather.csv -o t.xlsx", "end the name in .csv"),
        ("export weather.json --as sql -o t.onnx", "end the name in .sql"),
    ],
)
def test_a_suffix_that_promises_another_form_is_refused(run, folder, command, advice):
    assert advice in run(command, status=2).stderr
    assert not list(folder.glob("t.*"))


def test_other_suffixes_are_free_and_tsv_gets_tabs(run, folder):
    run("fit weather.csv -o tree.model")
    run("predict tree.model weather.csv -o out.tsv")
    assert (folder / "out.tsv").read_text().startswith("outlook\ttemperature\t")
    assert id3.read_csv("out.tsv").names[-1] == "prediction"
