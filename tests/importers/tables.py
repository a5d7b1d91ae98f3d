"""A table for other programs to learn from, and rows that try what they learnt."""

import math

import numpy as np
import pandas as pd


def table(rows=600, *, gaps=False):
    """Features of each type, and three labels that depend on them all."""
    chance = np.random.default_rng(0)
    cities = ["Leeds", "São Paulo", "York", "Hull", "Ely"]
    frame = pd.DataFrame(
        {
            "amount": chance.normal(0, 50, rows).round(3),
            "visits": chance.integers(0, 12, rows),
            "city": chance.choice(cities, rows, p=[0.4, 0.3, 0.2, 0.06, 0.04]),
            "size": chance.choice(["S", "M", "L"], rows),
            "branch": chance.choice([10, 20, 35, 40], rows),
            "member": chance.random(rows) < 0.5,
        }
    )
    if gaps:
        for name in ("amount", "city"):
            frame.loc[chance.random(rows) < 0.12, name] = math.nan
    score = frame.amount.fillna(90) / 50 + (frame.visits > 6) + (frame["size"] == "M")
    score += 2 * frame.city.isin(["Hull", "York"]) - 2 * frame.city.isna()
    score += frame.member * 1.0 - (frame.branch == 20) + chance.normal(0, 0.5, rows)
    return frame, pd.Series(np.select([score > 2, score > 0.7], ["yes", "maybe"], "no"), name="y")


def beside(cut):
    """A number, the float32s about it, the points half way between, and each one's neighbours."""
    near = np.float32(cut)
    below, above = (float(np.nextafter(near, np.float32(to))) for to in (-np.inf, np.inf))
    near = float(near)
    points = [float(cut), below, near, above, (below + near) / 2, (near + above) / 2]
    return [math.nextafter(x, to) for x in points for to in (-math.inf, x, math.inf)]


def on_every_edge(rows, tree, cuts, *, gaps=(), unseen=(), whole=()):
    """The rows; and for each split, one that reaches it, with each telling cell in its column.

    `cuts` are the source's own thresholds. Columns in `gaps` are also tried with a gap, those in
    `unseen` with a new value, and those in `whole` with integers only.
    """
    import id3
    from id3.tree.predict import follow

    cuts = np.array([cut for cut in cuts if math.isfinite(cut)])
    found = rows.to_dict("records")
    reaching = {id(node): (node, row) for row in found for node in follow(tree, row)[:-1]}
    for split, row in reaching.values():
        name = split.feature
        cells = rows[name].dropna().unique().tolist()[:6]
        if isinstance(split.test, id3.Threshold) and rows[name].dtype != bool:
            cut = split.test.value
            cells += beside(cut) + beside(cuts[abs(cuts - cut).argmin()])
            if name in whole:
                cells = sorted({way(cell) for cell in cells for way in (math.floor, math.ceil)})
        cells += [math.nan] * (name in gaps)
        cells += ["unseen" if isinstance(cells[0], str) else 99] * (name in unseen)
        found += [row | {name: cell} for cell in cells]
    for name in gaps:
        found += [row | {name: math.nan} for row in found[:60]]
    return pd.DataFrame(found)
