"""Pauses and extensions. An organiser has one allowance for both, and the host has no limit."""

from dataclasses import replace
from datetime import datetime, timedelta

from pbem.referee.changes import Changes, Told, announcement
from pbem.referee.game import Table
from pbem.referee.play.lifecycle import Trigger, apply
from pbem.referee.schedule.rhythm import present_wait
from pbem.referee.transaction import Transaction
from pbem.statuses import Control, Status
from pbem.store.columns import ORGANISERS, Cause, Delay


def time_left(tx: Transaction, table: Table) -> timedelta:
    """Of the organiser's allowance. A pause counts once it has ended."""
    spent = sum((each.length for each in table.delays(*ORGANISERS) if not each.by_host), timedelta())
    return timedelta(days=tx.policy.limits.organiser_days) - spent


def present_pause(table: Table) -> Delay | None:
    return table.delays(Cause.PAUSE)[-1] if table.game.status == Status.PAUSED else None


def end_of_pause(tx: Transaction, table: Table) -> datetime | None:
    """When the game resumes by itself."""
    pause = present_pause(table)
    return pause.since + time_left(tx, table) if pause and not pause.by_host else None


def pause(tx: Transaction, table: Table, *, by_host: bool) -> None:
    apply(table.game, Trigger.PAUSE)
    table.change_delays(add=[Delay(Cause.PAUSE, tx.now, tx.now, tx.now, by_host=by_host)])


def resume(tx: Transaction, table: Table) -> Changes:
    """The time that was left is given again, and at least half the period."""
    pause, wait = present_pause(table), present_wait(tx, table)
    assert pause is not None
    ended = replace(pause, until=max(pause.since, min(tx.now, end_of_pause(tx, table) or tx.now)))
    table.change_delays(add=[ended], remove=[pause])
    apply(table.game, Trigger.RESUME)
    if table.game.deadline_at:
        left, half = wait.deadline(table.game.deadline_at) - pause.since, table.period / 2
        until = max(tx.now + left, present_wait(tx, table).time_after(tx.now, half))
        added = min(max(half - left, timedelta()), half)
        table.change_delays(add=[Delay(Cause.AFTER_PAUSE, until - added, until, tx.now, by_host=pause.by_host)])
    return [announcement(table, Told.RESUMED, at_once=True)]


def extend(tx: Transaction, table: Table, length: timedelta, *, by_host: bool) -> None:
    """From the deadline, or from the present moment if that has passed."""
    wait, pause, told = present_wait(tx, table), present_pause(table), table.game.deadline_at
    due = wait.deadline(told) if told else tx.now + table.period
    until = wait.time_after(max(due, pause.since if pause else tx.now), length)
    table.change_delays(add=[Delay(Cause.EXTENSION, until - length, until, tx.now, by_host=by_host)])


def end_pause_if_due(tx: Transaction, table: Table) -> Changes:
    """A pause outlasts neither the allowance nor everyone who could end it. An unreachable organiser is replaced."""
    game, pause = table.game, present_pause(table)
    if pause is None:
        return []
    if (end := end_of_pause(tx, table)) and end <= tx.now:
        return resume(tx, table)
    reached = [player for player in table.players if player.address and tx.is_reachable(player.address)]
    if any(player.address == game.organiser for player in reached):
        return []
    changes: Changes = []
    if reached:
        heir = min(reached, key=lambda player: player.control != Control.PERSON)
        game.organiser = heir.address
        changes.append(announcement(table, Told.NEW_ORGANISER, at_once=True, name=heir.name))
    return changes if pause.by_host and game.organiser else [*changes, *resume(tx, table)]
