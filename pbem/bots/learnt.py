"""What the hard bot has learnt, as `tools.bots.training` wrote it to learnt.json."""

import json
from functools import cache
from importlib.resources import files
from math import exp, log
from statistics import fmean
from typing import NamedTuple

from pbem.bots.values import Terms
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.engine.state import Board

FILE_NAME = "learnt.json"
FACE_VALUE = Terms(cash=1.0, income=1.0, later=1.0, sell_off=1.0)
"""The weights before any learning: all money counts the same, whenever it comes."""


class Lesson(NamedTuple):
    weights: Terms
    luck: float
    """How far final cash strays from a position's value, as a multiple of the price level."""


def lesson_for(board: Board) -> Lesson:
    """That of the nearest table size and number of years left.

    It was learnt under the default rules, so the more a game's money differs, the more `FACE_VALUE` takes its place.
    """
    lessons = _lessons()
    by_years_left = lessons[min(lessons, key=lambda size: abs(size - len(board.cash)))]
    learnt, luck = by_years_left[min(board.rules.years - board.year, len(by_years_left) - 1)]
    pairs = zip(_proportions(board.rules), _proportions(DEFAULT_RULES), strict=True)
    trust = exp(-sum((ours - usual) ** 2 for ours, usual in pairs))
    return Lesson(Terms(*(trust * a + (1 - trust) * b for a, b in zip(learnt, FACE_VALUE, strict=True))), luck)


def _proportions(rules: Rules) -> list[float]:
    """As logarithms: dividends against prices, starting cash against the whole market, last price against first."""
    prices = rules.share_prices
    dividends = fmean(rules.dividends.track) / fmean(prices)
    cash = rules.starting_cash / (len(rules.companies) * sum(prices))
    return [log(max(ratio, 1e-6)) for ratio in (dividends, cash, prices[-1] / prices[0])]


@cache
def _lessons() -> dict[int, list[Lesson]]:
    stored = json.loads(files("pbem.bots").joinpath(FILE_NAME).read_text(encoding="utf-8"))
    return {int(size): [Lesson(Terms(*row[:-1]), row[-1]) for row in rows] for size, rows in stored["players"].items()}
