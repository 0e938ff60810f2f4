"""What a turn would do on the board as it stands, worked out from its own seat's view."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.engine.happenings import Bought, CardPlayed, Happening, OrderStopped, Sold
from pbem.engine.income import income
from pbem.engine.orders import Bid, Buy, Order, Plan, Sell, trades_of
from pbem.engine.play import rehearse
from pbem.engine.state import View


@dataclass(frozen=True, slots=True)
class Draft:
    orders: tuple[Order, ...]
    bid: int
    """The most that the open auction would cost. It is taken off the cash."""
    happenings: tuple[Happening, ...]
    spent: int
    received: int
    cash: int
    income: int
    stops: tuple[OrderStopped, ...]
    """The orders that would do less than they ask. A plan counts only if none of its trades works in full."""
    cards_lost: tuple[str, ...]
    prices: tuple[tuple[Buy | Sell, list[int]], ...]


def draft_of(view: View, orders: Sequence[Order]) -> Draft:
    view = View(view.board.copy(), view.seat, view.hand)
    bid = 0
    if view.board.phase == "auction":
        offers = (max(order.amounts) for order in orders if isinstance(order, Bid))
        bid = min(view.cash, next(offers, view.board.rules.auction.minimum))
        view.board.cash[view.seat] -= bid
    board, happenings = rehearse(view, orders)
    first_choices = [trade for order in orders if isinstance(order, Plan) for trade in trades_of(order)[:-1]]
    stops = [each for each in happenings if isinstance(each, OrderStopped)]
    cards = list(view.hand)
    for each in happenings:
        if isinstance(each, CardPlayed):
            cards.remove(each.move.company)
    return Draft(
        orders=tuple(orders),
        bid=bid,
        happenings=tuple(happenings),
        spent=sum(each.total for each in happenings if isinstance(each, Bought)),
        received=sum(each.total for each in happenings if isinstance(each, Sold)),
        cash=board.cash[view.seat],
        income=income(board, view.seat),
        stops=tuple(each for each in stops if each.done or each.order not in first_choices),
        cards_lost=tuple(cards),
        prices=() if view.board.phase == "final" else tuple(_asked_prices(view, orders)),
    )


def _asked_prices(view: View, orders: Sequence[Order]) -> list[tuple[Buy | Sell, list[int]]]:
    """Each first-choice trade with the price of each of its shares, as if there were cash enough."""
    prices, found = view.board.rules.share_prices, []
    out = {company: sum(shares) for company, shares in view.board.shares.items()}
    for trade in (trades[0] for trades in map(trades_of, orders) if trades):
        at = out[trade.company]
        if isinstance(trade, Buy):
            each = [price for price in prices[at : at + trade.count] if price <= (trade.limit or price)]
        else:
            count = min(trade.count or len(prices), view.holding(trade.company), at)
            each = [price for price in reversed(prices[at - count : at]) if price >= (trade.limit or 0)]
        out[trade.company] += len(each) if isinstance(trade, Buy) else -len(each)
        found.append((trade, each))
    return found
