"""What happens without a mail: reminders, deadlines, talk that has waited long enough, and making up for an outage."""

from datetime import datetime, timedelta
from enum import auto

from sqlmodel import col

from pbem.referee.changes import Changed, Changes, Moved, Send, announcement
from pbem.referee.every_game import in_open_games
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.offers import open_question
from pbem.referee.play.advance import resolve
from pbem.referee.play.seats import hand_to_caretaker
from pbem.referee.play.waiting import end_waiting
from pbem.referee.schedule import prompts
from pbem.referee.schedule.deadlines import add_time, plan_reminder, refit, set_alarm, start_afresh
from pbem.referee.schedule.rhythm import present_wait, when_free
from pbem.referee.transaction import Transaction
from pbem.reports.views import NoteKind
from pbem.statuses import Status
from pbem.store.tables import Game, Member

MISSES_ALLOWED = 2
_WORTH_A_NOTICE = timedelta(minutes=10)
_SENDERS_RETRY_WITHIN = timedelta(hours=6)
_LONG_GAP = timedelta(days=7)
"""A deadline that is found further in the past than this starts afresh: the server was off, or the clock is wrong."""


class Told(NoteKind):
    GRACE = auto()
    MISSED = auto()
    MOVED = auto()


def ring(tx: Transaction, table: Table, read_up_to: datetime) -> None:
    """Every mail that arrived by `read_up_to` has been handled."""
    game = table.game
    changes: Changes = [Changed(game.id), *end_waiting(tx, table, read_up_to)]
    look_again = None
    if game.status == Status.RUNNING and game.deadline_at:
        if game.deadline_at > read_up_to:
            changes += _remind(tx, table)
        elif (asked_at := prompts.asked_at(tx, table)) and (late := prompts.late_mail(tx, table)) is not None:
            changes += _enforce(tx, table, asked_at, late)
        else:
            look_again = tx.now + min(timedelta(minutes=1), table.period / 2)
            for player in table.players:
                player.remind_at = None
    finish(tx, changes)
    set_alarm(table, look_again)


def give_back_time(tx: Transaction, down_since: datetime) -> None:
    """While our own listener is down, mail waits at its senders. So a near deadline moves by the time lost."""

    def give_back(table: Table) -> Changes:
        game = table.game
        assert game.deadline_at is not None and game.opened_at is not None
        left = game.deadline_at - max(down_since, game.opened_at)
        floor = min(tx.now - down_since, _SENDERS_RETRY_WITHIN, table.period)
        return _move(tx, table, tx.now + max(left, floor))

    is_near = col(Game.deadline_at) > down_since, col(Game.deadline_at) < tx.now + _SENDERS_RETRY_WITHIN
    in_open_games(tx, give_back, Game.status == Status.RUNNING, *is_near)


def _remind(tx: Transaction, table: Table) -> Changes:
    reminders: Changes = []
    for player in [player for player in table.players if player.remind_at and player.remind_at <= tx.now]:
        if (
            (table.is_owing(player) or open_question(table, player))
            and player.address
            and _may_remind(tx, table, player)
        ):
            reminders.append(Send(player.address, "reminder", "reminder", table.game.id, {"chart": None}, is_news=True))
            player.reminders += 1
        plan_reminder(tx, table, player)
    return reminders


def _may_remind(tx: Transaction, table: Table, player: Member) -> bool:
    is_in_time = table.game.deadline_at is not None and tx.now < table.game.deadline_at
    is_asked = prompts.prompt_left_at(tx, table, player) is not None
    return is_in_time and is_asked and when_free(tx, table, player).is_awake(tx.now)


def _enforce(tx: Transaction, table: Table, asked_at: datetime, late: list[prompts.LateMail]) -> Changes:
    game, owing, wait = table.game, table.owing(), present_wait(tx, table)
    assert game.deadline_at is not None and game.opened_at is not None
    due = wait.time_after(asked_at, table.period)
    if due > game.deadline_at:
        game.opened_at = max(game.opened_at, asked_at)
    for player in {each.player.id: each.player for each in late}.values():
        player.delays, player.delayed_until = player.delays + 1, tx.now
    due = max([due, *(wait.time_after(each.left_at, each.time_owed) for each in late)])
    if tx.now - max(due, game.deadline_at) > _LONG_GAP:
        start_afresh(tx, table)
        return deadline_notices(table)
    return _move(tx, table, due) or _grant_grace(tx, table, owing) or _count_misses(table, owing)


def deadline_notices(table: Table) -> Changes:
    told = [announcement(table, Told.MOVED, at_once=True, only_for=player) for player in table.awaited()]
    return [Changed(table.game.id), *told]


def _move(tx: Transaction, table: Table, not_before: datetime) -> Changes:
    """Empty if the deadline stays."""
    moved = refit(tx, table, not_before)
    return deadline_notices(table) if moved >= _WORTH_A_NOTICE else [Changed(table.game.id)] if moved else []


def _grant_grace(tx: Transaction, table: Table, owing: list[Member]) -> Changes:
    seconds = table.game.grace_seconds
    first_timers = [player for player in owing if not player.graced] if seconds else []
    for player in first_timers:
        player.graced = True
    if first_timers:
        add_time(tx, table, tx.now, timedelta(seconds=seconds))
    return [announcement(table, Told.GRACE, at_once=True, name=each.name, seconds=seconds) for each in first_timers]


def _count_misses(table: Table, owing: list[Member]) -> Changes:
    resolve(table)
    changes: Changes = [Moved(table.game.id)]
    for player in owing:
        player.missed += 1
        changes.append(announcement(table, Told.MISSED, only_for=player))
        if player.missed >= MISSES_ALLOWED and table.game.status == Status.RUNNING:
            changes += hand_to_caretaker(table, player)
    return changes
