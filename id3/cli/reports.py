"""Reports as JSON. Labels and values stay in arrays, as an object's keys could only be text."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import attrs

import id3
from id3.tree.text import format_condition


def dumps(report: object, *, indent: int | None = 2) -> str:
    """Standard JSON, which has no infinity or NaN: the one is written as text, the other null.

    Dates and times are written as ISO text.
    """
    return json.dumps(_finite(report), indent=indent, ensure_ascii=False)


def _finite(item: object) -> object:
    if isinstance(item, dict):
        return {key: _finite(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return list(map(_finite, item))
    if isinstance(item, float) and not math.isfinite(item):
        return None if math.isnan(item) else str(item)
    return item.isoformat() if isinstance(item, date) else item


def evaluation(result: "id3.Evaluation[Any]") -> dict[str, Any]:
    """What `evaluate` found."""
    return {
        "rows": result.rows,
        "accuracy": result.accuracy,
        "baseline": result.baseline,
        "balanced_accuracy": result.balanced_accuracy,
        **{name: getattr(result, name) for name in ("auc", "log_loss", "brier", "cost")},
        "unknown": result.unknown,
        "macro": attrs.asdict(result.macro),
        "weighted": attrs.asdict(result.weighted),
        "per_class": [
            {"label": label, **attrs.asdict(scores)} for label, scores in result.per_class.items()
        ],
        "confusion": [
            {"actual": actual, "predicted": predicted, "rows": rows}
            for (actual, predicted), rows in result.confusion.items()
            if rows
        ],
    }


def cross_validation(result: "id3.CrossValidation[Any]") -> dict[str, Any]:
    """What `cross_validate` found."""
    folds = zip(result.folds, result.sizes, strict=True)
    return {
        "accuracy": result.accuracy,
        "auc": result.auc,
        "pooled": evaluation(result.pooled),
        "folds": [evaluation(fold) | attrs.asdict(size) for fold, size in folds],
    }


def validation_curve(result: "id3.ValidationCurve[Any]") -> dict[str, Any]:
    """What `validation_curve` found."""
    return {"budgets": [{"max_leaves": n} | cross_validation(each) for n, each in result.items()]}


def segments(result: "id3.Segments[Any]") -> dict[str, Any]:
    """What `segments` found."""
    return {"of": result.of, "segments": list(map(attrs.asdict, result))}


def gains(result: "id3.Gains") -> dict[str, Any]:
    """What `gains` found."""
    fields = ("gain", "ratio", "remainder", "split_information")
    return {
        "entropy": result.entropy,
        "features": [
            {"name": name, **{field: getattr(gain, field) for field in fields}}
            for name, gain in result.items()
        ],
    }


def explanation(result: "id3.Explanation[Any]") -> dict[str, Any]:
    """What `explain` found."""
    return {
        "label": result.label,
        "node": result.node,
        "known": result.known,
        **({"override": True} if result.override else {}),
        "counts": _counts(result.counts),
        "steps": [
            {
                "feature": step.feature,
                "value": step.value,
                "condition": format_condition(step.feature, step.condition),
                "known": step.known,
                "counts": _counts(step.counts),
            }
            for step in result.steps
        ],
    }


def _counts(counts: Mapping[Any, float]) -> list[dict[str, Any]]:
    return [{"label": label, "weight": weight} for label, weight in counts.items()]


def changes(found: "Sequence[id3.Change[Any]]", example: object, complete: bool) -> dict[str, Any]:
    """Some regions, whether they are all, and a row on which the trees differ."""
    listed = list(map(_change, found))
    return {"differ": bool(found), "example": example, "complete": complete, "changes": listed}


def changes_on_rows(
    found: "Sequence[id3.Change[Any]]", listed: "Sequence[id3.Change[Any]]"
) -> dict[str, Any]:
    """The figures of all the regions that hold rows, and those regions that are `listed`."""
    from id3.reason.difference import total

    fields = [
        "rows",
        "share",
        *(["mends", "breaks"] if found and found[0].mends is not None else []),
    ]
    return {
        "differ": bool(found),
        **{field: total(found, field) for field in fields},
        "complete": len(listed) == len(found),
        "changes": [_change(each) | {f: getattr(each, f) for f in fields} for each in listed],
    }


def _change(change: "id3.Change[Any]") -> dict[str, Any]:
    conditions = [format_condition(*each) for each in change.conditions]
    return {"conditions": conditions, "old": change.old, "new": change.new}
