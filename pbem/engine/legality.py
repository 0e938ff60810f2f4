"""Which orders are not allowed, as far as that can be known before they run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import auto

from pbem.engine.orders import Bid, Buy, Influence, Order, Plan, Sell, trades_of
from pbem.engine.reasons import Reason
from pbem.engine.rules import Rules
from pbem.engine.state import Phase, View


class Illegal(Reason):
    TWO_BIDS = auto()
    BID_TOO_LOW = auto()
    NO_SUCH_COMPANY = auto()
    NO_AUCTION = auto()
    BUY_IN_FINAL = auto()
    MIN_IN_FINAL = auto()
    PLAN_IN_FINAL = auto()
    BID_OVER_CASH = auto()
    CARD_NOT_HELD = auto()


@dataclass(frozen=True, slots=True)
class Objection:
    index: int
    """Which of the orders is meant."""
    reason: Illegal
    amount: int = 0


def against_rules(orders: Sequence[Order], rules: Rules) -> Iterator[Objection]:
    """What is wrong in any step of any game."""
    has_bid = False
    for index, order in enumerate(orders):
        if isinstance(order, Bid):
            if has_bid:
                yield Objection(index, Illegal.TWO_BIDS)
            elif min(order.amounts) < rules.auction.minimum:
                yield Objection(index, Illegal.BID_TOO_LOW, rules.auction.minimum)
            has_bid = True
        named = (order,) if isinstance(order, Influence) else trades_of(order)
        if any(each.company not in rules.companies for each in named):
            yield Objection(index, Illegal.NO_SUCH_COMPANY)


def against_phase(orders: Sequence[Order], phase: Phase) -> Iterator[Objection]:
    """What this step has no place for. During an auction, market orders may wait for their turn."""
    for index, order in enumerate(orders):
        if isinstance(order, Bid) and phase != "auction":
            yield Objection(index, Illegal.NO_AUCTION)
        elif isinstance(order, Buy) and phase == "final":
            yield Objection(index, Illegal.BUY_IN_FINAL)
        elif isinstance(order, Sell) and order.limit is not None and phase == "final":
            yield Objection(index, Illegal.MIN_IN_FINAL)
        elif isinstance(order, Plan) and phase == "final":
            yield Objection(index, Illegal.PLAN_IN_FINAL)


def against_means(orders: Sequence[Order], view: View) -> Iterator[Objection]:
    """What this player lacks the cash or the card for. The engine would cut such a bid, and skip such a card."""
    hand = list(view.hand)
    for index, order in enumerate(orders):
        if isinstance(order, Bid) and max(order.amounts) > max(view.cash, view.board.rules.auction.minimum):
            yield Objection(index, Illegal.BID_OVER_CASH, view.cash)
        elif isinstance(order, Influence):
            if order.company in hand:
                hand.remove(order.company)
            else:
                yield Objection(index, Illegal.CARD_NOT_HELD, view.hand.count(order.company))
