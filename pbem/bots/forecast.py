"""What can be worked out from the rules alone: sums of prices, and the dividends to expect."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from pbem.engine.rules import Rules


class Forecast:
    """A marker is given by its space on the track, counted from 0."""

    def __init__(self, rules: Rules) -> None:
        self.prices = rules.share_prices
        self.sums = (0, *accumulate(self.prices))
        """By the number of shares out: what they cost together."""
        self.track = rules.dividends.track
        self.spaces = {dividend: space for space, dividend in enumerate(self.track)}
        self.price_step = (max(self.prices) - min(self.prices)) / max(1, len(self.prices) - 1)
        self.track_step = (self.track[-1] - self.track[0]) / max(1, len(self.track) - 1)
        self.later = self._later(rules)
        """By years left and space: what a share can expect after this year's payment, if nobody plays a card."""

    def moved(self, space: int, by: int) -> int:
        return max(0, min(len(self.track) - 1, space + by))

    def _later(self, rules: Rules) -> list[list[float]]:
        def after_event(values: Sequence[float]) -> list[float]:
            return [self._after_event(rules, values, space) for space in range(len(self.track))]

        dice = [rules.dividends.die(dividend) for dividend in self.track]
        later = [after_event(self.track)]
        for _ in range(rules.years - 1):
            paid = [dividend + more for dividend, more in zip(self.track, later[-1], strict=True)]
            rolled = [sum(paid[self.moved(space, face)] for face in die) / len(die) for space, die in enumerate(dice)]
            later.append(after_event(rolled))
        return later

    def _after_event(self, rules: Rules, values: Sequence[float], space: int) -> float:
        """The other markers are taken to stand anywhere on the track."""
        height = (space + 1) / (len(self.track) + 1)
        others = (len(rules.companies) - 1) / 2
        struck = {"all": 1.0, "highest": height**others, "lowest": (1 - height) ** others}
        changes = [struck[e.companies] * (values[self.moved(space, e.move)] - values[space]) for e in rules.events]
        return values[space] + sum(changes) / len(changes)


@lru_cache(maxsize=32)
def forecast(rules: Rules) -> Forecast:
    return Forecast(rules)


def between(values: Sequence[float], place: float) -> float:
    """The value at a place that need not be whole, cut to the ends of the list."""
    place = max(0.0, min(len(values) - 1.0, place))
    low = int(place)
    return values[low] if low == place else values[low] + (place - low) * (values[low + 1] - values[low])


def roughly(amount: float, digits: int) -> int:
    """An estimate, rounded to so many leading digits."""
    return round(float(f"{amount:.{digits}g}"))
