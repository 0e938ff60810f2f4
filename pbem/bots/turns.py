"""Writes a seat's decisions as orders."""

from collections.abc import Mapping, Sequence

from pbem.bots.choices import Choice
from pbem.engine.orders import Bid, Buy, Influence, Order, Plan, Sell
from pbem.engine.state import Board, View


def seats_ahead(view: View) -> list[int]:
    """The rivals whose turns run before this seat's orders do, as happens at the `together` pace."""
    waiting = view.board.yet_to_play
    return waiting[: waiting.index(view.seat)] if view.board.phase != "auction" and view.seat in waiting else []


def trades(board: Board, changes: Sequence[int], slack: int | None = None) -> list[Buy | Sell]:
    """Sales, then purchases. With `slack`, each has a limit that lets the price move so many steps against it."""
    prices = board.rules.share_prices
    sales: list[Buy | Sell] = []
    purchases: list[Buy | Sell] = []
    for (company, held), change in zip(board.shares.items(), changes, strict=True):
        out = sum(held)
        if change < 0:
            lowest = None if slack is None else min(prices[max(0, out + change - slack) : out])
            sales.append(Sell(-change, company, lowest))
        elif change > 0:
            purchases.append(Buy(change, company, None if slack is None else max(prices[out : out + change + slack])))
    return sales + purchases


def guarded_trades(
    board: Board, changes: Sequence[int], others: Sequence[Sequence[int]], moves: Mapping[str, int]
) -> list[Order]:
    """Trades whose limits let each price move one step against them.

    A purchase that fails gives way to one from the other choices, in a company that is neither traded nor lowered.
    """
    own, seconds = trades(board, changes, slack=1), []
    taken = {trade.company for trade in own} | {company for company, by in moves.items() if by < 0}
    for other in others:
        for trade in trades(board, other, slack=1):
            if isinstance(trade, Buy) and trade.company not in taken:
                taken.add(trade.company)
                seconds.append(trade)
    return [Plan((trade, seconds.pop(0))) if seconds and isinstance(trade, Buy) else trade for trade in own]


def card_orders(moves: Mapping[str, int]) -> list[Order]:
    """`moves` gives the spaces by which each company's marker is to move."""
    return [Influence(company, 1 if by > 0 else -1) for company, by in moves.items() for _ in range(abs(by))]


def spare_cash(choices: Sequence[Choice], cash: int, loss: float, cash_weight: float) -> float:
    """The most that can be paid out of `cash` for a loss of at most `loss`: the money, and the trades it prevents."""
    best = max(gain for _, gain, _ in choices)
    return max(min(cash, cash - cost, (loss - best + gain) / cash_weight) for cost, gain, _ in choices)


def bid(view: View, offers: Sequence[float]) -> Bid:
    """The offers by place, brought within the minimum and the cash, without repeats at the end."""
    amounts = [max(view.board.rules.auction.minimum, min(view.cash, int(offer))) for offer in offers]
    while len(amounts) > 1 and amounts[-1] == amounts[-2]:
        amounts.pop()
    return Bid(tuple(amounts))
