"""The learner as the textbook writes it: one node at a time, with no arrays and no tricks."""

import math
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum
from types import SimpleNamespace
from typing import NamedTuple

import attrs

from id3 import TEXTBOOK, Categories, IsMissing, Leaf, Schema, Split, Threshold

TIE = 1e-9


class Row(NamedTuple):
    cells: dict
    label: object
    weight: float


class Offer(NamedTuple):
    test: object
    parts: list
    gain: float
    charge: float = 0


def oracle(rows, names, repeats=None, config=TEXTBOOK, kinds=None, hindsight=None):
    """The tree that `id3.fit` should grow, before any second try or pruning."""
    weights = repeats or [1] * len(rows)
    *features, label = names
    rows = [
        Row(dict(zip(features, row, strict=False)), row[-1], weight)
        for row, weight in zip(rows, weights, strict=True)
        if weight
    ]
    kinds = {name: kinds or kind_of(rows, name) for name in features}
    schema = Schema(features, kinds.values(), label)
    flags = {name for name in features if kinds[name] == "numeric" and is_flag(rows, name)}
    kinds |= dict.fromkeys(flags, "flag")
    if config.min_leaf < 1:
        config = SimpleNamespace(
            **attrs.asdict(config) | {"min_leaf": config.min_leaf * total(rows)}
        )
    for name in features:
        rows = as_text(rows, name) if kinds[name] == "categorical" else as_dates(rows, name)
        rows = pooled(rows, name) if config.charge and kinds[name] == "categorical" else rows

    hindsight = hindsight or dict.fromkeys(features, 0)
    large = total(rows) / 128

    def id3(rows, depth, standing):
        counts = tally(rows)
        offers = {name: best_split(rows, name, kinds[name], config) for name in features}
        gains = {
            name: offer.gain - offer.charge
            for name, offer in offers.items()
            if offer and eligible(offer, kinds[name], total(rows), large, config)
        }
        if len(counts) == 1 or depth == config.max_depth or not gains:
            return Leaf(majority(counts), counts=counts, schema=schema)
        credit = config.memory / total(rows)
        merits = {n: gain + credit * max(standing[n], hindsight[n]) for n, gain in gains.items()}
        name = best_feature(merits, offers, config)
        best = max(*gains.values(), 2 * credit, TIE)
        standing = {n: (old + max(gains.get(n, 0), 0) / best) / 2 for n, old in standing.items()}
        test, parts, *_ = offers[name]
        children = [id3(part, depth + 1, standing) for part in parts]
        return Split(
            name, without_rare(test), children, label=majority(counts), counts=counts, schema=schema
        )

    return id3(rows, 0, dict.fromkeys(features, 0))


def kind_of(rows, name):
    types = {type(row.cells[name]) for row in rows} - {type(None)}
    return "categorical" if types <= {str, bool} else "numeric"


def is_flag(rows, name):
    return all(row.cells[name] in (0, 1) for row in rows)


def replaced(rows, name, change):
    return [row._replace(cells={**row.cells, name: change(row.cells[name])}) for row in rows]


def as_dates(rows, name):
    """Times without a zone are dates if all are at midnight."""
    times = [cell for row in rows if isinstance(cell := row.cells[name], datetime)]
    if any(each.tzinfo or each.time() != time() for each in times):
        return rows
    return replaced(rows, name, lambda cell: cell.date() if isinstance(cell, datetime) else cell)


def as_text(rows, name):
    """Times that are to be categories are their ISO text."""

    def text(cell):
        if isinstance(cell, datetime) and cell.tzinfo:
            return str(cell.astimezone(UTC))
        return str(cell).removesuffix(" 00:00:00") if isinstance(cell, date) else cell

    return replaced(rows, name, text)


RARE = "\U0010ffff"  # stands for the pooled categories, after all others


def pooled(rows, name):
    seen = Counter()
    for row in rows:
        seen[row.cells[name]] += row.weight
    rare = {value for value, times in seen.items() if times < 5 and value is not None}
    return replaced(rows, name, lambda v: RARE if v in rare else v) if len(rare) > 16 else rows


def without_rare(test):
    if not isinstance(test, Categories) or not test.knows(RARE):
        return test
    return Categories([set(group) - {RARE} for group in test.groups], test.route(RARE))


def tally(rows):
    counts = Counter()
    for row in rows:
        counts[row.label] += row.weight
    return {label: counts[label] for label in sorted(counts, key=label_rank)}


def label_rank(label):
    return list(type(label)).index(label) if isinstance(label, Enum) else label


def majority(counts):
    return next(key for key, weight in counts.items() if weight >= max(counts.values()) * (1 - TIE))


def total(rows):
    return sum(row.weight for row in rows)


def entropy(weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights)


def impurity(rows, config):
    weights = tally(rows).values()
    if config.criterion == "gini":
        return 1 - sum((w / sum(weights)) ** 2 for w in weights)
    return entropy(weights)


def eligible(offer, kind, weight, large, config):
    slack = min(math.log2(weight / large), 0 if kind == "numeric" else 2) / weight
    pays = not config.charge or offer.gain - offer.charge + slack >= -TIE
    return pays and offer.gain >= config.min_gain - TIE


def best_feature(merits, offers, config):
    if config.criterion == "gain_ratio":
        merits = {
            name: merit / (information(offers[name]) + config.charge) if merit > 0 else merit
            for name, merit in merits.items()
            if merit >= sum(merits.values()) / len(merits) - TIE
        }
    return next(name for name, merit in merits.items() if merit >= max(merits.values()) - TIE)


def information(offer):
    return entropy(list(map(total, offer.parts)))


def best_split(rows, name, kind, config):
    """A feature's first split among those of the highest gain."""
    values = sorted({row.cells[name] for row in rows}, key=lambda value: (value is None, value))
    if len(values) < 2:
        return None
    if kind == "flag":
        parted = not config.group or any(groupings(rows, name, values, config))
        offers, ways = scored(rows, name, [Threshold(0.5)] * parted, config), 1
    elif kind == "numeric":
        offers = scored(rows, name, thresholds(values), config)
        ways = sum(getattr(offer.test, "missing", 1) != 0 for offer in offers)
    elif config.group:
        offers = scored(rows, name, groupings(rows, name, values, config), config)
        ways = 2 ** (len(values) - 1) - 1
    else:
        offers, ways = scored(rows, name, [Categories(zip(values))], config), 1
    if not offers:
        return None
    test, parts, gain, _ = next(o for o in offers if o.gain >= max(p.gain for p in offers) - TIE)
    if config.route_unknown:
        heaviest = majority(dict(enumerate(map(total, parts))))
        if isinstance(test, Categories):
            test = Categories(test.groups, heaviest)
        elif isinstance(test, Threshold) and test.missing is None:
            test = Threshold(test.value, heaviest)
    return Offer(test, parts, gain, config.charge * math.log2(max(ways, 1)) / total(rows))


def scored(rows, name, tests, config):
    offers = []
    for test in tests:
        parts = [[] for _ in range(test.arity)]
        for row in rows:
            parts[test.route(row.cells[name])].append(row)
        if all(total(part) >= config.min_leaf * (1 - TIE) for part in parts):
            remainder = sum(total(part) * impurity(part, config) for part in parts) / total(rows)
            offers.append(Offer(test, parts, impurity(rows, config) - remainder))
    return offers


def midpoint(low, high):
    if isinstance(low, date) and not isinstance(low, datetime):
        return low + (high - low) // 2
    if isinstance(low, datetime):
        epoch = datetime(1970, 1, 1, tzinfo=low.tzinfo and UTC)
        low, high = low - epoch, high - epoch
        middle = low + (high - low) // 2
        units = "days", "hours", "minutes", "seconds", "milliseconds", "microseconds"
        cut = (middle - middle % timedelta(**{unit: 1}) for unit in units)
        return epoch + next(each for each in cut if each >= low)
    low, high = float(low), float(high)
    middle = float(f"{(low + high) / 2 if abs(low + high) < math.inf else low / 2 + high / 2:.15g}")
    if math.isfinite(middle) and low <= middle < high:
        return middle
    return low if math.isfinite(low) else math.nextafter(high, -math.inf)


def thresholds(values):
    present = [value for value in values if value is not None]
    for middle in map(midpoint, present, present[1:]):
        for missing in (0, 1) if None in values else (None,):
            yield Threshold(middle, missing)
    if None in values:
        yield IsMissing()


def groupings(rows, name, values, config):
    having = {value: [row for row in rows if row.cells[name] == value] for value in values}
    if max(map(total, having.values())) < max(config.min_leaf, 2 * config.charge) * (1 - TIE):
        return
    counts = tally(rows)
    for label in sorted(counts, key=lambda label: -counts[label])[: 3 if len(counts) > 2 else 1]:
        share = {v: tally(part).get(label, 0) / total(part) for v, part in having.items()}
        order = sorted(values, key=share.get)
        for cut in range(1, len(order)):
            yield Categories(sorted((order[:cut], order[cut:]), key=lambda g: values[0] not in g))
