"""What only a host's copies of the first release's templates need.

That is `suggestions` and `figures.paragraphs`, and in this folder that release's French and the styles of its tracks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pbem.engine.happenings import AuctionSettled, CardsDealt, DiceRolled, DividendsPaid, Happening, SoldOff, TurnBegan
from pbem.engine.orders import Bid, Buy, Influence, Order, Pass, Sell
from pbem.engine.play import rehearse
from pbem.engine.state import View

FOLDER = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class Suggestion:
    orders: tuple[Order, ...]
    purpose: str
    amount: int = 0


def suggestions(view: View) -> list[Suggestion]:
    if view.board.phase == "auction":
        return _bids(view)
    found = [*_purchases(view), *_sale(view)] if view.board.phase == "market" else _first_sale(view)
    if view.hand:
        found.append(Suggestion(_cards(view), "cards"))
    return [*found, Suggestion((Pass(),), "nothing")]


def _bids(view: View) -> list[Suggestion]:
    low = view.board.rules.auction.minimum
    step = max(low, 50)
    ladders = ((2 * step, step), (4 * step, 2 * step, step), (6 * step, 4 * step, 2 * step))
    found = [Suggestion((Bid(amounts),), "bid", amounts[0]) for amounts in ladders if amounts[0] <= view.cash]
    return [*found, Suggestion((Pass(),), "low_bid", min(low, view.cash))]


def _purchases(view: View) -> list[Suggestion]:
    board = view.board
    prices = {company: board.buy_price(company) for company in board.rules.companies}
    yields = {
        company: board.dividends[company] / price for company, price in prices.items() if price and price <= view.cash
    }
    found = []
    for company, wanted in zip(sorted(yields, key=lambda company: -yields[company]), (3, 2, 1), strict=False):
        after, _ = rehearse(view, [Buy(wanted, company)])
        count = after.shares[company][view.seat] - view.holding(company)
        orders: tuple[Order, ...] = (Buy(count, company), *[Influence(company, 1)] * view.hand.count(company))
        found.append(Suggestion(orders, "buy", view.cash - after.cash[view.seat]))
    return found


def _sale(view: View) -> list[Suggestion]:
    held = [company for company in view.board.rules.companies if view.holding(company)]
    if not held:
        return []
    company = min(held, key=view.board.dividends.__getitem__)
    return [Suggestion((Sell(1, company),), "sell", view.board.sell_price(company) or 0)]


def _first_sale(view: View) -> list[Suggestion]:
    held = [company for company in view.board.rules.companies if view.holding(company)]
    if len(held) < 2:
        return []
    company = max(held, key=lambda company: view.board.sell_price(company) or 0)
    return [Suggestion((*_cards(view), Sell(None, company)), "sell_first")]


def _cards(view: View) -> tuple[Order, ...]:
    return tuple(Influence(card, 1 if view.holding(card) else -1) for card in view.hand[:10])


def paragraphs(news: Sequence[Happening]) -> list[list[Happening]]:
    """One for each turn, auction, payday or roll of the dice."""
    groups: list[list[Happening]] = []
    for happening in news:
        if isinstance(happening, CardsDealt):
            continue
        if not groups or isinstance(happening, TurnBegan | AuctionSettled | DiceRolled | DividendsPaid | SoldOff):
            groups.append([])
        groups[-1].append(happening)
    return groups
