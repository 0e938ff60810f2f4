"""The one owner of a game's deadline.

A wait opens when a step or a turn begins. Its deadline is `Wait.deadline`, a pure function of when it opened, of the
game's rhythm, of the awaited players' clocks, of the deadline that they were told, and of the game's `Delay`s.
So whatever gives time only records a delay. `finish` then calls `update_deadline`, and what a player or an organiser
has spent is summed from the same delays.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from pbem.referee.game import Table
from pbem.referee.schedule.due import Wait
from pbem.referee.schedule.holidays import give_back
from pbem.referee.schedule.quiet_hours import next_reminder
from pbem.referee.schedule.rhythm import present_wait, weekend_zones, when_free
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.columns import Cause, Delay
from pbem.store.tables import Member


def update_deadline(tx: Transaction, table: Table) -> timedelta:
    """Opens a wait if a running game has none. Returns how far an open one's deadline moved."""
    game, told = table.game, table.game.deadline_at
    if game.status == Status.RUNNING and told is None:
        _open_wait(tx, table)
    elif game.status == Status.RUNNING:
        _welcome_latecomers(tx, table)
    elif game.status != Status.PAUSED or told is None:
        return timedelta()
    due = present_wait(tx, table).deadline(told)
    if due != told:
        game.deadline_at, game.deadline_set_at = due, tx.now
    awaited = {player.id for player in table.awaited()}
    for player in table.players:
        planned = player.remind_at
        if player.id in awaited and (due != told or not planned or not when_free(tx, table, player).is_awake(planned)):
            plan_reminder(tx, table, player)
        elif planned and player.id not in awaited:
            player.remind_at = None
    return due - (told or due)


def close_wait(tx: Transaction, table: Table) -> None:
    """Extensions are cut to what was used of them, and delays that were for this wait alone are forgotten."""
    table.game.deadline_at = None
    for holiday in table.delays(Cause.CUT_SHORT):
        give_back(tx, table, table.players[holiday.seat or 0], [holiday])
    spent = table.delays(Cause.EXTENSION, Cause.AFTER_PAUSE, Cause.GRACE)
    used = [replace(each, since=min(each.since, tx.now), until=min(each.until, tx.now)) for each in spent]
    over = table.delays(Cause.LATE_ENTRY, Cause.LATE_MAIL, Cause.OUTAGE)
    over += [each for each in table.delays(Cause.NOTICE) if each.until <= tx.now]
    table.change_delays(add=used, remove=[*spent, *over])


def start_afresh(tx: Transaction, table: Table) -> None:
    """Give those who are awaited at least the whole period, from this moment or from the end of the pause."""
    table.game.opened_at = table.game.deadline_set_at = tx.now
    pause = table.delays(Cause.PAUSE)[-1:] if table.game.status == Status.PAUSED else []
    restarted = [replace(each, since=tx.now, until=tx.now, noted_at=tx.now) for each in pause]
    table.change_delays(add=restarted, remove=[*pause, *table.delays(Cause.LATE_MAIL)])
    for player in table.players:
        player.reminders, player.remind_at = 0, None


def give_time(
    tx: Transaction, table: Table, cause: Cause, since: datetime, length: timedelta, to: Member | None = None
) -> None:
    """Weekends that are off do not count towards the length."""
    until = present_wait(tx, table).time_after(since, length)
    table.change_delays(add=[Delay(cause, since, until, tx.now, to.seat if to else None)])


def give_notice(tx: Transaction, table: Table) -> datetime:
    """Call it before decisions get less time. Everyone has the old period to learn of that. Returns its end."""
    period = max(table.period, timedelta(seconds=table.game.next_deadline_seconds or 0))
    until = Wait(tx.now, period, weekends=weekend_zones(tx, table, table.players)).deadline()
    table.change_delays(add=[Delay(Cause.NOTICE, tx.now, until, tx.now)])
    return until


def plan_reminder(tx: Transaction, table: Table, player: Member) -> None:
    assert table.game.deadline_at is not None
    due = next_reminder(tx.now, table.game.deadline_at, table.period, player.reminders, when_free(tx, table, player))
    player.remind_at = None if table.game.is_practice else due


def _open_wait(tx: Transaction, table: Table) -> None:
    game = table.game
    game.deadline_seconds, game.next_deadline_seconds = game.next_deadline_seconds or game.deadline_seconds, None
    game.wait_due_minute = game.due_minute
    for player in table.players:
        player.prompt_id = player.told_deadline = None
    start_afresh(tx, table)


def _welcome_latecomers(tx: Transaction, table: Table) -> None:
    """Someone who is first asked after the wait has opened has at least half the period. A seat gets that once."""
    for player in (each for each in table.players if each.address and each.told_deadline is None):
        if table.is_owing(player) and not table.delays(Cause.LATE_ENTRY, of=player):
            give_time(tx, table, Cause.LATE_ENTRY, tx.now, table.period / 2, player)
