"""The forms that commands write, and the suffixes of files that promise them."""

from pathlib import PurePath

from id3.errors import OptionError
from id3.wording import format_value

PICTURES = ("text", "rules", "dot", "mermaid", "svg", "png", "html")
PROGRAMS = ("sql", "pmml", "onnx", "python", "javascript")

_SUFFIXES = {
    "json": ".json",
    "csv": ".csv .tsv",
    "dot": ".dot .gv",
    "mermaid": ".mmd",
    "svg": ".svg",
    "png": ".png",
    "html": ".html .htm",
    "sql": ".sql",
    "pmml": ".pmml .xml",
    "onnx": ".onnx",
    "python": ".py",
    "javascript": ".js .mjs",
    "a picture": ".pdf .jpg .jpeg .gif .webp .bmp .tif .tiff .eps .ps",
    "an office file": ".xlsx .xlsm .xls .ods .docx .doc .odt .pptx",
    "a data file": ".parquet .feather .arrow .orc .avro .h5 .db .sqlite .jsonl .ndjson .arff .rds",
    "a pickle": ".pkl .pickle .joblib",
    "an archive": ".gz .zip .bz2 .xz .zst .tar .tgz .7z",
}
_PROMISED = {suffix: form for form, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def suffix_of(path: str) -> str:
    """A path's suffix, in lower case."""
    return PurePath(path).suffix.lower()


def implied(path: str, forms: tuple[str, ...]) -> str | None:
    """The one of `forms` that a path's suffix promises, if any."""
    promised = _PROMISED.get(suffix_of(path))
    return promised if promised in forms else None


def check_suffix(path: str, form: str) -> None:
    """Refuse to write one form under the suffix of another. Most suffixes promise nothing."""
    promised = _PROMISED.get(suffix_of(path), form)
    if promised == form:
        return
    advice = f"end the name in {_SUFFIXES.get(form, '.txt').split()[0]}"
    if promised == "a picture":
        advice += ". id3 show MODEL draws to .svg, .png and .html"
    elif promised in PICTURES + PROGRAMS:
        command = "show" if promised in PICTURES else "export"
        advice += f". To get {promised}, use id3 {command} MODEL --as {promised}"
    raise OptionError(
        f"{format_value(path)} would hold {form}, which is not what its suffix promises; {advice}"
    )
