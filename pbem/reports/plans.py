"""Groups a turn's orders into the clauses that `parts/plans.j2` puts into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from pbem.engine.orders import Influence, Order, Pass


@dataclass(frozen=True, slots=True)
class Phrase:
    """Orders in a row that share a verb."""

    verb: str
    """BID, BUY, SELL, RAISE or LOWER. A trade with second choices has the verb of its first."""
    orders: list[tuple[Order, int]]
    """Each with how often it is given."""


def clauses(orders: Sequence[Order]) -> list[Phrase]:
    """Empty for a pass."""
    moves = (order for order in orders if not isinstance(order, Pass))
    return [Phrase(verb, _counted(list(run))) for verb, run in groupby(moves, lambda order: str(order).split()[0])]


def _counted(run: list[Order]) -> list[tuple[Order, int]]:
    if isinstance(run[0], Influence):
        return [(card, run.count(card)) for card in dict.fromkeys(run)]
    return [(order, 1) for order in run]
