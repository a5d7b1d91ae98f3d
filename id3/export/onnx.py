"""A tree as an ONNX model."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from id3.errors import ExportError, missing_extra
from id3.export.ensemble import Comparison, Ensemble, codes, ensemble
from id3.export.signature import checked_text, float64_inputs, label_values
from id3.tree.features import Domain
from id3.tree.nodes import Tree
from id3.tree.predict import shares
from id3.tree.schema import fresh_name

_MOST_DEPTH = 1_200  # onnxruntime loads a tree by recursion, and crashes where its stack ends
_MOST_ANSWERS = 2**24  # an answer's index leaves the ensemble as a float32
_LABEL_TYPES = {str: object, int: np.int64, float: np.float64, bool: np.bool_}
_TIMES: dict[str | None, str] = {
    "dates": "microseconds since 1970-01-01T00:00:00",
    "timestamps": "microseconds since 1970-01-01T00:00:00",
    "instants": "microseconds since 1970-01-01T00:00:00Z",
}


def to_onnx(tree: Tree[Any]) -> bytes:
    """An ONNX model with one input for each tested feature, and outputs `label`, `probabilities`.

    Text comes in as strings, with "<missing>" for missing; numbers and bools come in as float64,
    with NaN for missing, and so do times, as microseconds since 1970. Needs the `onnx` extra.

    >>> import onnxruntime
    >>> session = onnxruntime.InferenceSession(id3.to_onnx(weather))
    >>> day = {"outlook": ["sunny"], "humidity": ["high"], "windy": ["<missing>"]}
    >>> session.run(["label"], day)[0].tolist()
    ['no']
    """
    columns = float64_inputs(tree, "ONNX")
    labels = label_values(tree, "ONNX", integer_bits=64)
    _check_text(columns, list(labels.values()))
    graph = _Graph({column.name for column in columns})
    missing = fresh_name("<missing>", {value for column in columns for value in column.categories})
    forks = ensemble(tree, columns)
    _check_size(forks)

    parts = [part for column in columns for part in _encode(graph, column, missing)]
    answer = _route(graph, graph.add("Concat", *parts, axis=1), forks)
    dtype = _LABEL_TYPES[type(next(iter(labels.values())))]
    answers = graph.constant([labels[node.label] for node in forks.answers], dtype)
    graph.output("label", dtype, ["rows"], "Gather", answers, answer)
    table = _probabilities(graph, forks.answers, list(labels))
    graph.output("probabilities", np.float64, ["rows", len(labels)], "Gather", table, answer)
    times = {column.name: _TIMES[column.type] for column in columns if column.type in _TIMES}
    return graph.model(
        labels=json.dumps(list(labels.values())), missing=missing, times=json.dumps(times)
    )


def _check_text(columns: Sequence[Domain], labels: Sequence[object]) -> None:
    for value in (*labels, *(value for column in columns for value in column.categories)):
        if isinstance(value, str):
            checked_text(value, "ONNX")


def _check_size(forks: Ensemble) -> None:
    if (depth := forks.depth()) > _MOST_DEPTH:
        raise ExportError(
            f"a path of this tree takes {depth:,} comparisons in ONNX, and more than "
            f"{_MOST_DEPTH:,} can crash onnxruntime; prune the tree, or limit its depth"
        )
    if len(forks.answers) > _MOST_ANSWERS:
        raise ExportError(
            f"this tree has {len(forks.answers):,} different answers, and ONNX can tell "
            f"{_MOST_ANSWERS:,} apart; prune the tree"
        )


def _encode(graph: "_Graph", column: Domain, missing: str) -> list[str]:
    """An input as its two columns of the matrix: its value, and whether it is present."""
    if column.type in ("text", None):
        coded = {missing: -1, **codes(column)}
        code = graph.add(
            "LabelEncoder",
            graph.input(column.name, object),
            domain="ai.onnx.ml",
            keys_strings=list(coded),
            values_int64s=list(coded.values()),
            default_int64=0,
        )
        value = graph.cast(code, np.float64)
        absent = graph.add("Less", value, graph.constant(0, np.float64))
    else:
        value = graph.input(column.name, np.float64)
        absent = graph.add("IsNaN", value)
        value = graph.add("Where", absent, graph.constant(0, np.float64), value)
    present = graph.cast(graph.add("Not", absent), np.float64)
    axis = graph.constant([1], np.int64)
    return [graph.add("Unsqueeze", part, axis) for part in (value, present)]


def _route(graph: "_Graph", matrix: str, forks: Ensemble) -> str:
    """The index of each row's answer."""
    nodes, last = forks.nodes[::-1], len(forks.nodes) - 1  # the root must come first
    filled = [
        node if isinstance(node, Comparison) else Comparison(0, 0.0, last, last) for node in nodes
    ]
    leaves = {at: node for at, node in enumerate(nodes) if not isinstance(node, Comparison)}
    index = graph.add(
        "TreeEnsembleRegressor",
        matrix,
        domain="ai.onnx.ml",
        n_targets=1,
        nodes_treeids=[0] * len(nodes),
        nodes_nodeids=list(range(len(nodes))),
        nodes_modes=["BRANCH_LEQ" if isinstance(node, Comparison) else "LEAF" for node in nodes],
        nodes_featureids=[fork.column for fork in filled],
        nodes_values_as_tensor=graph.tensor([fork.bound for fork in filled], np.float64),
        nodes_truenodeids=[last - fork.low for fork in filled],
        nodes_falsenodeids=[last - fork.high for fork in filled],
        target_treeids=[0] * len(leaves),
        target_nodeids=list(leaves),
        target_ids=[0] * len(leaves),
        target_weights_as_tensor=graph.tensor(list(leaves.values()), np.float64),
    )
    return graph.add("Squeeze", graph.cast(index, np.int64), graph.constant([1], np.int64))


def _probabilities(graph: "_Graph", answers: Sequence[Tree[Any]], labels: Sequence[Any]) -> str:
    """The table of answers by labels. The file holds only the entries that are not 0."""
    positions = {label: at for at, label in enumerate(labels)}
    entries = {
        (row, positions[label]): share
        for row, node in enumerate(answers)
        for label, share in shares(node).items()
    }
    shape = graph.constant([len(answers), len(labels)], np.int64)
    zeros = graph.add("ConstantOfShape", shape, value=graph.tensor([0], np.float64))
    where = graph.constant(list(entries), np.int64)
    return graph.add("ScatterND", zeros, where, graph.constant(list(entries.values()), np.float64))


class _Graph:
    """A model under construction. Methods give the name of the value that they add."""

    def __init__(self, input_names: set[str]) -> None:
        try:
            import onnx
        except ImportError as error:
            raise missing_extra("id3.to_onnx", "onnx") from error
        self._helper, self._from_array = onnx.helper, onnx.numpy_helper.from_array
        self._graph = onnx.GraphProto(name="id3")
        self._taken = input_names

    def input(self, name: str, dtype: type) -> str:
        self._graph.input.append(self._declare(name, dtype, ["rows"]))
        return name

    def output(self, name: str, dtype: type, shape: list[str | int], op: str, *inputs: str) -> None:
        name = fresh_name(name, self._taken)
        self._graph.node.append(self._helper.make_node(op, inputs, [name]))
        self._graph.output.append(self._declare(name, dtype, shape))

    def add(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = fresh_name(f"{op}{len(self._graph.node)}", self._taken)
        self._graph.node.append(self._helper.make_node(op, inputs, [name], **attributes))
        return name

    def cast(self, value: str, dtype: type) -> str:
        return self.add("Cast", value, to=self._element(dtype))

    def constant(self, values: object, dtype: type) -> str:
        return self.add("Constant", value=self.tensor(values, dtype))

    def tensor(self, values: object, dtype: type) -> object:
        return self._from_array(np.array(values, dtype))

    def model(self, **metadata: str) -> bytes:
        opsets = [self._helper.make_opsetid("", 17), self._helper.make_opsetid("ai.onnx.ml", 3)]
        model = self._helper.make_model(
            self._graph, ir_version=8, opset_imports=opsets, producer_name="id3"
        )
        self._helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())

    def _declare(self, name: str, dtype: type, shape: list[str | int]) -> Any:
        return self._helper.make_tensor_value_info(name, self._element(dtype), shape)

    def _element(self, dtype: type) -> int:
        return self._helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
