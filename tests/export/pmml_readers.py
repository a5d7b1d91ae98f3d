"""Scores PMML documents in a process of its own, as a JVM cannot be unloaded.

Run as `python pmml_readers.py READER FILE`. The file's pickled (document, rows) pairs are replaced
by each row's label, probabilities and node.
"""

import pickle
import re
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree


def jpmml_evaluator(document):
    from jpmml_evaluator import make_evaluator

    evaluator = make_evaluator(document.encode()).verify()
    return lambda row: evaluator.evaluate(row, nan_as_missing=False)


def pypmml(document):
    import jpype
    from pypmml import Model, PMMLContext

    PMMLContext.getOrCreate(gateway="jpype")
    model = Model.fromString(document)
    kinds = {"String": str, "Boolean": bool, "Long": int, "Integer": int, "Double": float}

    def built_in(value):
        java = isinstance(value, jpype.JObject)
        return kinds[value.getClass().getSimpleName()](value) if java else value

    def score(row):
        cells = jpype.JClass("java.util.HashMap")(row)
        return {str(name): built_in(value) for name, value in model.call("predict", cells).items()}

    return score


def _unless_refused(score, row):
    try:
        return score(row)
    except Exception as error:
        if not re.search("expected the ISO text|pattern could not be compiled", str(error)):
            raise
        return defaultdict(lambda: None)


def answers(reader, document, rows):
    score = reader(document)
    root = ElementTree.fromstring(document)
    prediction, *shares, node = (
        f for f in root.findall(".//{*}OutputField") if not f.get("isFinalResult")
    )
    read = {"string": str, "integer": int, "double": float, "boolean": "true".__eq__}
    labels = {
        share.get("name"): read[prediction.get("dataType")](value.get("value"))
        for share, value in zip(shares, root.findall(".//{*}DataField")[-1], strict=True)
    }
    return [
        (
            result[prediction.get("name")],
            {label: result[name] for name, label in labels.items()},
            result[node.get("name")],
        )
        for result in (_unless_refused(score, row) for row in rows)
    ]


if __name__ == "__main__":
    reader = {"pypmml": pypmml, "jpmml_evaluator": jpmml_evaluator}[sys.argv[1]]
    file = Path(sys.argv[2])
    jobs = pickle.loads(file.read_bytes())
    file.write_bytes(pickle.dumps([answers(reader, *job) for job in jobs]))
