"""Answers a yes-or-no question with a chance: a logistic regression whose numbers are in `weights.txt`."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from math import tanh

Features = set[str]
BIAS = "#bias"
"""The feature that every question has."""


@cache
def table() -> dict[str, dict[str, float]]:
    """For each question, the weight of each feature."""
    questions: dict[str, dict[str, float]] = {}
    weights: dict[str, float] = {}
    with (files(__package__) / "weights.txt").open(encoding="utf-8") as lines:
        for line in lines:
            weight, _, feature = line.rstrip("\n").partition(" ")
            if weight == "#":
                weights = questions[feature] = {}
            else:
                weights[feature] = float(weight)
    return questions


def chance(question: str, features: Iterable[str]) -> float:
    weights = table()[question]
    score = sum(weights[feature] for feature in weights.keys() & {BIAS, *features})
    return (1 + tanh(round(score, 2) / 2)) / 2
