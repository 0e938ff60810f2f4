"""The strong bot. It tries its best few turns against the rivals' replies, and bids what a place is worth.

A position is valued by weights learnt in self-play (see `training`). The work is counted and not timed, so the same
view always gives the same orders.
"""

from itertools import groupby
from operator import itemgetter
from random import Random

from pbem.bots.choices import Choice
from pbem.bots.forecast import between
from pbem.bots.lookahead import EFFORT, Lookahead, best_moves, card_drift, sell_off_effort, standing
from pbem.bots.turns import bid, card_orders, seats_ahead, spare_cash, trades
from pbem.bots.values import Appraiser, Terms
from pbem.engine.orders import Bid, Order, Pass, Sell
from pbem.engine.selloff import sell_off
from pbem.engine.state import View

_CANDIDATES = 8
_TRUST = 0.7
"""How much a turn is judged by the imagined replies. The rest is its worth without them."""
_SEATINGS = 4
"""In how many turn orders of the rivals a place is tried."""
_BID_SHARE = 0.7
"""The part of a place's worth that is offered for it."""
_SLACK = 1


def hard_orders(view: View) -> list[Order]:
    if view.board.phase == "auction":
        return [_bid(view)]
    return (_market_turn(view) if view.board.phase == "market" else _final_turn(view)) or [Pass()]


def _bid(view: View) -> Bid:
    """From the last place to the first: a place is worth what it gains over bidding for the later ones."""
    auction, size, ahead = view.board.rules.auction, len(view.board.cash), Lookahead(view)
    values, choices = _try_places(ahead)
    spare, offers, fallback = max(0, view.cash - auction.minimum), [], values[size - 1]
    for place in reversed(range(size - 1)):
        before, after = max(p for p in values if p <= place), min(p for p in values if p >= place)
        gain = max(0.0, between([values[before], values[after]], (place - before) / max(1, after - before)) - fallback)
        offers.append(
            auction.minimum + spare_cash(choices[before], spare, _BID_SHARE * gain, ahead.appraiser.weights.cash)
        )
        fallback += (1 - _BID_SHARE) * gain / (size - place)
    return bid(view, offers[::-1])


def _try_places(ahead: Lookahead) -> tuple[dict[int, float], dict[int, list[Choice]]]:
    """For some places, counted from 0: the seat's value after a year played from there, and its choices there."""
    view, seat, size = ahead.view, ahead.seat, len(ahead.view.board.cash)
    places = sorted({0, 1, min(2, size - 1), size // 3, 2 * size // 3, size - 1})
    rivals, chance = [rival for rival in view.board.seats if rival != seat], Random(0)
    totals, choices = dict.fromkeys(places, 0.0), {}
    for tried in range(1, _SEATINGS + 1):
        rivals = chance.sample(rivals, len(rivals)) if tried % 2 else rivals[::-1]
        board, played = view.board.copy(), 0
        board.cash = [max(0, cash - board.rules.auction.minimum) for cash in board.cash]
        board.order = [*rivals, seat]
        for place in places:
            ahead.reply(board, rivals[played:place])
            trial, played = board.copy(), place
            trial.order = [*rivals[:place], seat, *rivals[place:]]
            choices[place] = ahead.chooser.affordable(View(trial, seat, view.hand))
            ahead.play(trial, max(choices[place], key=itemgetter(1))[2])
            ahead.reply(trial, rivals[place:])
            totals[place] += ahead.values(trial, rivals)[seat]
        if ahead.chooser.effort * (tried + 1) > EFFORT * tried:
            break
    return {place: total / tried for place, total in totals.items()}, choices


def _market_turn(view: View) -> list[Order]:
    ahead, board, first = Lookahead(view), view.board.copy(), seats_ahead(view)
    later = [seat for seat in board.yet_to_play if seat != view.seat and seat not in first]
    ahead.reply(board, first)
    choices = ahead.chooser.affordable(View(board, view.seat, view.hand), _CANDIDATES)
    scores = {}
    for _, gain, changes in sorted(choices, key=lambda choice: -choice[1])[:_CANDIDATES]:
        trial = board.copy()
        ahead.play(trial, changes)
        ahead.reply(trial, later)
        outcome = standing(ahead.values(trial, first + later), view.seat, ahead.luck)
        scores[changes] = _TRUST * outcome + (1 - _TRUST) * gain
        if ahead.chooser.effort > EFFORT:
            break
    changes = max(scores, key=scores.__getitem__)
    orders = trades(board, changes, _SLACK if first else None)
    return [*orders, *card_orders(ahead.play(board, changes))]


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
