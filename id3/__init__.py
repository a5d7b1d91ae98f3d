"""Typed, immutable decision trees, learnt by ID3.

>>> import id3
>>> tree = id3.fit([("sunny", "no"), ("overcast", "yes")], ["outlook", "play"])
>>> id3.predict(tree, {"outlook": "overcast"})
'yes'

Each name is imported on first use, so a program that only loads a tree and predicts does not wait
for NumPy. Type checkers read the imports, Python reads `_HOMES`, and a test keeps them alike.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ROBUST",
    "TEXTBOOK",
    "Between",
    "Categories",
    "Change",
    "Changes",
    "ColumnError",
    "Condition",
    "Config",
    "CrossValidation",
    "CsvFile",
    "DataError",
    "DataTypeError",
    "Evaluation",
    "Explanation",
    "ExportError",
    "FormatError",
    "Gain",
    "Gains",
    "ID3Error",
    "IsMissing",
    "Kind",
    "Leaf",
    "MissingDependencyError",
    "NoneOf",
    "OneOf",
    "OptionError",
    "Range",
    "Rule",
    "Rules",
    "Schema",
    "Scores",
    "Size",
    "Split",
    "Step",
    "Test",
    "Threshold",
    "Tree",
    "TreeError",
    "UnknownValueError",
    "counterfactual",
    "cross_validate",
    "difference",
    "differences",
    "entropy",
    "evaluate",
    "explain",
    "fit",
    "fold",
    "from_dict",
    "from_json",
    "from_pickle",
    "gains",
    "importances",
    "load",
    "predict",
    "predict_many",
    "probabilities",
    "prune_pessimistic",
    "prune_reduced_error",
    "prune_to_leaves",
    "read_csv",
    "rules",
    "save",
    "show",
    "simplify",
    "size",
    "to_dict",
    "to_dot",
    "to_html",
    "to_javascript",
    "to_json",
    "to_mermaid",
    "to_onnx",
    "to_pickle",
    "to_pmml",
    "to_png",
    "to_python",
    "to_sql",
    "to_svg",
    "to_text",
    "walk",
    "witness",
]

_HOMES = {
    "errors": "ColumnError DataError DataTypeError ExportError FormatError "
    "ID3Error MissingDependencyError OptionError TreeError UnknownValueError",
    "tree.nodes": "Leaf Split Tree walk",
    "tree.routing": "Categories IsMissing Test Threshold",
    "tree.schema": "Kind Schema",
    "tree.conditions": "Between Condition NoneOf OneOf",
    "tree.traverse": "Size fold size",
    "tree.predict": "predict probabilities",
    "tree.text": "to_text",
    "table.csv": "CsvFile read_csv",
    "learn.config": "Config ROBUST TEXTBOOK",
    "learn.fit": "fit",
    "learn.gains": "Gain Gains entropy gains importances",
    "learn.prune": "prune_pessimistic simplify",
    "learn.budget": "prune_to_leaves",
    "reason.explain": "Explanation Step explain",
    "reason.constraints": "Range",
    "reason.rules": "Rule Rules rules",
    "reason.difference": "Change Changes difference differences",
    "reason.witness": "counterfactual witness",
    "codecs.json": "from_json to_json",
    "codecs.pickle": "from_pickle to_pickle",
    "codecs.nested": "from_dict to_dict",
    "codecs.files": "load save",
    "score.batch": "predict_many",
    "score.evaluation": "Evaluation Scores evaluate",
    "score.validation": "CrossValidation cross_validate",
    "score.reduced_error": "prune_reduced_error",
    "render.dot": "to_dot",
    "render.graphviz": "to_png to_svg",
    "render.mermaid": "to_mermaid",
    "render.html": "to_html",
    "render.notebook": "show",
    "export.sql": "to_sql",
    "export.pmml": "to_pmml",
    "export.onnx": "to_onnx",
    "export.python": "to_python",
    "export.javascript": "to_javascript",
}

if TYPE_CHECKING:
    from id3.codecs.files import load, save
    from id3.codecs.json import from_json, to_json
    from id3.codecs.nested import from_dict, to_dict
    from id3.codecs.pickle import from_pickle, to_pickle
    from id3.errors import (
        ColumnError,
        DataError,
        DataTypeError,
        ExportError,
        FormatError,
        ID3Error,
        MissingDependencyError,
        OptionError,
        TreeError,
        UnknownValueError,
    )
    from id3.export.javascript import to_javascript
    from id3.export.onnx import to_onnx
    from id3.export.pmml import to_pmml
    from id3.export.python import to_python
    from id3.export.sql import to_sql
    from id3.learn.budget import prune_to_leaves
    from id3.learn.config import ROBUST, TEXTBOOK, Config
    from id3.learn.fit import fit
    from id3.learn.gains import Gain, Gains, entropy, gains, importances
    from id3.learn.prune import prune_pessimistic, simplify
    from id3.reason.constraints import Range
    from id3.reason.difference import Change, Changes, difference, differences
    from id3.reason.explain import Explanation, Step, explain
    from id3.reason.rules import Rule, Rules, rules
    from id3.reason.witness import counterfactual, witness
    from id3.render.dot import to_dot
    from id3.render.graphviz import to_png, to_svg
    from id3.render.html import to_html
    from id3.render.mermaid import to_mermaid
    from id3.render.notebook import show
    from id3.score.batch import predict_many
    from id3.score.evaluation import Evaluation, Scores, evaluate
    from id3.score.reduced_error import prune_reduced_error
    from id3.score.validation import CrossValidation, cross_validate
    from id3.table.csv import CsvFile, read_csv
    from id3.tree.conditions import Between, Condition, NoneOf, OneOf
    from id3.tree.nodes import Leaf, Split, Tree, walk
    from id3.tree.predict import predict, probabilities
    from id3.tree.routing import Categories, IsMissing, Test, Threshold
    from id3.tree.schema import Kind, Schema
    from id3.tree.text import to_text
    from id3.tree.traverse import Size, fold, size
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"id3.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'id3' has no attribute {name!r}")

    def __dir__():
        return __all__
