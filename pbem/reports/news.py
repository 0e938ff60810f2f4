"""Sorts happenings into what `parts/news.j2` lays out: for each year, a list of turns and a table of its end."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pbem.engine.happenings import (
    AuctionSettled,
    Bought,
    CardPlayed,
    DiceRolled,
    DividendsPaid,
    EventDrawn,
    Happening,
    Move,
    OrderStopped,
    PresidencyChanged,
    Sold,
    SoldOff,
    TurnBegan,
)
from pbem.engine.state import Board


@dataclass(slots=True)
class Turn:
    seat: int
    trades: list[tuple[Bought | Sold, PresidencyChanged | None]] = field(default_factory=list)
    cards: list[Move] = field(default_factory=list)
    """Cards in a row that move one company the same way are one move."""
    stops: list[OrderStopped] = field(default_factory=list)


@dataclass(slots=True)
class Chapter:
    """What the news holds of one year, up to the next year's dice."""

    year: int | None
    """None for the final round."""
    opening: DiceRolled | None = None
    """The first year's dice."""
    auction: AuctionSettled | None = None
    turns: list[Turn] = field(default_factory=list)
    paid: dict[str, int] = field(default_factory=dict)
    """By company, for one share."""
    income: tuple[int, ...] = ()
    event: EventDrawn | None = None
    dice: DiceRolled | None = None
    sell_off: SoldOff | None = None


def chapters(news: Sequence[Happening], board: Board) -> list[Chapter]:
    """`news` leads up to `board`, or is a trial on it."""
    paid = iter(dividends_paid(news, board))
    years = board.rules.years
    year = board.year + (board.phase in ("final", "over")) - sum(isinstance(each, EventDrawn) for each in news)
    found: list[Chapter] = []
    for each in news:
        if not found or (found[-1].event and isinstance(each, AuctionSettled | TurnBegan)):
            found.append(Chapter(year if year <= years else None))
            year += 1
        chapter = found[-1]
        match each:
            case DiceRolled() if chapter.event:
                chapter.dice = each
            case DiceRolled():
                chapter.opening = each
            case AuctionSettled():
                chapter.auction = each
            case TurnBegan():
                chapter.turns.append(Turn(each.seat))
            case DividendsPaid():
                chapter.paid, chapter.income = next(paid), each.amounts
            case EventDrawn():
                chapter.event = each
            case SoldOff():
                chapter.sell_off = each
            case _ if chapter.turns:
                _add(chapter.turns[-1], each)
    return found


def _add(turn: Turn, happening: Happening) -> None:
    match happening:
        case Bought() | Sold():
            turn.trades.append((happening, None))
        case PresidencyChanged():
            turn.trades[-1] = (turn.trades[-1][0], happening)
        case CardPlayed(move=move):
            if turn.cards and (turn.cards[-1].company, turn.cards[-1].spaces) == (move.company, move.spaces):
                move = replace(move, before=turn.cards.pop().before)
            turn.cards.append(move)
        case OrderStopped():
            turn.stops.append(happening)


def dividends_paid(news: Sequence[Happening], board: Board) -> list[dict[str, int]]:
    """What one share of each company paid, at each payment in the news."""
    moves = [_moves(each) for each in news]
    dividends = board.dividends | {move.company: move.before for each in moves[::-1] for move in each}
    paid = []
    for happening, own in zip(news, moves, strict=True):
        for move in own:
            dividends[move.company] = move.after
        if isinstance(happening, DividendsPaid):
            paid.append(dividends.copy())
    return paid


def _moves(happening: Happening) -> tuple[Move, ...]:
    if isinstance(happening, CardPlayed):
        return (happening.move,)
    return happening.moves if isinstance(happening, (DiceRolled, EventDrawn)) else ()
