"""The simple bots: a beginner, and the two yardsticks that the others are measured against."""

from random import Random

from pbem.bots.turns import bid, card_orders
from pbem.engine.market import trade
from pbem.engine.orders import Bid, Buy, Influence, Order, Pass, Sell
from pbem.engine.state import View


def random_orders(view: View, chance: Random) -> list[Order]:
    """Any allowed orders, without a plan."""
    rules = view.board.rules
    if view.board.phase == "auction":
        low = rules.auction.minimum
        return [Bid(tuple(chance.randint(low, max(low, view.cash // 10)) for _ in range(chance.randint(1, 3))))]
    orders: list[Order] = []
    for _ in range(chance.randint(0, 3)):
        company = chance.choice(rules.companies)
        if view.holding(company) and chance.random() < 0.5:
            orders.append(Sell(chance.randint(1, view.holding(company)), company))
        elif view.board.phase == "market":
            orders.append(Buy(chance.randint(1, 3), company))
    return orders + [Influence(card, chance.choice((1, -1))) for card in view.hand if chance.random() < 0.7]


def greedy_orders(view: View) -> list[Order]:
    """Bid the minimum, spend all on the best dividend for the price, and raise what is held."""
    board = view.board.copy()
    if board.phase == "auction":
        return [Bid((board.rules.auction.minimum,))]
    orders: list[Order] = []
    while board.phase == "market":
        prices = {company: board.buy_price(company) for company in board.rules.companies}
        yields = {c: board.dividends[c] / p for c, p in prices.items() if p and p <= board.cash[view.seat]}
        if not yields:
            break
        orders.append(Buy(1, max(yields, key=yields.__getitem__)))
        trade(board, view.seat, orders[-1:])
    return orders + [Influence(card, 1) for card in view.hand if board.shares[card][view.seat]]


def easy_orders(view: View) -> list[Order]:
    """A beginner, who sees only today's dividends.

    It bids little and always the same, puts its money into the company that pays most whatever the price, does not
    expect a high dividend to fall, sells only what pays nothing, and never uses a card against a rival.
    """
    board, seat = view.board.copy(), view.seat
    rules = board.rules
    if board.phase == "auction":
        return [bid(view, [2 * rules.auction.minimum, rules.auction.minimum])]
    orders: list[Order] = []
    if board.phase == "market":
        lowest = rules.dividends.track[0]
        paying = [company for company, dividend in board.dividends.items() if dividend > lowest or company in view.hand]
        if paying:
            idle = [company for company in board.shares if view.holding(company) and company not in paying]
            orders += [Sell(None, company) for company in idle]
            trade(board, seat, orders)
        for company in sorted(paying, key=lambda company: (-board.dividends[company], company not in view.hand)):
            trade(board, seat, [Buy(len(rules.share_prices), company)])
            if bought := board.shares[company][seat] - view.holding(company):
                orders.append(Buy(bought, company))
    track = rules.dividends.track
    room = {card: len(track) - 1 - track.index(board.dividends[card]) for card in view.hand if board.shares[card][seat]}
    return orders + card_orders({card: min(view.hand.count(card), most) for card, most in room.items()}) or [Pass()]
