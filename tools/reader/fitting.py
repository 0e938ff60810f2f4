"""Fits the weights of one question: those under which the right options are likeliest, with small weights preferred."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from tools.reader.lessons import Lesson

Floats = NDArray[np.float64]
_LEAST_WEIGHT = 0.15
_COMMON = 12
"""A feature that is seen so often may also count against a kind. A rarer one counts only where it was right twice."""


def fit(lessons: Sequence[Lesson], restraint: float) -> dict[str, dict[str, float]]:
    """For each kind of option, the weight of each feature."""
    lessons = [each for each in lessons if 0 < sum(it.value in each.right for it in each.options) < len(each.options)]
    options = [option for lesson in lessons for option in lesson.options]
    kinds = {kind: at for at, kind in enumerate(sorted({option.kind for option in options}))}
    rows = {features: at for at, features in enumerate(dict.fromkeys(option.features for option in options))}
    names = {name: at for at, name in enumerate(sorted(set().union(*rows)))}
    columns = np.array([names[name] for features in rows for name in features])
    starts = np.cumsum([0, *map(len, rows)])
    has = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(rows), len(names))).sorted_indices()
    row_of, kind_of = np.array([(rows[option.features], kinds[option.kind]) for option in options]).T
    lesson_of = np.repeat(np.arange(len(lessons)), [len(each.options) for each in lessons])
    is_right = np.array([option.value in lesson.right for lesson in lessons for option in lesson.options])
    importance = np.array([lesson.weight for lesson in lessons])

    def by_feature_and_kind(values: Floats) -> Floats:
        summed = np.bincount(row_of * len(kinds) + kind_of, values, len(rows) * len(kinds))
        return np.asarray(has.T @ summed.reshape(len(rows), len(kinds)))

    share = is_right / np.bincount(lesson_of, is_right)[lesson_of]
    seen, seen_right = by_feature_and_kind(np.ones(len(options))), by_feature_and_kind(share)
    is_free = (seen_right > 1.01) | (seen >= (2 if len(kinds) < 10 else _COMMON))
    used = np.count_nonzero(is_free, axis=1) > 0
    has, is_free, kept = has[:, used], is_free[used], [name for name, at in names.items() if used[at]]
    table = np.zeros(is_free.shape)

    def loss(weights: Floats) -> tuple[float, Floats]:
        table[is_free] = weights
        odds = np.exp(np.clip((has @ table)[row_of, kind_of], -50, 50))
        of_all, of_right = np.bincount(lesson_of, odds), np.bincount(lesson_of, odds * is_right)
        slopes = importance[lesson_of] * odds * (1 / of_all[lesson_of] - is_right / of_right[lesson_of])
        total = importance @ np.log(of_all / of_right) + restraint * weights @ weights / 2
        return total, by_feature_and_kind(slopes)[is_free] + restraint * weights

    start = np.zeros(is_free.sum())
    table[is_free] = optimize.minimize(loss, start, method="L-BFGS-B", jac=True, options={"maxiter": 70}).x
    is_free &= abs(table) >= _LEAST_WEIGHT  # the rest are fitted again, to make up for those that go
    start, table[:] = table[is_free], 0
    table[is_free] = optimize.minimize(loss, start, method="L-BFGS-B", jac=True, options={"maxiter": 40}).x
    return {
        kind: {kept[row]: round(float(table[row, at]), 2) for row in np.flatnonzero(is_free[:, at])}
        for kind, at in kinds.items()
        if kind
    }
