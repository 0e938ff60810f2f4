"""A beginner, who sees only today's dividends.

It bids little and always the same, puts its money into the company that pays most whatever the price, does not expect
a high dividend to fall, sells only what pays nothing, and never uses a card against a rival.
"""

from pbem.bots.turns import bid, card_orders
from pbem.engine.market import trade
from pbem.engine.orders import Buy, Order, Pass, Sell
from pbem.engine.state import View


def easy_orders(view: View) -> list[Order]:
    board, seat = view.board.copy(), view.seat
    rules = board.rules
    if board.phase == "auction":
        return [bid(view, [2 * rules.auction.minimum, rules.auction.minimum])]
    orders: list[Order] = []
    if board.phase == "market":
        lowest = rules.dividends.track[0]
        paying = [company for company, dividend in board.dividends.items() if dividend > lowest or company in view.hand]
        if paying:
            orders += [
                Sell(None, company) for company in board.shares if view.holding(company) and company not in paying
            ]
            trade(board, seat, orders)
        for company in sorted(paying, key=lambda company: (-board.dividends[company], company not in view.hand)):
            trade(board, seat, [Buy(len(rules.share_prices), company)])
            if bought := board.shares[company][seat] - view.holding(company):
                orders.append(Buy(bought, company))
    track = rules.dividends.track
    room = {card: len(track) - 1 - track.index(board.dividends[card]) for card in view.hand if board.shares[card][seat]}
    return orders + card_orders({card: min(view.hand.count(card), most) for card, most in room.items()}) or [Pass()]
