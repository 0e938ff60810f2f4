"""Gives each option of a choice its chance: a logistic regression whose numbers are in `weights.txt`."""

from collections.abc import Hashable, Sequence
from functools import cache
from importlib.resources import files
from math import exp
from sys import intern
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T", bound=Hashable)


class Option(NamedTuple, Generic[T]):
    value: T
    kind: str = ""
    """Names its weights. Without a kind, it is the option against which the others are measured."""
    features: frozenset[str] = frozenset()


@cache
def table() -> dict[str, dict[str, float]]:
    """For each kind of option, the weight of each feature."""
    kinds: dict[str, dict[str, float]] = {}
    weights: dict[str, float] = {}
    with (files(__package__) / "weights.txt").open(encoding="utf-8") as lines:
        for line in lines:
            weight, _, feature = line.rstrip("\n").partition(" ")
            if weight == "#":
                weights = kinds[feature] = {}
            else:
                weights[intern(feature)] = float(weight)
    return kinds


def chances(options: Sequence[Option[T]]) -> dict[T, float]:
    """Options with the same value share their chances."""
    weights = table()
    scores = [round(sum(filter(None, map(weights.get(it.kind, {}).get, it.features))), 2) for it in options]
    highest = max(scores, default=0)
    odds = [exp(score - highest) for score in scores]
    found: dict[T, float] = {}
    total = sum(odds)
    for option, each in zip(options, odds, strict=True):
        found[option.value] = found.get(option.value, 0) + each / total
    return found


def best(options: Sequence[Option[T]]) -> tuple[T, float]:
    return max(chances(options).items(), key=lambda each: each[1])
