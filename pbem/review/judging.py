"""What one decision cost against that of the hard bot, judged from its seat's view alone.

The seat's unknowns, which are the rivals' cards and bids, are guessed many times. With each guess the rest of the year
is played twice, once with either decision, and valued as the hard bot values it. The real dice play no part.
"""

from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from pbem.bots.choices import carry_out
from pbem.bots.forecast import roughly
from pbem.bots.hard import hard_orders
from pbem.bots.lookahead import EFFORT, Lookahead, best_moves, sell_off_effort
from pbem.bots.turns import card_orders
from pbem.engine.auction import settle_auction
from pbem.engine.income import pay_dividends
from pbem.engine.markers import play_cards
from pbem.engine.market import trade
from pbem.engine.orders import Bid, Order
from pbem.engine.selloff import queue_from, sell_off
from pbem.engine.state import Board, View

_ROUNDS, _GUESSES = 3, 4
"""So many rounds of so many guesses. The rounds end early where no loss is in sight, or at `_MOST_EFFORT`."""
_MOST_EFFORT = 4 * EFFORT
_STANDARD_ERRORS = 2.5
"""A loss must be this far from zero, against the spread of the guesses."""
_LEAST_LOSS = 0.25
"""It must also be this part of the luck that is left in the game, since the bot's values are rough themselves."""


class Verdict(NamedTuple):
    better: tuple[Order, ...]
    gain: int
    """What `better` adds to the seat's final lead over the average rival. 0 where that is within noise."""
    effort: int
    """The work done, as `Chooser.effort` counts it."""


class _Unseen(NamedTuple):
    hands: list[tuple[str, ...]]
    bids: list[Bid]
    lots: bytes


def judge(view: View, played: Sequence[Order]) -> Verdict:
    better = tuple(hard_orders(view))
    if better == tuple(played):
        return Verdict(better, 0, EFFORT)
    ahead, chance = Lookahead(view), Random(0)
    least, gains = _LEAST_LOSS * ahead.luck, []
    for _ in range(_ROUNDS):
        for _ in range(_GUESSES):
            guess = _guess(view, better, chance)
            gains.append(_lead(ahead, better, guess) - _lead(ahead, played, guess))
        gain, noise = fmean(gains), _STANDARD_ERRORS * stdev(gains) / len(gains) ** 0.5
        if gain + noise < least or ahead.chooser.effort > _MOST_EFFORT:
            break
    return Verdict(better, roughly(gain, 2) if gain > max(noise, least) else 0, EFFORT + ahead.chooser.effort)


def _guess(view: View, better: Sequence[Order], chance: Random) -> _Unseen:
    """A table may bid far less than the hard bot or a little more, and each rival strays from the table."""
    board, minimum = view.board, view.board.rules.auction.minimum
    hands = [tuple(chance.choices(board.rules.companies, k=count)) for count in board.cards]
    hands[view.seat] = view.hand
    amounts = better[0].amounts if isinstance(better[0], Bid) else (minimum,)
    table = chance.uniform(0.3, 1.2)
    scales = [table * chance.uniform(0.6, 1.4) for _ in board.seats]
    bids = [Bid(tuple(max(minimum, int(scale * amount)) for amount in amounts)) for scale in scales]
    return _Unseen(hands, bids, chance.randbytes(8))


def _lead(ahead: Lookahead, orders: Sequence[Order], guess: _Unseen) -> float:
    """The final lead over the average rival that the seat can expect, once the year has been played."""
    board = ahead.view.board.copy()
    if board.phase == "final":
        values = _play_final(ahead, board, orders, guess)
    else:
        values = _play_year(ahead, board, orders, guess)
    own = values.pop(ahead.seat)
    return own - fmean(values)


def _play_year(ahead: Lookahead, board: Board, orders: Sequence[Order], guess: _Unseen) -> list[float]:
    is_bid = board.phase == "auction"
    if is_bid:
        bids = [orders if seat == ahead.seat else [guess.bids[seat]] for seat in board.seats]
        settle_auction(board, guess.lots, bids)
        board.phase = "market"
    for seat in board.yet_to_play:
        hand = guess.hands[seat]
        if seat == ahead.seat and not is_bid:
            trade(board, seat, orders)
            play_cards(board, seat, hand, orders)
        else:
            carry_out(board, seat, ahead.chooser.best(View(board, seat, hand)))
            play_cards(board, seat, hand, _sound_cards(ahead, board, seat, hand))
    return ahead.values(board, ())


def _play_final(ahead: Lookahead, board: Board, orders: Sequence[Order], guess: _Unseen) -> list[float]:
    ahead.chooser.effort += sell_off_effort(board)
    for seat in board.yet_to_play:
        hand = guess.hands[seat]
        play_cards(board, seat, hand, orders if seat == ahead.seat else _sound_cards(ahead, board, seat, hand))
    pay_dividends(board)
    sell_off(board, [queue_from(board, orders) if seat == ahead.seat else () for seat in board.seats])
    return list(board.cash)


def _sound_cards(ahead: Lookahead, board: Board, seat: int, hand: tuple[str, ...]) -> list[Order]:
    return card_orders(best_moves(ahead.appraiser, board, View(board, seat, hand)))
