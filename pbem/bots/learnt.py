"""What the hard bot has learnt, as `training` wrote it to learnt.json."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from pbem.bots.values import Terms
from pbem.engine.state import Board

FILE_NAME = "learnt.json"


class Lesson(NamedTuple):
    weights: Terms
    luck: float
    """How far final cash strays from a position's value, as a multiple of the price level."""


def lesson_for(board: Board) -> Lesson:
    """That of the nearest table size and number of years left."""
    lessons = _lessons()
    by_years_left = lessons[min(lessons, key=lambda size: abs(size - len(board.cash)))]
    return by_years_left[min(board.rules.years - board.year, len(by_years_left) - 1)]


@cache
def _lessons() -> dict[int, list[Lesson]]:
    stored = json.loads(files("pbem.bots").joinpath(FILE_NAME).read_text(encoding="utf-8"))
    return {int(size): [Lesson(Terms(*row[:-1]), row[-1]) for row in rows] for size, rows in stored["players"].items()}
