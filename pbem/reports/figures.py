"""The rows and groupings that the templates lay out, worked out from the public board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.engine.happenings import AuctionSettled, Happening, SoldOff
from pbem.engine.orders import Bid
from pbem.engine.record import Replay
from pbem.engine.rules import Dividends
from pbem.engine.selloff import worth
from pbem.engine.state import Board
from pbem.reports.news import dividends_paid

_LONGEST_BAR = 8
_AUCTIONS_SHOWN, _PLACES_SHOWN = 2, 4


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    seat: int
    cash: int
    worth: int


@dataclass(frozen=True, slots=True)
class OpenedBid:
    seat: int
    amounts: tuple[int, ...]
    paid: int


def standings(board: Board) -> list[Standing]:
    values = worth(board)
    ranked = sorted(board.seats, key=lambda seat: -values[seat])
    ranks = [1 + sum(other > value for other in values) for value in values]
    return [Standing(ranks[seat], seat, board.cash[seat], values[seat]) for seat in ranked]


def holders(board: Board, company: str) -> list[tuple[int, int]]:
    """Seat and count, with the president first."""
    held = [(seat, count) for seat, count in enumerate(board.shares[company]) if count]
    return sorted(held, key=lambda entry: (entry[0] != board.presidents[company], -entry[1]))


def holdings(board: Board, seat: int) -> list[tuple[str, int]]:
    return [(company, held[seat]) for company, held in board.shares.items() if held[seat]]


def bar(dividends: Dividends, dividend: int) -> tuple[int, int]:
    """How many cells are full and how many empty: one for each space of the track, if that is short enough."""
    spaces = len(dividends.track) - 1
    cells = min(spaces, _LONGEST_BAR)
    full = round(cells * dividends.track.index(dividend) / spaces) if spaces else 0
    return full, cells - full


def outlook(dividends: Dividends, dividend: int) -> str:
    """Where the die for this dividend would take it: up, down, either or nowhere."""
    ends = [dividends.moved(dividend, face) for face in dividends.die(dividend)]
    if min(ends) < dividend:
        return "either" if max(ends) > dividend else "down"
    return "up" if max(ends) > dividend else "nowhere"


def place_prices(happenings: Sequence[Happening]) -> list[tuple[int, tuple[int, ...]]]:
    """The year, and what the first places cost, for the latest auctions."""
    auctions = [each for each in happenings if isinstance(each, AuctionSettled)]
    return [(each.year, each.prices[:_PLACES_SHOWN]) for each in auctions[-_AUCTIONS_SHOWN:]]


def proceeds(sold_off: SoldOff) -> list[tuple[int, int, int]]:
    """Seat, shares sold and money received."""
    prices: dict[int, list[int]] = {}
    for seat, _, price in sold_off.sales:
        prices.setdefault(seat, []).append(price)
    return [(seat, len(each), sum(each)) for seat, each in prices.items()]


def paydays(game: Replay) -> tuple[Board, ...]:
    """The first board, and the board after each market and the final step, with the dividends that were paid there."""
    first, *later = (state.board for state in game.states if state.board.phase != "market")
    paid = dividends_paid(game.happenings, game.states[-1].board)
    return (first, *(replace(board, dividends=each) for board, each in zip(later, paid, strict=True)))


def opened_bids(game: Replay) -> list[list[OpenedBid]]:
    """For each year, everyone's sealed bid in the order of the discs."""
    auctions = [happening for happening in game.happenings if isinstance(happening, AuctionSettled)]
    years = []
    for auction, step in zip(auctions, game.record.steps[::2], strict=False):
        bids = [next((order.amounts for order in own if isinstance(order, Bid)), ()) for own in step.orders]
        places = zip(auction.order, auction.prices, strict=True)
        years.append([OpenedBid(seat, bids[seat], paid) for seat, paid in places])
    return years
