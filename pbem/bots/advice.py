"""The buttons of a report: whole turns that are sound but not the best, worked out from one seat's view.

Shares are valued by a rule of thumb, and the rivals' replies are not weighed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from math import ceil
from operator import attrgetter, itemgetter

from pbem.bots.choices import Chooser
from pbem.bots.forecast import forecast, roughly
from pbem.bots.turns import bid, card_orders, seats_ahead, spare_cash, trades
from pbem.bots.values import Appraiser, Terms
from pbem.engine.happenings import DividendsPaid, SoldOff
from pbem.engine.income import income
from pbem.engine.markers import play_cards
from pbem.engine.market import trade, transfer
from pbem.engine.orders import Bid, Buy, Order, Pass, Sell
from pbem.engine.play import rehearse
from pbem.engine.selloff import worth
from pbem.engine.state import Board, View


class Purpose(StrEnum):
    FAIR_BID = auto()
    """Offers about what going early is worth."""
    HIGH_BID = auto()
    """Offers more, to be surer of an early place."""
    LOW_BID = auto()
    """Offers the minimum."""
    BALANCED = auto()
    """The trades that look best over the rest of the game."""
    MORE_INCOME = auto()
    """Pays more this year than the first button."""
    MORE_CASH = auto()
    """Leaves more cash than the first button."""
    OTHER_SHARES = auto()
    """Other trades, nearly as good."""
    HOLD = auto()
    """No trade: the useful cards, or a pass."""
    USUAL_SELL_OFF = auto()
    """The useful cards, or a pass, and the server chooses what to sell first."""
    SELL_FIRST = auto()
    """The useful cards, and `company` is sold first."""
    EXAMPLE = auto()  # no advice, in a game without hints


@dataclass(frozen=True, slots=True)
class Advice:
    """The figures hold if nobody else moves first."""

    orders: tuple[Order, ...]
    purpose: Purpose
    cash_left: int = 0
    """After the trades, or after paying the top bid. In the final step: after the sell-off."""
    income: int = 0
    """The next dividends, after the seat's own trades and cards."""
    company: str | None = None
    final_cash: int | None = None
    """In the last market: what the seat can expect to end the game with."""


_RULE_OF_THUMB = Terms(cash=1.0, income=1.0, later=0.5, sell_off=1.0)
FAIR_BID_SHARE = 0.4
"""The part of what the first place is worth that a fair bid offers. `tools.bots.calibration` tries other values."""
_HIGH_BID_SHARE = 0.6
_FRICTION = 0.1
"""What each share traded must gain, in steps of the price ladder. It keeps the turns short."""
_PLACES_BID_FOR = 4
_SHORTLIST = 4
"""The market's buttons are picked from so many of the best choices."""
_SLACK = 6
"""Where others trade first, a limit lets the price move so many steps."""


def advise(view: View, *, others_first: bool) -> list[Advice]:
    """Two or three turns, the soundest first. Only one where the seat has no real choice, and none after the end.

    With `others_first`, prices may move before the orders run, so each trade has a limit.
    """
    match view.board.phase:
        case "auction":
            return bids(view)
        case "market":
            return _market_turns(view, others_first)
        case "final":
            return _final_turns(view)
        case "over":
            return []


def button_orders(view: View) -> list[Order]:
    """The first button."""
    return list(advise(view, others_first=bool(seats_ahead(view)))[0].orders)


def _chooser(view: View) -> Chooser:
    rules = view.board.rules
    spread = 1 + max(1, ceil(view.cash / (len(rules.companies) * min(rules.share_prices))))
    appraiser = Appraiser(view.board, _RULE_OF_THUMB)
    return Chooser(appraiser, most_bought=spread, friction=appraiser.forecast.price_step * _FRICTION)


def bids(view: View, fair_share: float = FAIR_BID_SHARE) -> list[Advice]:
    """Going first is worth what the seat can gain on today's board, less what it could gain after all its rivals."""
    board, minimum = view.board.copy(), view.board.rules.auction.minimum
    board.cash = [max(0, cash - minimum) for cash in board.cash]
    paid, chooser = View(board, view.seat, view.hand), _chooser(view)
    early = chooser.affordable(paid)
    late = chooser.affordable(
        View(_after_purchases(board, [seat for seat in board.seats if seat != view.seat]), view.seat, view.hand)
    )
    gain = max(0.0, max(map(itemgetter(1), early)) - max(map(itemgetter(1), late)))
    unit = max(1, min(board.rules.share_prices) // 20)
    places = min(_PLACES_BID_FOR, len(board.cash) - 1)

    def ladder(share: float, at_least: int) -> Bid:
        top = max(at_least, minimum + spare_cash(early, paid.cash, share * gain, _RULE_OF_THUMB.cash))
        steps = max(places, (len(board.cash) - 1) / 2)
        return bid(view, [*(top * (steps - place) / steps // unit * unit for place in range(places)), minimum])

    fair = ladder(fair_share, minimum)
    offers = {fair: Purpose.FAIR_BID}
    offers.setdefault(ladder(_HIGH_BID_SHARE, minimum + 3 * unit), Purpose.HIGH_BID)
    offers[Bid((minimum,))] = Purpose.LOW_BID
    pays = income(board, view.seat)
    return [Advice((offer,), purpose, max(0, view.cash - offer.amounts[0]), pays) for offer, purpose in offers.items()]


def _after_purchases(board: Board, rivals: Sequence[int]) -> Board:
    """The board if each of these rivals spent all on the shares with the best dividend for their price."""
    board = board.copy()
    board.order = board.order or list(board.seats)
    ahead = Appraiser(board, _RULE_OF_THUMB)
    pays = {company: ahead.per_share[ahead.forecast.spaces[dividend]] for company, dividend in board.dividends.items()}
    prices = {company: board.buy_price(company) for company in pays}
    for seat in rivals:
        while offers := [(pays[c] / cost, c, cost) for c, cost in prices.items() if cost and cost <= board.cash[seat]]:
            _, company, price = max(offers)
            transfer(board, seat, company, 1, price)
            prices[company] = board.buy_price(company)
    return board


def _market_turns(view: View, others_first: bool) -> list[Advice]:
    turns = [_market_turn(view, own) for own in _shortlist(view, others_first)]
    first, *others = sorted(turns, key=lambda turn: -(turn.final_cash or 0))
    found = [first]
    if first.final_cash is None:
        for purpose, figure in ((Purpose.MORE_INCOME, "income"), (Purpose.MORE_CASH, "cash_left")):
            best = max(others, key=attrgetter(figure), default=first)
            if getattr(best, figure) > getattr(first, figure):
                others.remove(best)
                found.append(_for(purpose, best))
    return [*found, *(_for(Purpose.OTHER_SHARES, turn) for turn in others)][:3]


def _for(purpose: Purpose, turn: Advice) -> Advice:
    return turn if turn.purpose == Purpose.HOLD else replace(turn, purpose=purpose)


def _shortlist(view: View, others_first: bool) -> list[list[Buy | Sell]]:
    """The best sets of trades. Where rivals go first, they are those that should still work after the rivals' turns."""
    chooser, found = _chooser(view), []
    if others_first and (rivals := seats_ahead(view)):
        later = View(_after_purchases(view.board, rivals), view.seat, view.hand)
        found = [changes for changes in _best(chooser, later) if _is_safe(changes, view, later)]
    if len(found) < 2:
        found += [changes for changes in _best(chooser, view)[:_SHORTLIST] if changes not in found]
    return [_written(view.board, changes, others_first) for changes in found[:_SHORTLIST]]


def _best(chooser: Chooser, view: View) -> list[tuple[int, ...]]:
    choices = sorted(chooser.affordable(view, depth=_SHORTLIST), key=itemgetter(1), reverse=True)
    return [changes for _, _, changes in choices[: 3 * _SHORTLIST]]


def _is_safe(changes: tuple[int, ...], today: View, later: View) -> bool:
    """Whether the trades can be paid for today, and each would get a share at prices a step worse than expected."""
    ahead = forecast(today.board.rules)

    def cash_after(view: View, changes: Sequence[int]) -> int:
        outs = (sum(held) for held in view.board.shares.values())
        return view.cash - sum(ahead.sums[out + by] - ahead.sums[out] for out, by in zip(outs, changes, strict=True))

    if max(changes) <= 0:
        return True
    _, last = max((change, at) for at, change in enumerate(changes))  # the largest purchase, which may stop short
    needed = [1 if at == last else change for at, change in enumerate(changes)]
    reserve = ahead.price_step * sum(map(abs, needed))
    return cash_after(today, changes) >= 0 and cash_after(later, needed) >= reserve


def _written(board: Board, changes: Sequence[int], with_limits: bool) -> list[Buy | Sell]:
    """Sales, then purchases from the smallest to the largest."""
    own = trades(board, changes, _SLACK if with_limits else None)
    return sorted(own, key=lambda each: each.count if isinstance(each, Buy) else 0)


def _market_turn(view: View, own: Sequence[Buy | Sell]) -> Advice:
    after = view.board.copy()
    trade(after, view.seat, own)
    cards = card_orders(_useful_moves(after, view))
    play_cards(after, view.seat, view.hand, cards)
    return Advice(
        (*own, *cards) or (Pass(),),
        Purpose.BALANCED if own else Purpose.HOLD,
        after.cash[view.seat],
        income(after, view.seat),
        final_cash=_final_cash(after, view.seat) if after.year == after.rules.years else None,
    )


def _final_cash(board: Board, seat: int) -> int:
    """After the last market: this year's dividends, those to expect in the final round, and the sell-off."""
    ahead = forecast(board.rules)
    expected = {company: round(ahead.later[0][ahead.spaces[each]]) for company, each in board.dividends.items()}
    return roughly(worth(board)[seat] + income(board, seat) + income(replace(board, dividends=expected), seat), 3)


def _useful_moves(board: Board, view: View) -> dict[str, int]:
    """Up where the seat is paid for as many shares as the average rival, else down, as far as the track goes."""
    track, moves = board.rules.dividends.track, {}
    for company in dict.fromkeys(view.hand):
        if any(held := board.shares[company]):
            extra = board.rules.presidency.extra_dividends
            own = held[view.seat] + extra * (board.presidents[company] == view.seat)
            space, cards = track.index(board.dividends[company]), view.hand.count(company)
            is_ahead = own * len(held) >= sum(held) + extra
            moves[company] = min(cards, len(track) - 1 - space) if is_ahead else -min(cards, space)
    return moves


def _final_turns(view: View) -> list[Advice]:
    cards = tuple(card_orders(_useful_moves(view.board, view)))
    after, happenings = rehearse(view, cards)
    paid = next(each.amounts[view.seat] for each in happenings if isinstance(each, DividendsPaid))
    sales = next(each.sales for each in happenings if isinstance(each, SoldOff))
    usual = list(dict.fromkeys(company for seat, company, _ in sales if seat == view.seat))
    found = [Advice(cards or (Pass(),), Purpose.USUAL_SELL_OFF, after.cash[view.seat], paid)]
    for company in usual[1:3]:
        orders = (*cards, Sell(None, company))
        found.append(Advice(orders, Purpose.SELL_FIRST, rehearse(view, orders)[0].cash[view.seat], paid, company))
    return found
