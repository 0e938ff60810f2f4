"""The turns that a mail offers its reader: advice, or plain examples in a game without hints."""

from dataclasses import dataclass
from functools import cached_property

from pbem.bots.advice import Advice, Purpose, advise
from pbem.bots.turns import seats_ahead
from pbem.engine.orders import Bid, Buy, Influence, Order, Pass, Sell
from pbem.engine.state import View
from pbem.reports.views import GameView


@dataclass
class Buttons:
    """Worked out only if a template asks, and once for both parts of a mail."""

    game: GameView

    @cached_property
    def others_first(self) -> bool:
        return bool(seats_ahead(self.game.own))

    @cached_property
    def turns(self) -> list[Advice]:
        if self.game.hints:
            return advise(self.game.own, others_first=self.others_first)
        examples = (*_examples(self.game.own, self.others_first), (Pass(),))
        return [Advice(orders, Purpose.EXAMPLE) for orders in examples if orders]

    @property
    def were_shown(self) -> bool:
        """Whether a template has asked for the turns."""
        return "turns" in vars(self)


def _examples(view: View, with_limits: bool) -> list[tuple[Order, ...]]:
    """They name the first company that will do, whether or not it is a good one."""
    board = view.board
    if board.phase == "auction":
        least = board.rules.auction.minimum
        amounts = (least + 100, least + 50)
        return [(Bid(amounts),)] if amounts[0] <= view.cash else []
    card = tuple(Influence(company, 1) for company in view.hand[:1])
    held = [company for company in board.shares if view.holding(company)][:1]
    if board.phase == "final":
        return [(*card, *(Sell(None, company) for company in held))]
    prices = [(company, price) for company in board.shares if (price := board.buy_price(company))]
    purchases = [Buy(1, company, price if with_limits else None) for company, price in prices if price <= view.cash]
    sales = tuple(Sell(1, company, board.sell_price(company) if with_limits else None) for company in held)
    return [(*purchases[:1], *card), sales]
