"""Where each seat's money came from, and where it went."""

from dataclasses import dataclass

from pbem.engine.happenings import AuctionSettled, Bought, DividendsPaid, Sold, SoldOff
from pbem.engine.record import Replay


@dataclass(slots=True)
class Ledger:
    """With the starting cash, these add up to the seat's cash."""

    dividends: int = 0
    trading: int = 0
    """What shares were sold for, the sell-off included, less what they cost."""
    auctions: int = 0


def accounts(game: Replay) -> tuple[Ledger, ...]:
    found = tuple(Ledger() for _ in game.record.players)
    for each in game.happenings:
        match each:
            case DividendsPaid():
                for account, amount in zip(found, each.amounts, strict=True):
                    account.dividends += amount
            case AuctionSettled():
                for seat, price in zip(each.order, each.prices, strict=True):
                    found[seat].auctions -= price
            case Bought():
                found[each.seat].trading -= each.total
            case Sold():
                found[each.seat].trading += each.total
            case SoldOff():
                for seat, _, price in each.sales:
                    found[seat].trading += price
    return found
