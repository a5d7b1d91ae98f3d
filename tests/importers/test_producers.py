"""Files that the real producers write give trees that answer as JPMML does."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import id3
from tests.importers.jpmml import scored
from tests.importers.tables import on_every_edge, table

FILES = {"sklearn2pmml": 8, "spark": 4}


@pytest.mark.parametrize("producer", FILES)
def test_no_row_differs(producer, absent, tmp_path):
    python = os.environ.get("ID3_TEST_PRODUCERS") or absent("needs ID3_TEST_PRODUCERS")
    command = [python, Path(__file__).with_name("producers.py"), producer, tmp_path]
    path = os.pathsep.join([str(Path(python).parent), os.environ["PATH"]])
    given = {**os.environ, "PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    subprocess.run(command, check=True, cwd=tmp_path, env=given)
    documents = {path.stem: path.read_bytes() for path in tmp_path.glob("*.pmml")}
    assert len(documents) == FILES[producer]
    if producer == "sklearn2pmml":
        with pytest.raises(id3.FormatError, match="derived by <Apply> of '/'"):
            id3.from_pmml(documents.pop("scaled"))

    trees = {name: id3.from_pmml(document) for name, document in documents.items()}
    jobs = [(documents[name], _rows(documents[name], tree)) for name, tree in trees.items()]
    for name, (_, rows), results in zip(trees, jobs, scored(jobs, tmp_path, absent), strict=True):
        tree = trees[name]
        assert id3.size(tree).leaves > 10, name
        pairs = zip(rows, results, strict=True)
        answered = [(row, result) for row, result in pairs if result and result["y"] is not None]
        assert len(answered) > 0.6 * len(rows), name
        for row, result in answered:
            assert id3.predict(tree, row) == result["y"], (name, row)
            for label, share in id3.probabilities(tree, row).items():
                expected = result[f"probability({str(label).lower()})"]
                assert share == pytest.approx(expected, abs=1e-9), (name, row)


def _rows(document, tree):
    cuts = map(float, re.findall(rb'operator="lessOrEqual" value="(.*?)"', document))
    whole = re.findall(r'<DataField name="(\w+)"[^>]* dataType="integer"', document.decode())
    names = list(tree.schema.names)
    unseen = {"city", "size", "branch"}
    rows = on_every_edge(table(300)[0][names], tree, cuts, gaps=names, unseen=unseen, whole=whole)
    return [
        {k: None if v != v else int(v) if k in whole else v for k, v in row.items()}
        for row in rows.to_dict("records")
    ]
