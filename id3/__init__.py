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

if TYPE_CHECKING:
    from id3.codecs.files import load as load, save as save
    from id3.codecs.json_reader import from_json as from_json
    from id3.codecs.json_writer import to_json as to_json
    from id3.codecs.nested import from_dict as from_dict, to_dict as to_dict
    from id3.codecs.pickle import from_pickle as from_pickle, to_pickle as to_pickle
    from id3.errors import (
        ColumnError as ColumnError,
        DataError as DataError,
        DataTypeError as DataTypeError,
        DataWarning as DataWarning,
        ExportError as ExportError,
        FormatError as FormatError,
        ID3Error as ID3Error,
        MissingDependencyError as MissingDependencyError,
        OptionError as OptionError,
        TreeError as TreeError,
        UnknownValueError as UnknownValueError,
    )
    from id3.export.javascript import to_javascript as to_javascript
    from id3.export.onnx import to_onnx as to_onnx
    from id3.export.pmml import to_pmml as to_pmml
    from id3.export.python import to_python as to_python
    from id3.export.sql import to_sql as to_sql
    from id3.files.reader import CsvFile as CsvFile, read_csv as read_csv
    from id3.importers.pmml import from_pmml as from_pmml
    from id3.importers.sklearn import from_sklearn as from_sklearn
    from id3.learn.config import ROBUST as ROBUST, TEXTBOOK as TEXTBOOK, Config as Config
    from id3.learn.fit import fit as fit
    from id3.learn.gains import Gains as Gains, entropy as entropy, gains as gains
    from id3.learn.importances import Gain as Gain, importances as importances
    from id3.learn.validation import (
        CrossValidation as CrossValidation,
        ValidationCurve as ValidationCurve,
        cross_validate as cross_validate,
        validation_curve as validation_curve,
    )
    from id3.prune.budget import prune_to_leaves as prune_to_leaves
    from id3.prune.cost import prune_pessimistic as prune_pessimistic, simplify as simplify
    from id3.prune.held_out import prune_reduced_error as prune_reduced_error
    from id3.reason.constraints import Range as Range
    from id3.reason.difference import (
        Change as Change,
        Changes as Changes,
        difference as difference,
    )
    from id3.reason.explain import Explanation as Explanation, Step as Step, explain as explain
    from id3.reason.override import override as override
    from id3.reason.reversal import reversal as reversal
    from id3.reason.rules import Rule as Rule, Rules as Rules, rules as rules
    from id3.reason.witness import counterfactual as counterfactual, witness as witness
    from id3.render.dot import to_dot as to_dot, to_png as to_png, to_svg as to_svg
    from id3.render.html import show as show, to_html as to_html
    from id3.render.mermaid import to_mermaid as to_mermaid
    from id3.render.text import to_text as to_text
    from id3.score.batch import (
        node_ids as node_ids,
        predict_many as predict_many,
        probabilities_many as probabilities_many,
    )
    from id3.score.changes import differences as differences
    from id3.score.evaluation import (
        Evaluation as Evaluation,
        Scores as Scores,
        evaluate as evaluate,
    )
    from id3.score.recount import recount as recount
    from id3.score.segments import Segment as Segment, Segments as Segments, segments as segments
    from id3.tree.costs import decide as decide
    from id3.tree.edit import replace as replace
    from id3.tree.nodes import Leaf as Leaf, Split as Split, Tree as Tree, walk as walk
    from id3.tree.predict import predict as predict, probabilities as probabilities
    from id3.tree.routing import (
        Between as Between,
        Categories as Categories,
        Condition as Condition,
        IsMissing as IsMissing,
        NoneOf as NoneOf,
        OneOf as OneOf,
        Test as Test,
        Threshold as Threshold,
    )
    from id3.tree.schema import (
        ColumnInfo as ColumnInfo,
        FileInfo as FileInfo,
        Kind as Kind,
        Schema as Schema,
    )
    from id3.tree.traverse import Size as Size, fold as fold, size as size
else:
    _HOMES = {
        "codecs.files": "load save",
        "codecs.json_reader": "from_json",
        "codecs.json_writer": "to_json",
        "codecs.nested": "from_dict to_dict",
        "codecs.pickle": "from_pickle to_pickle",
        "errors": "ColumnError DataError DataTypeError DataWarning ExportError FormatError "
        "ID3Error MissingDependencyError OptionError TreeError UnknownValueError",
        "export.javascript": "to_javascript",
        "export.onnx": "to_onnx",
        "export.pmml": "to_pmml",
        "export.python": "to_python",
        "export.sql": "to_sql",
        "files.reader": "CsvFile read_csv",
        "importers.pmml": "from_pmml",
        "importers.sklearn": "from_sklearn",
        "learn.config": "Config ROBUST TEXTBOOK",
        "learn.fit": "fit",
        "learn.gains": "Gains entropy gains",
        "learn.importances": "Gain importances",
        "tree.costs": "decide",
        "tree.edit": "replace",
        "score.recount": "recount",
        "score.segments": "Segment Segments segments",
        "prune.budget": "prune_to_leaves",
        "prune.cost": "prune_pessimistic simplify",
        "prune.held_out": "prune_reduced_error",
        "reason.constraints": "Range",
        "reason.difference": "Change Changes difference",
        "score.changes": "differences",
        "reason.explain": "Explanation Step explain",
        "reason.reversal": "reversal",
        "reason.override": "override",
        "reason.rules": "Rule Rules rules",
        "reason.witness": "counterfactual witness",
        "render.dot": "to_dot to_png to_svg",
        "render.html": "show to_html",
        "render.mermaid": "to_mermaid",
        "render.text": "to_text",
        "score.batch": "node_ids predict_many probabilities_many",
        "score.evaluation": "Evaluation Scores evaluate",
        "learn.validation": "CrossValidation ValidationCurve cross_validate validation_curve",
        "tree.nodes": "Leaf Split Tree walk",
        "tree.predict": "predict probabilities",
        "tree.routing": "Between Categories Condition IsMissing NoneOf OneOf Test Threshold",
        "tree.schema": "ColumnInfo FileInfo Kind Schema",
        "tree.traverse": "Size fold size",
    }
    _HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
    __all__ = sorted(_HOME_OF)

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module 'id3' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"id3.{_HOME_OF[name]}"), name)
        return globals()[name]

    def __dir__():
        return __all__
