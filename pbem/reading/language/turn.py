"""Makes one whole turn of what a player wishes, the seat's view and the orders that wait."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pbem.engine.happenings import OrderStopped
from pbem.engine.orders import Bid, Buy, Influence, Order, Pass, Plan, Sell, trades_of
from pbem.engine.play import rehearse
from pbem.engine.state import View
from pbem.reading.language.reasons import Misread, Unclear

TRADES, CARDS = ("SELL", "BUY"), ("RAISE", "LOWER")
OPPOSITE = {"BUY": "SELL", "SELL": "BUY", "RAISE": "LOWER", "LOWER": "RAISE"}


@dataclass(frozen=True, slots=True)
class Wish:
    """A trade or a card. Its `size` says what its `number` means:

    exactly that many; all; half; all but that many; the most that cash allows; until that many are held;
    or shares worth that amount.
    """

    verb: str
    company: str
    size: str = "exactly"
    number: int = 1
    limit: int | None = None
    is_fallback: bool = False
    """Whether it runs only if the trade before it gets nothing."""

    @property
    def subject(self) -> tuple[str, str]:
        return self.verb, self.company

    @property
    def sort(self) -> str:
        return "card" if self.verb in CARDS else "trade"


def wishes_of(orders: Sequence[Order]) -> list[Wish]:
    """Without bids and passes."""
    wishes = []
    for order in orders:
        if isinstance(order, Influence):
            wishes.append(Wish("RAISE" if order.move > 0 else "LOWER", order.company))
        for at, trade in enumerate(trades_of(order)):
            verb, size = "BUY" if isinstance(trade, Buy) else "SELL", "exactly" if trade.count else "all"
            wishes.append(Wish(verb, trade.company, size, trade.count or 1, trade.limit, is_fallback=at > 0))
    return wishes


def orders_of(wishes: Sequence[Wish], view: View | None) -> list[Order]:
    """Each is measured against the board that the orders before it leave. Raises `Unclear`."""
    orders: list[Order] = []
    for wish in wishes:
        if wish.verb in CARDS:
            orders += [Influence(wish.company, 1 if wish.verb == "RAISE" else -1)] * wish.number
            continue
        earlier = trades_of(orders[-1]) if wish.is_fallback and orders else ()
        count = None if wish.size == "all" else _count(wish, view, orders[:-1] if earlier else orders)
        terms = wish.company, wish.limit
        trade = Buy(count or 1, *terms) if wish.verb == "BUY" else Sell(count, *terms)
        if earlier:
            orders[-1] = Plan((*earlier, trade))
        else:
            orders.append(trade)
    return orders


def _count(wish: Wish, view: View | None, before: Sequence[Order]) -> int:
    if wish.size == "exactly":
        return wish.number
    if view is None:
        raise Unclear(Misread.NEEDS_THE_BOARD)
    board = view.board if view.board.phase == "final" else rehearse(view, before)[0]
    owned, out = board.shares[wish.company][view.seat], sum(board.shares[wish.company])
    prices = board.rules.share_prices
    if wish.size == "half":
        count = 0 if owned % 2 else owned // 2
    elif wish.size in ("but", "until"):
        count = owned - wish.number if wish.verb == "SELL" else wish.number - owned
    elif wish.verb == "SELL":
        count = next((each for each in range(owned + 1) if sum(prices[out - each : out]) >= wish.number), 0)
    else:
        budget = board.cash[view.seat] if wish.size == "most" else wish.number
        count = max(each for each in range(len(prices) - out + 1) if sum(prices[out : out + each]) <= budget)
    if count <= 0:
        raise Unclear(Misread.NO_SHARES_MEANT)
    return count


def merged(waiting: Sequence[Order], new: Sequence[Order], adds: bool) -> list[Order]:
    """The waiting orders, changed by the new ones and followed by the rest of those.

    A new order takes the place of one for the same company and verb, or with `adds` is added to it.
    """
    wishes, rest = wishes_of(waiting), wishes_of(new)
    for at, old in enumerate(wishes):
        twin = next((each for each in rest if _replaces(each, old, adds)), None)
        if twin:
            rest.remove(twin)
            number = twin.number + old.number if adds and old.size == "exactly" else twin.number
            wishes[at] = replace(twin, number=number, limit=twin.limit or old.limit, is_fallback=old.is_fallback)
    bids = [order for order in new if isinstance(order, Bid)] or [each for each in waiting if isinstance(each, Bid)]
    return [*bids, *orders_of([*wishes, *rest], None)]


def _replaces(new: Wish, old: Wish, adds: bool) -> bool:
    if new.verb in CARDS:
        return not adds and old.verb in CARDS and new.company == old.company
    return new.subject == old.subject and not new.is_fallback


def is_part_of(some: Sequence[Order], turn: Sequence[Order]) -> bool:
    """Whether the turn has an order for the subject of each of these."""
    has_bid = any(isinstance(each, Bid) for each in turn) or not any(isinstance(each, Bid) for each in some)
    return has_bid and {each.subject for each in wishes_of(some)} <= {each.subject for each in wishes_of(turn)}


def drops_something(waiting: Sequence[Order], new: Sequence[Order], is_auction: bool) -> bool:
    """Whether the new orders, which replace only their own kind, would lose a waiting order or its limit."""
    wishes = wishes_of(new)
    if Pass() in new and (is_auction or not wishes):
        return any(isinstance(order, Bid) == is_auction and order != Pass() for order in waiting)
    return bool(wishes) and not all(
        any(_replaces(each, old, False) and (each.limit or not old.limit) for each in wishes) or old in wishes
        for old in wishes_of(waiting)
    )


def sales_first(orders: Sequence[Order], view: View | None) -> list[Order]:
    """With the sales moved to the front, if a purchase is short of their cash."""
    moved = sorted(orders, key=lambda order: not isinstance(order, Bid | Sell))
    if view is None or moved == list(orders) or _shares_unpaid(moved, view) >= _shares_unpaid(orders, view):
        return list(orders)
    return moved


def _shares_unpaid(orders: Sequence[Order], view: View) -> int:
    stops = (each for each in _stops(orders, view) if each.reason == "no_cash")
    return sum(each.order.count - each.done for each in stops if isinstance(each.order, Buy))


def would_fail(orders: Sequence[Order], view: View | None) -> bool:
    """Whether a trade is sure to move no share. Prices are sure only where nobody trades first."""
    if view is None or view.board.phase == "final" or not any(map(trades_of, orders)):
        return False
    is_next = view.board.phase == "market" and view.board.yet_to_play[0] == view.seat
    stops = (each for each in _stops(orders, view) if not each.done and each.order in orders)
    return any(is_next or each.reason == "no_shares" for each in stops if each.reason != "no_card")


def _stops(orders: Sequence[Order], view: View) -> Iterator[OrderStopped]:
    known = [each for each in orders if all(trade.company in view.board.shares for trade in trades_of(each))]
    return (each for each in rehearse(view, known)[1] if isinstance(each, OrderStopped))
