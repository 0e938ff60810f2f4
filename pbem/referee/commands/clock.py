"""The commands that set a game's clock: its period, a pause, more time, a holiday."""

from datetime import timedelta
from enum import auto

from pbem.engine.reasons import Reason
from pbem.reading.language.times import parse_absence, parse_duration
from pbem.referee.caller import Caller, Refusal
from pbem.referee.changes import Changes, announcement, note
from pbem.referee.names import shown
from pbem.referee.people import reader_of
from pbem.referee.play.advance import resume
from pbem.referee.play.lifecycle import Event, apply
from pbem.referee.schedule.deadlines import refit
from pbem.reports.views import NoteKind
from pbem.statuses import Status


class Why(Reason):
    AWAY_PAST = auto()
    AWAY_USED = auto()
    NOT_PAUSED = auto()


class Told(NoteKind):
    AWAY = auto()
    AWAY_CAPPED = auto()
    AWAY_OFF = auto()
    EXTENDED = auto()
    PAUSED = auto()


def seconds_in(duration: str) -> int:
    return int((parse_duration(duration) or timedelta()).total_seconds())


def on_deadline(caller: Caller, duration: str) -> Changes:
    caller.in_game().game.deadline_seconds = seconds_in(duration)
    return []


def on_grace(caller: Caller, duration: str) -> Changes:
    caller.in_game().game.grace_seconds = seconds_in(duration)
    return []


def on_pause(caller: Caller) -> Changes:
    table = caller.in_game()
    apply(table.game, Event.PAUSE)
    table.game.paused_at, table.game.paused_by_host = caller.tx.now, caller.is_host
    return [announcement(table, Told.PAUSED, at_once=True)]


def on_resume(caller: Caller) -> Changes:
    table = caller.in_game()
    if table.game.status != Status.PAUSED:
        raise Refusal(Why.NOT_PAUSED)
    return resume(caller.tx, table)


def on_extend(caller: Caller, duration: str) -> Changes:
    tx, table, seconds = caller.tx, caller.in_game(), seconds_in(duration)
    refit(tx, table, (table.game.deadline_at or tx.now) + timedelta(seconds=seconds))
    return [announcement(table, Told.EXTENDED, at_once=True, seconds=seconds)]


def on_away(caller: Caller, absence: str) -> Changes:
    """An absence is taken from the allowance when it is declared.

    A new one replaces the old. The old one's unused days come back, except those that have moved the open deadline.
    """
    tx = caller.tx
    table, player = caller.seated()
    spent_until = max(tx.now, table.game.deadline_at or tx.now) if table.is_owing(player) else tx.now
    if player.away_until and player.away_until > spent_until:
        player.away_seconds -= int((player.away_until - spent_until).total_seconds())
        player.away_until = spent_until
    if absence == "OFF":
        return [note(Told.AWAY_OFF)]
    wanted = parse_absence(absence)[0].end(tx.now, reader_of(tx, caller.person).zone)
    if wanted <= tx.now:
        raise Refusal(Why.AWAY_PAST)
    begins = max(tx.now, player.away_until or tx.now)
    allowance = timedelta(days=tx.policy.limits.away_days, seconds=-player.away_seconds)
    if allowance <= timedelta() and wanted > begins:
        raise Refusal(Why.AWAY_USED)
    player.away_until = max(begins, min(wanted, begins + allowance))
    player.away_seconds += int((player.away_until - begins).total_seconds())
    refit(tx, table)
    until = player.away_until.isoformat()
    return [
        *([note(Told.AWAY_CAPPED)] if player.away_until < wanted else []),
        announcement(table, Told.AWAY, author=player, name=player.name, until=until),
        note(Told.AWAY, name=shown(player.name), until=until),
    ]
