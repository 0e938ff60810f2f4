"""Trading with the bank, one share at a time, and the presidencies that follow."""

from collections.abc import Iterable

from pbem.engine.happenings import Bought, Happening, OrderStopped, PresidencyChanged, Sold, Stop
from pbem.engine.orders import Buy, Order, Sell, trades_of
from pbem.engine.state import Board


def trade(board: Board, seat: int, orders: Iterable[Order]) -> list[Happening]:
    happenings: list[Happening] = []
    for order in orders:
        for choice in trades_of(order):
            held = board.shares[choice.company][seat]
            happenings += _run(board, seat, choice)
            if board.shares[choice.company][seat] != held:
                break
    return happenings


def transfer(board: Board, seat: int, company: str, shares: int, price: int) -> None:
    """One share goes to the player (+1) or back to the bank (-1)."""
    held = board.shares[company]
    held[seat] += shares
    board.cash[seat] -= shares * price
    president, most = board.presidents[company], max(held)
    if most == 0:
        board.presidents[company] = None
    elif president is None or held[president] < most:
        board.presidents[company] = next(rival for rival in board.order if held[rival] == most)


def _run(board: Board, seat: int, order: Buy | Sell) -> list[Happening]:
    company, buying = order.company, isinstance(order, Buy)
    president = board.presidents[company]
    wanted = order.count or max(1, board.shares[company][seat])
    done = total = 0
    stopped = None
    while done < wanted:
        price = board.buy_price(company) if buying else board.sell_price(company)
        if reason := _obstacle(board, seat, order, price):
            stopped = OrderStopped(seat, order, done, reason, price)
            break
        assert price is not None
        transfer(board, seat, company, 1 if buying else -1, price)
        done += 1
        total += price
    happenings: list[Happening] = []
    if done:
        happenings.append((Bought if buying else Sold)(seat, company, done, total))
    if board.presidents[company] != president:
        happenings.append(PresidencyChanged(company, president, board.presidents[company]))
    return [*happenings, stopped] if stopped else happenings


def _obstacle(board: Board, seat: int, order: Buy | Sell, price: int | None) -> Stop | None:
    if isinstance(order, Sell):
        if price is None or board.shares[order.company][seat] == 0:
            return "no_shares"
        return "under_min" if order.limit is not None and price < order.limit else None
    if price is None:
        return "sold_out"
    if order.limit is not None and price > order.limit:
        return "over_max"
    return "no_cash" if price > board.cash[seat] else None
