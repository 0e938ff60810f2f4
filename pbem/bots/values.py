"""What a seat's position is worth once the year's trading is over: a weighted sum of a few amounts of money."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from pbem.bots.forecast import Forecast, between, forecast
from pbem.engine.state import Board


class Terms(NamedTuple):
    """The amounts that describe a position, or the weight of each."""

    cash: float = 0.0
    income: float = 0.0
    """This year's dividends."""
    later: float = 0.0
    """The dividends to expect after this year's."""
    presidencies: float = 0.0
    """One step of the dividend track for each."""
    level: float = 0.0
    """For each share, the price that all shares would reach if all cash were spent evenly."""
    sell_off: float = 0.0
    """What the shares would bring if all holders sold in rounds."""
    sell_alone: float = 0.0
    """What they would bring if nobody else sold."""
    top_price: float = 0.0
    """Each share at today's selling price."""
    first_price: float = 0.0
    """Each share at the first price of the ladder."""
    first_share: float = 0.0
    """The selling price of each company held."""
    companies: float = 0.0
    """One step of the price ladder for each company held."""
    partners: float = 0.0
    """One step of the price ladder for each share and each other holder of its company."""


_HOLDING = Terms._fields.index("sell_off")
"""The terms from here on depend only on who holds how many shares."""


class Appraiser:
    """Values the positions that can follow from a board within its year."""

    def __init__(self, board: Board, weights: Terms) -> None:
        self.weights = weights
        self.forecast = ahead = forecast(board.rules)
        later = ahead.later[board.rules.years - board.year]
        self.level = _price_level(board, ahead)
        self.extra = board.rules.presidency.extra_dividends
        self.per_share = [
            weights.income * dividend + weights.later * more for dividend, more in zip(ahead.track, later, strict=True)
        ]
        """By space: the worth of a share's dividends."""
        self.per_presidency = weights.presidencies * ahead.track_step
        self._holding_weights = weights[_HOLDING:]

    def holdings(self, held: Sequence[int]) -> tuple[dict[int, float], float]:
        """For one company, without dividends and `level`: the worth of each holding by its size, and of all."""
        return _holdings(self.forecast, self._holding_weights, tuple(sorted(filter(None, held))))

    def values(self, board: Board, drift: dict[str, float]) -> list[float]:
        """By seat. `drift` says how many spaces each marker is still expected to move before it pays."""
        values = [self.weights.cash * cash for cash in board.cash]
        for company, held in board.shares.items():
            dividends = between(self.per_share, self.forecast.spaces[board.dividends[company]] + drift.get(company, 0))
            per_share, by_size = dividends + self.weights.level * self.level, self.holdings(held)[0]
            for seat, own in enumerate(held):
                if own:
                    values[seat] += by_size[own] + own * per_share
            if (president := board.presidents[company]) is not None:
                values[president] += self.per_presidency + self.extra * dividends
        return values


def _price_level(board: Board, ahead: Forecast) -> float:
    money = (sum(board.cash) + sum(ahead.sums[sum(held)] for held in board.shares.values())) / len(board.shares)
    out = min(bisect_right(ahead.sums, money), len(ahead.prices)) - 1
    return between(ahead.prices, out - 1 + (money - ahead.sums[out]) / ahead.prices[out])


@lru_cache(maxsize=4096)
def _holdings(ahead: Forecast, weights: tuple[float, ...], held: tuple[int, ...]) -> tuple[dict[int, float], float]:
    by_size = {own: sum(map(mul, weights, holding_terms(ahead, own, held))) for own in set(held)}
    return by_size | {0: 0.0}, sum(by_size[own] for own in held)


def holding_terms(ahead: Forecast, own: int, held: Sequence[int]) -> tuple[float, ...]:
    """`held` lists the holdings above 0, with `own` among them."""
    out = left = sum(held)
    sell_off, sold, sellers = 0.0, 0, len(held)
    for size in sorted(held):
        if size > own:
            break
        gone = (size - sold) * sellers
        sell_off += (ahead.sums[left] - ahead.sums[left - gone]) / sellers
        left, sold, sellers = left - gone, size, sellers - 1
    top, step = ahead.prices[out - 1], ahead.price_step
    sell_alone = ahead.sums[out] - ahead.sums[out - own]
    return sell_off, sell_alone, own * top, own * ahead.prices[0], top, step, own * (len(held) - 1) * step
