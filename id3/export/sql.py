"""A tree as a SQL query or expression."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias, get_args

from id3.errors import ExportError, OptionError
from id3.export.answers import answering_nodes, node_reasons
from id3.export.dialects import DIALECTS, Dialect, DialectName
from id3.export.signature import inputs, label_values
from id3.export.sql_cases import look_up, router
from id3.tree.nodes import Tree
from id3.tree.predict import shares
from id3.tree.values import Value
from id3.wording import short_repr

Output: TypeAlias = Literal["prediction", "probabilities", "node", "reason"]
OUTPUTS: tuple[Output, ...] = get_args(Output)

Column: TypeAlias = tuple[str, Mapping[int, str]]  # a name, and its literal at each answering node


def to_sql(
    tree: Tree[Any],
    *,
    table: str | Sequence[str] | None = None,
    dialect: DialectName = "sqlite",
    outputs: Output | Sequence[Output] = ("prediction",),
    prefix: str = "",
) -> str:
    """A SELECT of a table's columns and then `prediction`; without `table`, the bare expression.

    `outputs` chooses the added columns, of "prediction", "probabilities" (a column
    `probability(LABEL)` for each label), "node" and "reason". `prefix` goes before each name.
    Without `table`, several columns are a select list.

    `dialect` is "sqlite", "duckdb", "postgres" or "spark". `table` is a name, a qualified name
    such as "sales.orders", or its parts, `("sales", "orders")`, where one holds a dot.

    >>> stump = id3.Split("age", id3.Threshold(17.5, 0), [id3.Leaf("no"), id3.Leaf("yes")])
    >>> print(id3.to_sql(stump, table="people", dialect="postgres"))
    SELECT t.*, CASE
      WHEN NULLIF(t."age"::float8, 'NaN') <= 17.5e0 OR ... IS NULL THEN 'no'
      ELSE 'yes'
    END AS prediction
    FROM "people" AS t
    """
    if not isinstance(dialect, str) or dialect not in DIALECTS:
        raise OptionError(f"dialect must be one of {tuple(DIALECTS)}, but is {short_repr(dialect)}")
    if not isinstance(prefix, str):
        raise OptionError(f"prefix must be text, but is {short_repr(prefix)}")
    engine = DIALECTS[dialect]
    tested = inputs(tree, engine.title)
    used = [column.name for column in tested]
    features = tree.schema.names if tree.schema else used
    _check_distinct(used, features, engine)
    added = [column for each in _chosen(outputs) for column in _added_columns(tree, each, engine)]
    route = router(tree, tested, "" if table is None else "t.", engine)
    if table is None and len(added) == 1:
        return route(added[0][1])

    names = [prefix + name for name, _ in added]
    label = [tree.schema.label] if tree.schema and tree.schema.label else []
    _check_added(names, [*features, *label], engine)

    def select_list(expression: Callable[[Mapping[int, str]], str]) -> str:
        return ",\n".join(
            f"{expression(values)} AS {name if name in OUTPUTS else engine.name(name)}"
            for name, (_, values) in zip(names, added, strict=True)
        )

    if table is None:
        return select_list(route)
    source = ".".join(map(engine.name, _parts(table)))
    if len(added) == 1:
        return f"SELECT t.*, {select_list(route)}\nFROM {source} AS t"
    node = route({at: str(at) for at in added[0][1]})
    columns = select_list(partial(look_up, engine))
    return engine.routed_once.format(columns=columns, node=node, source=source)


def _chosen(outputs: Output | Sequence[Output]) -> Sequence[Output]:
    chosen = (outputs,) if isinstance(outputs, str) else outputs
    known = isinstance(chosen, Sequence) and all(each in OUTPUTS for each in chosen)
    if known and 0 < len(chosen) == len(set(chosen)):
        return chosen
    raise OptionError(
        f"outputs must be one or more of {OUTPUTS}, each once, but is {short_repr(outputs)}"
    )


def _parts(table: object) -> Sequence[str]:
    parts = table.split(".") if isinstance(table, str) else table
    if isinstance(parts, Sequence) and parts and all(isinstance(p, str) and p for p in parts):
        return parts
    raise OptionError(
        f'table must be a name such as "orders" or "sales.orders", or a tuple of the parts of '
        f"one, but is {short_repr(table)}"
    )


def _check_distinct(used: Sequence[str], features: Sequence[str], engine: Dialect) -> None:
    """Refuse a tested feature that the engine would take for another."""
    tested = {engine.known_as(name): name for name in used}
    for name in features:
        if (other := tested.get(engine.known_as(name), name)) != name:
            raise ExportError(
                f"{short_repr(name)} and {short_repr(other)} are one name in {engine.title}; "
                "rename one of these features and fit again"
            )


def _added_columns(tree: Tree[Any], output: Output, engine: Dialect) -> list[Column]:
    def literal(value: Value) -> str:
        return (engine.float_label if type(value) is float else "{}").format(engine.literal(value))

    nodes = answering_nodes(tree)
    if output == "node":
        return [(output, {at: str(at) for at in nodes})]
    if output == "reason":
        return [(output, {at: literal(text) for at, text in node_reasons(tree).items()})]
    labels = label_values(tree, engine.title, integer_bits=64 if output == "prediction" else None)
    if output == "prediction":
        literals = {label: literal(value) for label, value in labels.items()}
        return [(output, {at: literals[node.label] for at, node in nodes.items()})]
    columns = {label: dict.fromkeys(nodes, literal(0.0)) for label in labels}
    for at, node in nodes.items():
        for label, share in shares(node).items():
            columns[label][at] = literal(share)
    return [(f"probability({value})", columns[label]) for label, value in labels.items()]


def _check_added(added: Sequence[str], existing: Sequence[str], engine: Dialect) -> None:
    """Refuse a column that the engine would take for one of the table's, or another added one."""
    taken = {engine.known_as(name): name for name in existing}
    ours: dict[object, str] = {}
    for name in added:
        key = engine.known_as(name)
        if key in taken:
            raise ExportError(
                f"the column {short_repr(name)} would clash with the table's "
                f"{short_repr(taken[key])} in {engine.title}; choose a prefix for the added "
                'columns, such as prefix="tree_" (in a command, --prefix tree_)'
            )
        if key in ours:
            raise ExportError(
                f"the columns {short_repr(ours[key])} and {short_repr(name)} are one name in "
                f"{engine.title}; if a long prefix is the cause, shorten it, or else rename the "
                "labels and fit again"
            )
        ours[key] = name
