"""What the mails say about a game's rules: where they differ from the standard ones, and a turn played by them."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from pbem.engine.happenings import Bought, CardPlayed, Move
from pbem.engine.income import cards_earned, income
from pbem.engine.orders import Bid, Buy, Influence, Order
from pbem.engine.play import play_step, rehearse, start
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.engine.state import View


def house_rules(rules: BaseModel, standard: BaseModel = DEFAULT_RULES) -> Iterator[tuple[str, object, object]]:
    """Each key that differs, as in `auction.price`, with its value and the standard one."""
    for key, value in rules:
        usual = getattr(standard, key)
        if isinstance(value, BaseModel):
            yield from ((f"{key}.{inner}", own, other) for inner, own, other in house_rules(value, usual))
        elif value != usual:
            yield key, value, usual


@dataclass(frozen=True, slots=True)
class WorkedTurn:
    bid: Bid
    rival_offer: int
    is_first: bool
    place_price: int
    company: str
    orders: tuple[Order, ...]
    prices: tuple[int, ...]
    """Of each share bought. Empty if the rules leave too little cash for one."""
    card: Move | None
    cash_left: int
    dividend: int
    income: int
    cards_drawn: int
    sale_price: int | None


def worked_turn(rules: Rules) -> WorkedTurn:
    """The first year of a game for two, with the dividends where they start."""
    state, _ = start(bytes(32), rules, 2)
    state.board.dividends = dict.fromkeys(rules.companies, rules.dividends.start)
    least, company = rules.auction.minimum, rules.companies[0]
    unit = max(1, min(rules.share_prices[0], rules.starting_cash) // 20)
    offer, rival = (max(least, min(rules.starting_cash, least + steps * unit)) for steps in (5, 3))
    bid = Bid((offer,))
    board = play_step(state, [[bid], [Bid((rival,))]])[0].board
    hand = (company,) if state.hands[0] else ()
    orders: tuple[Order, ...] = (Buy(2, company), *(Influence(card, 1) for card in hand))
    after, happenings = rehearse(View(board, 0, hand), orders)
    return WorkedTurn(
        bid=bid,
        rival_offer=rival,
        is_first=board.order[0] == 0,
        place_price=rules.starting_cash - board.cash[0],
        company=company,
        orders=orders,
        prices=rules.share_prices[: sum(each.count for each in happenings if isinstance(each, Bought))],
        card=next((each.move for each in happenings if isinstance(each, CardPlayed)), None),
        cash_left=after.cash[0],
        dividend=after.dividends[company],
        income=income(after, 0),
        cards_drawn=min(cards_earned(after)[0], rules.cards.per_company * len(rules.companies)),
        sale_price=after.sell_price(company),
    )
