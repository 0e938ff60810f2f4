"""Sets a game's deadline and reminders. A deadline only ever moves later."""

from datetime import datetime, timedelta

from pbem.referee.game import Table
from pbem.referee.people import sleeper
from pbem.referee.play.alarms import alarms
from pbem.referee.schedule.quiet_hours import fair_deadline, next_reminder
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Member

_MOST_FOR_NIGHTS = timedelta(days=3)
"""So that nobody stalls a game by changing zones again and again."""


def open_wait(tx: Transaction, table: Table) -> None:
    game = table.game
    game.opened_at, game.deadline_at, game.night_seconds = tx.now, tx.now + table.period, 0
    for player in table.players:
        player.reminders, player.remind_at, player.prompt_id = 0, None, None
    refit(tx, table)


def refit(tx: Transaction, table: Table, not_before: datetime | None = None) -> timedelta:
    """Move the deadline past the absences and nights of those whom it waits for. Returns how far it moved."""
    game, awaited = table.game, table.awaited()
    if game.opened_at is None or game.deadline_at is None:
        return timedelta()
    was = game.deadline_at
    due = max(was, not_before or was, *(player.away_until for player in table.owing() if player.away_until))
    sleepers = {player.id: who for player in awaited if (who := sleeper(tx, table, player))}
    if game.night_seconds < _MOST_FOR_NIGHTS.total_seconds():
        fair = fair_deadline(game.opened_at, due, table.period, list(sleepers.values()))
        game.night_seconds += int((fair - due).total_seconds())
        due = fair
    game.deadline_at, game.at_night = due, not all(who.is_awake(due) for who in sleepers.values())
    for player in table.players:
        who, planned = sleepers.get(player.id), player.remind_at
        if not any(each is player for each in awaited):
            player.remind_at = None
        elif due != was or planned is None or (who and not who.is_awake(planned)):
            plan_reminder(tx, table, player)
    return game.deadline_at - was


def plan_reminder(tx: Transaction, table: Table, player: Member) -> None:
    assert table.game.deadline_at is not None
    who = sleeper(tx, table, player)
    due = next_reminder(tx.now, table.game.deadline_at, table.period, player.reminders, who)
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
