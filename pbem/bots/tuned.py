"""The bot that fills seats by default.

It values a holding as the dividends to come plus what the sell-off will bring, and picks the holdings that it can
afford with the highest value. The weights were found by self-play: see `tools.bots.tuning`.
"""

from dataclasses import dataclass
from functools import lru_cache

from pbem.bots.forecast import between
from pbem.engine.orders import Bid, Buy, Influence, Order, Pass, Sell
from pbem.engine.rules import Rules
from pbem.engine.state import View


@dataclass(frozen=True, slots=True)
class Weights:
    future: float = 0.332
    """How much the dividends of later years count."""
    growth: float = 0.271
    """How many more shares of a company the rivals will buy, for each year left."""
    cash: float = 0.113
    """What idle cash earns, for each year left."""
    presidency: float = 42.037
    """What a presidency's card is worth, for each year left."""
    spite: float = 0.76
    """How much a rival's gain from a card counts against one's own."""
    bid: float = 0.279
    """The share of the gain in sight that is offered for the first disc."""


TUNED = Weights()
_PLANS_KEPT = 40


def tuned_orders(view: View, weights: Weights = TUNED) -> list[Order]:
    board = view.board
    if board.phase == "auction":
        return [_bid(view, weights)]
    targets = _best_holdings(view, weights)[1] if board.phase == "market" else {}
    sells: list[Order] = []
    buys: list[Order] = []
    for company, target in targets.items():
        change = target - view.holding(company)
        if change < 0:
            sells.append(Sell(-change, company))
        elif change > 0:
            # One step of slack: at the `together` pace, earlier players may have moved the price.
            last = min(sum(board.shares[company]) + change, len(board.rules.share_prices) - 1)
            buys.append(Buy(change, company, board.rules.share_prices[last]))
    cards = [_card(view, card, targets.get(card, view.holding(card)), weights) for card in view.hand]
    return [*sells, *buys, *cards] or [Pass()]


def _bid(view: View, weights: Weights) -> Bid:
    minimum = view.board.rules.auction.minimum
    gain = _best_holdings(view, weights)[0] - sum(_value(view, c, view.holding(c), weights) for c in view.board.shares)
    top = gain * weights.bid
    amounts = [max(minimum, min(view.cash, minimum + int(top * part))) for part in (1, 0.6, 0.3, 0.1)]
    return Bid(tuple(dict.fromkeys(amounts)))


def _card(view: View, company: str, own: int, weights: Weights) -> Influence:
    rivals = sum(view.board.shares[company]) - view.holding(company)
    return Influence(company, 1 if own > weights.spite * rivals / (len(view.board.cash) - 1) else -1)


def _best_holdings(view: View, weights: Weights) -> tuple[float, dict[str, int]]:
    """A knapsack over the companies, keeping only plans that no cheaper plan beats."""
    board, prices = view.board, view.board.rules.share_prices
    cash_value = 1 + weights.cash * (board.rules.years - board.year)
    plans: list[tuple[int, float, tuple[int, ...]]] = [(0, 0.0, ())]
    for company in board.shares:
        out, own = sum(board.shares[company]), view.holding(company)
        options = []
        for target in range(max(0, own - 10), own + min(10, board.shares_left(company)) + 1):
            cost = sum(prices[out : out + target - own]) - sum(prices[out + target - own : out])
            options.append((cost, _value(view, company, target, weights) - cost * cash_value, target))
        grown = [(c + cost, v + value, (*held, target)) for c, v, held in plans for cost, value, target in options]
        plans = []
        for plan in sorted(grown, key=lambda plan: (plan[0], -plan[1])):
            if not plans or plan[1] > plans[-1][1]:
                plans.append(plan)
        plans = plans[:: max(1, len(plans) // _PLANS_KEPT)]
    _, value, held = [plan for plan in plans if plan[0] <= view.cash][-1]
    return value, dict(zip(board.shares, held, strict=True))


def _value(view: View, company: str, own: int, weights: Weights) -> float:
    """What holding `own` shares from now to the end should bring."""
    if own == 0:
        return 0.0
    board, rules = view.board, view.board.rules
    rivals = [held for seat, held in enumerate(board.shares[company]) if seat != view.seat]
    years_left = rules.years - board.year
    dividend = rules.dividends.moved(board.dividends[company], view.hand.count(company))
    per_share = dividend + weights.future * _outlook(rules)[years_left][dividend]
    presides = own > max(rivals) or (own == max(rivals) and board.presidents[company] == view.seat)
    paid_for = own + (rules.presidency.extra_dividends if presides else 0)
    perks = weights.presidency * (years_left + 1) if presides else 0
    return paid_for * per_share + perks + _proceeds(rules, own, rivals, weights.growth * years_left)


def _proceeds(rules: Rules, own: int, rivals: list[int], newcomers: float) -> float:
    """What the sell-off brings if every holder sells one share a round, and we sell in the middle of each round."""
    prices = rules.share_prices
    newcomers = min(newcomers, len(prices) - own - sum(rivals))
    out, total = own + sum(rivals) + newcomers, 0.0
    for sold in range(own):
        others = sum(held > sold for held in rivals) + max(0.0, min(1.0, newcomers - sold))
        total += between(prices, out - 1 - others / 2)
        out -= 1 + others
    return total


@lru_cache(maxsize=16)
def _outlook(rules: Rules) -> list[dict[int, float]]:
    """By years left and today's dividend: what a share can expect from the later years and the final payment."""
    track = rules.dividends
    outlook = [{dividend: float(dividend) for dividend in track.track}]
    for _ in range(rules.years):
        landings = {start: [track.moved(start, face) for face in track.die(start)] for start in track.track}
        outlook.append({start: sum(d + outlook[-1][d] for d in ends) / len(ends) for start, ends in landings.items()})
    return outlook
