"""The strong bot. It tries its best few turns against the rivals' replies, and bids what a place is worth.

A position is valued by weights that `tools.bots.training` learnt in self-play. The work is counted and not timed, so
the same view always gives the same orders.
"""

from itertools import groupby
from operator import itemgetter
from random import Random
from typing import NamedTuple

from pbem.bots.choices import Choice
from pbem.bots.forecast import between
from pbem.bots.lookahead import EFFORT, Lookahead, best_moves, card_drift, sell_off_effort, standing
from pbem.bots.turns import bid, card_orders, guarded_trades, seats_ahead, spare_cash, trades
from pbem.bots.values import Appraiser, Terms
from pbem.engine.orders import Bid, Order, Pass, Sell
from pbem.engine.selloff import sell_off
from pbem.engine.state import View


class Style(NamedTuple):
    """`tools.bots.calibration` tries other values."""

    trust: float = 0.6
    """How much a turn or a place is judged by the imagined replies. The rest is its worth without them."""
    bid_share: float = 0.77
    """The part of a place's worth that is offered for it. Under the second price, half of the rest is added."""


HARD = Style()
_CANDIDATES = 8
_SEATINGS = 4
"""In how many turn orders of the rivals a place is tried."""


def hard_orders(view: View, style: Style = HARD) -> list[Order]:
    if view.board.phase == "auction":
        return [_bid(view, style)]
    return (_market_turn(view, style.trust) if view.board.phase == "market" else _final_turn(view)) or [Pass()]


def _bid(view: View, style: Style) -> Bid:
    """Each seating takes the rivals to pay what the seatings before it found the places to be worth."""
    ahead, size, chance = Lookahead(view), len(view.board.cash), Random(0)
    places = {0, size - 1} if ahead.turns < size else {0, 1, min(2, size - 1), size // 3, 2 * size // 3, size - 1}
    rivals = [rival for rival in view.board.seats if rival != view.seat]
    values, offers = dict.fromkeys(sorted(places), 0.0), [float(view.board.rules.auction.minimum)] * len(rivals)
    for tried in range(1, _SEATINGS + 1):
        rivals = chance.sample(rivals, len(rivals)) if tried % 2 else rivals[::-1]
        found, choices = _try_places(ahead, list(values), dict(zip(rivals, offers, strict=True)), style.trust)
        values = {place: mean + (found[place] - mean) / tried for place, mean in values.items()}
        offers = _offers(ahead, values, choices, style.bid_share)
        if ahead.chooser.effort * (tried + 1) > EFFORT * tried:
            break
    return bid(view, offers)


def _try_places(
    ahead: Lookahead, places: list[int], payments: dict[int, float], trust: float
) -> tuple[dict[int, float], dict[int, list[Choice]]]:
    """By place, counted from 0: the seat's value after a year played from there for the minimum, and its choices.

    `payments` lists the rivals in their turn order.
    """
    board, seat, rivals = ahead.view.board.copy(), ahead.seat, list(payments)
    for each in board.seats:
        board.cash[each] = max(0, board.cash[each] - int(payments.get(each, board.rules.auction.minimum)))
    board.order = [*rivals, seat]
    values, choices, played = {}, {}, 0
    for place in places:
        ahead.reply(board, rivals[played:place])
        trial, played = board.copy(), place
        trial.order = [*rivals[:place], seat, *rivals[place:]]
        choices[place] = ahead.chooser.affordable(View(trial, seat, ahead.view.hand))
        _, gain, changes = max(choices[place], key=itemgetter(1))
        ahead.play(trial, changes)
        ahead.reply(trial, rivals[place:])
        values[place] = trust * ahead.values(trial, rivals)[seat] + (1 - trust) * gain
    return values, choices


def _offers(ahead: Lookahead, values: dict[int, float], choices: dict[int, list[Choice]], share: float) -> list[float]:
    """For each place but the last. A place is worth what it gains over bidding for the later ones."""
    auction, last = ahead.view.board.rules.auction, max(values)
    share, cash_weight = (1 + share) / 2 if auction.price == "second" else share, ahead.appraiser.weights.cash
    spare, offers, fallback = max(0, ahead.view.cash - auction.minimum), [], values[last]
    for place in reversed(range(last)):
        before, after = max(p for p in values if p <= place), min(p for p in values if p >= place)
        gain = max(0.0, between([values[before], values[after]], (place - before) / max(1, after - before)) - fallback)
        offers.append(auction.minimum + spare_cash(choices[before], spare, share * gain, cash_weight))
        fallback += (1 - share) * gain / (last + 1 - place)
    return offers[::-1]


def _market_turn(view: View, trust: float) -> list[Order]:
    ahead, board, first = Lookahead(view), view.board.copy(), seats_ahead(view)
    later = [seat for seat in board.yet_to_play if seat != view.seat and seat not in first]
    ahead.reply(board, first)
    choices = ahead.chooser.affordable(View(board, view.seat, view.hand), max(1, min(_CANDIDATES, ahead.turns // 3)))
    scores = {}
    for _, gain, changes in sorted(choices, key=lambda choice: -choice[1])[:_CANDIDATES]:
        trial = board.copy()
        ahead.play(trial, changes)
        ahead.reply(trial, later)
        outcome = standing(ahead.values(trial, first + later), view.seat, ahead.luck)
        scores[changes] = trust * outcome + (1 - trust) * gain
        if ahead.chooser.effort > EFFORT:
            break
    best, *others = sorted(scores, key=lambda changes: -scores[changes])
    moves = ahead.play(board.copy(), best)
    return [*(guarded_trades(board, best, others, moves) if first else trades(board, best)), *card_orders(moves)]


def _final_turn(view: View) -> list[Order]:
    """The cards, and a queue that is built one sale at a time, each by playing out the sell-off."""
    board, seat = view.board.copy(), view.seat
    appraiser = Appraiser(board, Terms(income=1.0))
    drift = card_drift(board, [rival for rival in board.yet_to_play if rival != seat])
    moves = best_moves(appraiser, board, view)
    paid = appraiser.values(board, {company: drift.get(company, 0) + moves.get(company, 0) for company in board.shares})

    def outcome(queue: list[str]) -> float:
        trial = board.copy()
        sell_off(trial, [queue if each == seat else () for each in board.seats])
        final = [cash + more for cash, more in zip(trial.cash, paid, strict=True)]
        return standing(final, seat, 2 * appraiser.forecast.track_step)

    queue: list[str] = []
    trials = EFFORT // max(1, sell_off_effort(board))
    while 1 < len(left := [c for c in board.shares if view.holding(c) > queue.count(c)]) <= trials:
        trials -= len(left)
        queue.append(max(left, key=lambda company: outcome([*queue, company])))
    return [*card_orders(moves), *(Sell(len(list(run)), company) for company, run in groupby(queue))]
