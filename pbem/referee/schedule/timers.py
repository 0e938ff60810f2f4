"""What happens without a mail, and when: reminders, deadlines, and the end of a game that nobody writes to."""

from datetime import datetime, timedelta

from pbem.referee.changes import Changed, Changes, LookAgain, Moved, Send, Told, announcement
from pbem.referee.game import Table
from pbem.referee.offers import open_question
from pbem.referee.play.advance import call_off, resolve
from pbem.referee.play.seats import MISSES_ALLOWED, hand_to_caretaker
from pbem.referee.schedule import prompts
from pbem.referee.schedule.cooling import release_cooled
from pbem.referee.schedule.deadlines import give_time, plan_reminder, start_afresh, update_deadline
from pbem.referee.schedule.pauses import end_of_pause
from pbem.referee.schedule.rhythm import present_wait, when_free
from pbem.referee.transaction import Transaction
from pbem.statuses import LIVE, OPEN, Status
from pbem.store.columns import Cause
from pbem.store.tables import Member

SENDERS_RETRY_WITHIN = timedelta(hours=6)
_LOBBY_LASTS = timedelta(days=30)
_WORTH_A_NOTICE = timedelta(minutes=10)
_LONG_GAP = timedelta(days=7)
"""A deadline that is found further in the past than this starts afresh: the server was off, or the clock is wrong."""


def set_timer(tx: Transaction, table: Table, look_again: datetime | None = None) -> None:
    """Note when this game next needs the referee without any mail."""
    game, members = table.game, table.members
    times = [game.bulletins_due_at, end_of_pause(tx, table)]
    if game.status in OPEN:
        times += [member.nudged_at for member in members if member.nudge_is_due]
    if game.status == Status.LOBBY and game.touched_at:
        times.append(game.touched_at + _LOBBY_LASTS)
    if game.status in LIVE:
        times += [game.settle_at, *(at for each in members for at in (each.bid_cools_at, each.market_cools_at))]
    if game.status == Status.RUNNING and game.deadline_at:
        times += [max(game.deadline_at, look_again or game.deadline_at), *(each.remind_at for each in members)]
    wake_at = min(filter(None, times), default=None)
    if wake_at != game.wake_at:
        game.wake_at = wake_at


def do_what_is_due(tx: Transaction, table: Table, read_up_to: datetime) -> Changes:
    """Every mail that arrived by `read_up_to` has been handled."""
    game = table.game
    if game.status == Status.LOBBY:
        game.touched_at = game.touched_at or tx.now
    if _is_left_alone(table, read_up_to):
        return [announcement(table, Told.LEFT_ALONE), *call_off(tx, table)]
    if game.settle_at and game.settle_at <= read_up_to:
        game.settle_at = None
    release_cooled(tx, table, read_up_to)
    if game.status != Status.RUNNING or game.deadline_at is None:
        return [Changed(game.id)]
    if game.deadline_at > read_up_to:
        return [Changed(game.id), *_remind(tx, table)]
    if (asked_at := prompts.asked_at(tx, table)) and (late := prompts.late_mail(tx, table)) is not None:
        return _enforce(tx, table, asked_at, late)
    for player in table.players:
        player.remind_at = None
    return [LookAgain(game.id, tx.now + min(timedelta(minutes=1), table.period / 2))]


def give_back_time(tx: Transaction, table: Table, down_since: datetime) -> Changes:
    """While our own listener is down, mail waits at its senders. So a near deadline moves by the time lost."""
    game = table.game
    assert game.deadline_at is not None and game.opened_at is not None
    left = game.deadline_at - max(down_since, game.opened_at)
    floor = min(tx.now - down_since, SENDERS_RETRY_WITHIN, table.period)
    give_time(tx, table, Cause.OUTAGE, tx.now, max(left, floor))
    return news_of_a_move(table, update_deadline(tx, table))


def news_of_a_move(table: Table, moved_by: timedelta) -> Changes:
    """Empty if the deadline has stayed."""
    told = table.awaited() if abs(moved_by) >= _WORTH_A_NOTICE else []
    notices = [announcement(table, Told.MOVED, at_once=True, only_for=player) for player in told]
    return [Changed(table.game.id), *notices] if moved_by else []


def _is_left_alone(table: Table, read_up_to: datetime) -> bool:
    game = table.game
    if game.status == Status.LOBBY:
        return game.touched_at is not None and game.touched_at + _LOBBY_LASTS <= read_up_to
    has_run_out = game.status == Status.RUNNING and game.deadline_at is not None and game.deadline_at <= read_up_to
    return game.is_practice and has_run_out and bool(table.owing())


def _remind(tx: Transaction, table: Table) -> Changes:
    reminders: Changes = []
    for player in [player for player in table.players if player.remind_at and player.remind_at <= tx.now]:
        has_to_act = table.is_owing(player) or open_question(table, player)
        if has_to_act and player.address and _may_remind(tx, table, player):
            reminders.append(Send(player.address, "reminder", "reminder", table.game.id, {"chart": None}, is_news=True))
            player.reminders += 1
        plan_reminder(tx, table, player)
    return reminders


def _may_remind(tx: Transaction, table: Table, player: Member) -> bool:
    is_in_time = table.game.deadline_at is not None and tx.now < table.game.deadline_at
    is_asked = prompts.prompt_left_at(tx, table, player) is not None
    return is_in_time and is_asked and when_free(tx, table, player).is_awake(tx.now)


def _enforce(tx: Transaction, table: Table, asked_at: datetime, late: list[prompts.LateMail]) -> Changes:
    """The deadline first makes up for mail that left late. Only if it then stays has anyone missed it."""
    game = table.game
    assert game.deadline_at is not None and game.opened_at is not None
    if present_wait(tx, table).time_after(asked_at, table.period) > game.deadline_at:
        game.opened_at = max(game.opened_at, asked_at)
    late.sort(key=lambda each: each.left_at + each.time_owed)
    for mail in {each.player.id: each for each in late}.values():
        give_time(tx, table, Cause.LATE_MAIL, mail.left_at, mail.time_owed, mail.player)
    moved_by = update_deadline(tx, table)
    if tx.now - game.deadline_at > _LONG_GAP:
        start_afresh(tx, table)
        moved_by += update_deadline(tx, table)
    missing = [player for player in table.up() if table.is_owing(player)]
    return news_of_a_move(table, moved_by) or _grant_grace(tx, table, missing) or _count_misses(table, missing)


def _grant_grace(tx: Transaction, table: Table, missing: list[Member]) -> Changes:
    seconds = table.game.grace_seconds
    first_timers = [player for player in missing if seconds and not table.delays(Cause.GRACE, of=player)]
    for player in first_timers:
        give_time(tx, table, Cause.GRACE, tx.now, timedelta(seconds=seconds), player)
    return [announcement(table, Told.GRACE, at_once=True, name=each.name, seconds=seconds) for each in first_timers]


def _count_misses(table: Table, missing: list[Member]) -> Changes:
    resolve(table)
    changes: Changes = [Moved(table.game.id)]
    for player in missing:
        player.missed, player.is_silent = player.missed + 1, True
        changes.append(announcement(table, Told.MISSED, only_for=player))
        if player.missed >= MISSES_ALLOWED and table.game.status == Status.RUNNING:
            changes += hand_to_caretaker(table, player)
    return changes
