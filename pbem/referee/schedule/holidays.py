"""A player's holidays. They never overlap, so their lengths add up to what the player has spent."""

from dataclasses import replace
from datetime import datetime, timedelta

from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.store.columns import HOLIDAYS, Cause, Delay
from pbem.store.tables import Member


def days_left(tx: Transaction, table: Table, player: Member) -> timedelta:
    spent = sum((each.length for each in table.delays(*HOLIDAYS, of=player)), timedelta())
    return timedelta(days=tx.policy.limits.away_days) - spent


def is_away(table: Table, player: Member, moment: datetime) -> bool:
    return any(each.since <= moment < each.until for each in table.delays(Cause.HOLIDAY, of=player))


def book(tx: Transaction, table: Table, player: Member, since: datetime, wanted: datetime) -> datetime | None:
    """Returns until when the allowance lasts, or None if it is used up. Days that are already taken cost nothing."""
    taken = [each for each in table.delays(*HOLIDAYS, of=player) if each.until > since and each.since < wanted]
    begins = max([since, *(each.until for each in taken)])
    since = min([since, *(each.since for each in taken)])
    left = days_left(tx, table, player)
    if left <= timedelta() and wanted > begins:
        return None
    until = max(begins, min(wanted, since + left + sum((each.length for each in taken), timedelta())))
    table.change_delays(add=[Delay(Cause.HOLIDAY, since, until, tx.now, player.seat)], remove=taken)
    return until


def give_back(tx: Transaction, table: Table, player: Member, holidays: list[Delay]) -> bool:
    """End these holidays. Their days come back, unless they have passed or a deadline stands on them.

    Returns whether any days came back.
    """
    unused = [each for each in holidays if each.until > tx.now and not _holds_up_a_deadline(table, player, each)]
    used = [replace(each, until=tx.now) for each in unused if each.since < tx.now]
    table.change_delays(add=used, remove=unused)
    return bool(unused)


def come_back(tx: Transaction, table: Table, player: Member) -> None:
    """A holiday that a deadline stands on delays no later one. Its unused days come back when the wait closes."""
    give_back(tx, table, player, table.delays(Cause.HOLIDAY, of=player))
    rest = [each for each in table.delays(Cause.HOLIDAY, of=player) if each.until > tx.now]
    table.change_delays(add=[replace(each, cause=Cause.CUT_SHORT) for each in rest], remove=rest)


def _holds_up_a_deadline(table: Table, player: Member, holiday: Delay) -> bool:
    """A deadline never moves back, so this is true whatever orders the player has sent since."""
    game = table.game
    deadlines = [each.until for each in table.delays(Cause.UNDO, of=player)]
    is_asked = table.is_final_round_in_turns or any(each is player for each in table.up())
    if is_asked and game.deadline_at and game.opened_at and holiday.until > game.opened_at + table.period:
        deadlines.append(game.deadline_at)
    return any(holiday.until <= deadline for deadline in deadlines)
