"""Logistic regression on bags. A reply's label speaks of the whole mail, so a bag is a yes if any of its members is."""

from collections import Counter

import numpy as np
from scipy import optimize, sparse

from pbem.reading.language.estimates.weights import BIAS

LEAST_WEIGHT = 0.1


def fit(examples, restraint, subsets):
    """For each subset, the weights under which its labels are likeliest, less `restraint` times half their squares.

    An example is a bag of feature sets and a label, and a subset says of each example whether it counts.
    """
    seen = Counter(feature for bag, _ in examples for feature in set().union(*bag))
    names = [BIAS, *sorted(feature for feature, count in seen.items() if count > 1)]
    columns = {name: at for at, name in enumerate(names)}
    rows = [[0, *sorted(filter(None, map(columns.get, features)))] for bag, _ in examples for features in bag]
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_matrix((np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), len(names)))
    bag_of = np.repeat(np.arange(len(examples)), [len(bag) for bag, _ in examples])
    is_yes = np.array([label for _, label in examples])

    def loss(weights, counts):
        scores = matrix @ weights
        surprise = np.bincount(bag_of, np.logaddexp(0, scores)) + 1e-9  # at a no from every member
        any_yes = -np.expm1(-surprise)
        slopes = (counts * np.where(is_yes, -np.exp(-surprise) / any_yes, 1))[bag_of] * (1 + np.tanh(scores / 2)) / 2
        total = counts @ np.where(is_yes, -np.log(any_yes), surprise) + restraint * weights @ weights / 2
        return total, matrix.T @ slopes + restraint * weights

    fitted = []
    for subset in subsets:
        start, counts = np.zeros(len(names)), np.array(subset, float)
        best = optimize.minimize(loss, start, (counts,), "L-BFGS-B", jac=True, options={"ftol": 1e-6}).x
        fitted.append({name: round(float(w), 2) for name, w in zip(names, best, strict=True) if abs(w) >= LEAST_WEIGHT})
    return fitted
