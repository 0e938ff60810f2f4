"""Sets a game's deadline and reminders. A deadline only ever moves later."""

from dataclasses import replace
from datetime import datetime, timedelta

from pbem.referee import postponed
from pbem.referee.game import Table
from pbem.referee.play.alarms import alarms
from pbem.referee.schedule.quiet_hours import next_reminder
from pbem.referee.schedule.rhythm import fixed_hour, present_wait, when_free
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Member

_MOST_FOR_NIGHTS = timedelta(days=3)
"""So that nobody stalls a game by changing zones again and again."""


def open_wait(tx: Transaction, table: Table) -> None:
    game = table.game
    game.deadline_seconds, game.next_deadline_seconds = game.next_deadline_seconds or game.deadline_seconds, None
    game.wait_due_minute, game.deadline_at = game.due_minute, None
    for player in table.players:
        player.prompt_id = None
    start_afresh(tx, table)
    if game.restored_at:
        postponed.release(tx.session, game)


def start_afresh(tx: Transaction, table: Table) -> None:
    """Give those who are awaited at least the whole period, from this moment."""
    game, due = table.game, tx.now + table.period
    if hour := fixed_hour(tx, table):
        due = hour.at_or_after(due)
    game.opened_at, game.deadline_set_at, game.night_seconds = tx.now, tx.now, 0
    game.deadline_at = max(due, game.deadline_at or due)
    for player in table.players:
        player.reminders, player.remind_at, player.delays, player.delayed_until = 0, None, 0, None
    refit(tx, table)


def add_time(tx: Transaction, table: Table, since: datetime, length: timedelta) -> None:
    """For an extension of a stated length, which does not run on to the fixed hour."""
    game, due = table.game, present_wait(tx, table).time_after(since, length)
    game.deadline_at, game.deadline_set_at = max(due, game.deadline_at or due), tx.now
    for player in table.players:
        player.remind_at = None
    refit(tx, table)


def refit(tx: Transaction, table: Table, not_before: datetime | None = None) -> timedelta:
    """Move the deadline past the absences, weekends and nights of those whom it waits for. Returns how far it moved."""
    game, awaited = table.game, table.awaited()
    if game.opened_at is None or game.deadline_at is None:
        return timedelta()
    was = due = game.deadline_at
    wait = present_wait(tx, table)
    if not_before:
        due = max(due, not_before, wait.time_after(tx.now, min(not_before - tx.now, table.period / 2)))
    due = replace(wait, hour=None, sleepers=()).falls_due(due)
    if wait.hour and due == was != wait.hour.at_or_after(was):  # it was extended, or the organiser's zone changed
        wait = replace(wait, hour=None)
    due = replace(wait, sleepers=()).falls_due(due)
    if game.night_seconds < _MOST_FOR_NIGHTS.total_seconds():
        fair = wait.falls_due(due)
        game.night_seconds += int((fair - due).total_seconds())
        due = fair
    game.at_night = not all(who.is_awake(due) for who in wait.sleepers)
    if due != was:
        game.deadline_at, game.deadline_set_at = due, tx.now
    for player in table.players:
        planned = player.remind_at
        if not any(each is player for each in awaited):
            player.remind_at = None
        elif due != was or planned is None or not when_free(tx, table, player).is_awake(planned):
            plan_reminder(tx, table, player)
    return due - was


def plan_reminder(tx: Transaction, table: Table, player: Member) -> None:
    assert table.game.deadline_at is not None
    due = next_reminder(tx.now, table.game.deadline_at, table.period, player.reminders, when_free(tx, table, player))
    player.remind_at = None if table.game.is_practice else due


def set_alarm(table: Table, not_before: datetime | None = None) -> None:
    """Note when this game next needs the referee without any mail."""
    game = table.game
    times = [game.bulletins_due_at, *alarms(table)]
    if game.status == Status.RUNNING and game.deadline_at:
        times += [max(game.deadline_at, not_before or game.deadline_at), *(each.remind_at for each in table.players)]
    wake_at = min(filter(None, times), default=None)
    if wake_at != game.wake_at:
        game.wake_at = wake_at
