"""Made-up PMML documents that mix all that a tree may say. No producer wrote them."""

import math
from xml.etree.ElementTree import Element, tostring

from tests.importers.tables import beside

TEXTS = ["a", "b c", 'say "d"', "e"]
VALUES = {
    "x": ["-1.5", "0", "0.1", "2"],
    "f": ["0.1", "0.3", "2", "0.30000002682209015"],  # the last is a hair from a tie
    "n": ["0", "1", "2", "3"],
    "c": TEXTS,
    "flag": ["true", "false"],
}
TYPES = {"x": "double", "f": "float", "n": "integer", "c": "string", "flag": "boolean"}
DERIVED = {"single": "f", "widened": "x", "code": "n", "grouped": "c", "hot": "n", "gap": "n"}
CELLS = {
    "x": [7.0, *(x for text in VALUES["x"] + VALUES["f"] for x in beside(float(text)))],
    "n": [-1, 0, 1, 2, 3, 4],
    "c": [*TEXTS, "unseen"],
    "flag": [False, True],
}
CELLS["f"] = CELLS["x"] = [x for x in CELLS["x"] if x or math.copysign(1, x) > 0]


def element(tag, *children, text=None, **attributes):
    made = Element(tag, {name: value for name, value in attributes.items() if value is not None})
    made.extend(children)
    made.text = text
    return made


def random_rows(chance, count):
    return [
        {name: None if chance.random() < 0.15 else chance.choice(CELLS[name]) for name in TYPES}
        for _ in range(count)
    ]


def random_document(chance):
    fields = [_field(chance, name) for name in TYPES]
    target = element("DataField", name="y", optype="categorical", dataType="string")
    target.extend([element("Value", value=label) for label in "pqr"])
    on_missing = chance.choice(["none", "lastPrediction", "nullPrediction", "defaultChild"])
    shares = [
        element("OutputField", name=k, dataType="double", feature="probability", value=k)
        for k in "pqr"
    ]
    mining = [*(field for _, field in fields), element("MiningField", name="y", usageType="target")]
    model = element(
        "TreeModel",
        element("MiningSchema", *mining),
        element("Output", *shares),
        element("LocalTransformations", *_derived(chance)),
        _node(chance, element("True"), "0"),
        functionName="classification",
        missingValueStrategy=on_missing,
        noTrueChildStrategy=chance.choice(["returnLastPrediction"] * 3 + [None]),
    )
    dictionary = element("DataDictionary", *(field for field, _ in fields), target)
    space = {"xmlns": "http://www.dmg.org/PMML-4_4", "version": "4.4"}
    return tostring(element("PMML", element("Header"), dictionary, model, **space))


def _field(chance, name):
    values, continuous = VALUES[name], name in ("x", "f", "n")
    optype = "continuous" if continuous else "categorical"
    declared = element("DataField", name=name, optype=optype, dataType=TYPES[name])
    if name == "c" and chance.random() < 0.6:
        declared.extend([element("Value", value=value) for value in values[:3]])
    if name in ("x", "f") and chance.random() < 0.3:
        closure = chance.choice(["openOpen", "openClosed", "closedOpen", "closedClosed"])
        declared.append(element("Interval", closure=closure, leftMargin="0.1", rightMargin="2"))
    if name in ("c", "n") and chance.random() < 0.3:
        role = chance.choice(["missing", "invalid"])
        declared.append(element("Value", value=values[3], property=role))
    treatment = chance.choice(["returnInvalid", "asIs", "asMissing", "asValue"])
    mining = element(
        "MiningField",
        name=name,
        invalidValueTreatment=treatment,
        invalidValueReplacement=chance.choice(values) if treatment == "asValue" else None,
        missingValueReplacement=chance.choice([None, None, None, values[1]]),
    )
    if continuous and chance.random() < 0.3:
        outliers = chance.choice(["asMissingValues", "asExtremeValues"])
        mining.attrib |= {"outliers": outliers, "lowValue": values[1], "highValue": "2"}
    return declared, mining


def _derived(chance):
    def derived(name, data_type, expression):
        optype = "categorical" if data_type == "string" else "continuous"
        return element("DerivedField", expression, name=name, optype=optype, dataType=data_type)

    def constant(text, data_type="string"):
        return element("Constant", text=text, dataType=data_type)

    def apply(function, *terms):
        return element("Apply", *terms, function=function)

    def some(*texts):
        return chance.choice([None, *texts])

    rows = [
        element("row", element("key", text=text), element("code", text=str(at)))
        for at, text in enumerate(TEXTS[:3])
    ]
    table = element("FieldColumnPair", field="c", column="key"), element("InlineTable", *rows)
    gaps = {"mapMissingTo": some("1"), "defaultValue": some("3")}
    c, x = (element("FieldRef", field=name) for name in "cx")
    rare = apply(chance.choice(["isIn", "isNotIn"]), c, *map(constant, TEXTS[1:3]))
    gap = apply(chance.choice(["isMissing", "isNotMissing"]), x)
    return [
        derived("single", "float", x),
        derived("widened", "double", element("FieldRef", field="f", mapMissingTo=some("0.1"))),
        derived("code", "integer", element("MapValues", *table, outputColumn="code", **gaps)),
        derived("grouped", "string", apply("if", rare, constant("e"), c)),
        derived("hot", "double", element("NormDiscrete", field="c", value="a")),
        derived("gap", "integer", apply("if", gap, *(constant(n, "integer") for n in "12"))),
    ]


def _node(chance, predicate, name):
    counts = {label: chance.randrange(1, 9) for label in "pqr"}
    node = element(
        "Node",
        predicate,
        *(element("ScoreDistribution", value=k, recordCount=str(n)) for k, n in counts.items()),
        id=name,
        score=chance.choice("pqr"),
        recordCount=str(sum(counts.values())),
    )
    if len(name) < 3 and (name == "0" or chance.random() < 0.6):
        field = chance.choice([*TYPES, *DERIVED])
        for at in range(width := chance.randint(1, 3)):
            node.append(_node(chance, _predicate(chance, field), f"{name}{at}"))
        node.set("defaultChild", f"{name}{chance.randrange(width)}")
    return node


def _predicate(chance, field, depth=0):
    if chance.random() < 0.3:
        field = chance.choice([*TYPES, *DERIVED])
    values, draw = VALUES[DERIVED.get(field, field)], chance.random()
    if draw < 0.06:
        return element(chance.choice(["True", "False"]))
    if draw < 0.4 and depth < 2:
        terms = [_predicate(chance, field, depth + 1) for _ in range(chance.randint(2, 3))]
        connective = chance.choice(["and", "or", "xor", "surrogate"])
        return element("CompoundPredicate", *terms, booleanOperator=connective)
    is_text = values is TEXTS
    if draw < 0.55 and field != "flag":
        texts = ['"{}"'.format(v.replace('"', '\\"')) if is_text else v for v in values]
        kind = "string" if is_text else "int" if field in ("n", "code", "gap") else "real"
        array = element("Array", text=" ".join(chance.sample(texts, 2)), type=kind)
        operator = chance.choice(["isIn", "isNotIn"])
        return element("SimpleSetPredicate", array, field=field, booleanOperator=operator)
    operators = ["equal", "notEqual", "isMissing", "isNotMissing"]
    if not is_text and field != "flag":
        operators += ["lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual"] * 2
    operator = chance.choice(operators)
    value = None if operator.endswith("Missing") else chance.choice(values)
    return element("SimplePredicate", field=field, operator=operator, value=value)
