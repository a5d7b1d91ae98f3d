"""Has sklearn2pmml and Spark learn trees and write them as PMML.

Run as `python producers.py PRODUCER FOLDER`, by a Python that has the versions which they support.
"""

import sys
from pathlib import Path

from tables import table

TEXT, NUMBERS = ["city", "size"], ["amount", "visits"]


def sklearn2pmml(folder):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
    from sklearn.tree import DecisionTreeClassifier
    from sklearn2pmml import sklearn2pmml
    from sklearn2pmml.decoration import CategoricalDomain, ContinuousDomain
    from sklearn2pmml.pipeline import PMMLPipeline

    def write(name, *steps, gaps=False, relabel=lambda labels: labels, **options):
        rows, labels = table(gaps=gaps)
        columns = make_column_transformer(*steps, sparse_threshold=0)
        tree = DecisionTreeClassifier(max_leaf_nodes=30, random_state=0)
        model = PMMLPipeline([("columns", columns), ("tree", tree)]).fit(rows, relabel(labels))
        model.configure(**options)
        sklearn2pmml(model, str(folder / f"{name}.pmml"))

    plain = ("passthrough", NUMBERS)
    ignoring = OneHotEncoder(handle_unknown="ignore")
    ordinal = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    rare = OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=45)
    write("one-hot", plain, (ignoring, [*TEXT, "branch", "member"]))
    write("infrequent", plain, (rare, ["city"]), (ordinal, ["size"]), ("passthrough", ["member"]))
    write(
        "not compact",
        plain,
        (OneHotEncoder(drop="first"), ["city"]),
        (OrdinalEncoder(), ["size", "branch"]),
        relabel=lambda labels: labels.map({"no": 0, "maybe": 1, "yes": 2}),
        compact=False,
    )
    write("flat", plain, (ignoring, TEXT), relabel=lambda labels: labels == "yes", flat=True)
    write("gaps", plain, (ignoring, TEXT), gaps=True, allow_missing=True)
    write(
        "imputed",
        (SimpleImputer(add_indicator=True), ["amount"]),
        (SimpleImputer(strategy="median"), ["visits"]),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), ignoring), TEXT),
        gaps=True,
    )
    clipped = {"outlier_treatment": "as_extreme_values", "low_value": -40, "high_value": 40}
    replaced = {"invalid_value_treatment": "as_missing", "missing_value_replacement": "York"}
    write(
        "domains",
        (ContinuousDomain(**clipped, invalid_value_treatment="as_is"), ["amount"]),
        (make_pipeline(CategoricalDomain(**replaced), OneHotEncoder()), ["city"]),
    )
    write("scaled", (StandardScaler(), NUMBERS))


def spark(folder):
    import pyspark2pmml
    from pyspark.ml import Pipeline
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import RFormula, StringIndexer, VectorAssembler
    from pyspark.sql import SparkSession

    options = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": "1",
        "spark.jars": pyspark2pmml.spark_jars(),
    }
    rows, labels = table()
    rows.assign(y=labels).to_csv(folder / "rows.csv", index=False)
    codes = [f"{name} code" for name in TEXT]
    with SparkSession.builder.config(map=options).getOrCreate() as session:
        indexed = [
            StringIndexer(inputCols=TEXT, outputCols=codes, handleInvalid="keep"),
            StringIndexer(inputCol="y", outputCol="label"),
            VectorAssembler(inputCols=[*NUMBERS, *codes, "member"], outputCol="features"),
        ]
        data = session.read.csv(str(folder / "rows.csv"), header=True, inferSchema=True)
        for name, stages in {"indexed": indexed, "formula": [RFormula(formula="y ~ .")]}.items():
            model = Pipeline(stages=[*stages, DecisionTreeClassifier(maxDepth=5)]).fit(data)
            builder = pyspark2pmml.PMMLBuilder(data.schema, model)
            builder.buildFile(str(folder / f"{name}.pmml"))
            builder.putOption(model.stages[-1], "compact", False)
            builder.buildFile(str(folder / f"{name}, not compact.pmml"))


if __name__ == "__main__":
    {"sklearn2pmml": sklearn2pmml, "spark": spark}[sys.argv[1]](Path(sys.argv[2]))
