"""The commands that set a game's clock: its rhythm, a pause, more time."""

import re
from datetime import timedelta
from enum import auto

from pbem.engine.reasons import Reason
from pbem.reading.language.times import parse_duration
from pbem.referee.caller import Caller, Refusal
from pbem.referee.changes import Changes, announcement
from pbem.referee.play.advance import resume
from pbem.referee.play.lifecycle import Event, apply
from pbem.referee.schedule import rhythm
from pbem.referee.schedule.deadlines import add_time, refit
from pbem.referee.schedule.rhythm import write_hour
from pbem.reports.views import NoteKind
from pbem.statuses import Status

_HOUR = re.compile(r"([0-9]{1,2}):([0-5][0-9])")


class Why(Reason):
    NO_DEADLINE = auto()
    NOT_PAUSED = auto()


class Told(NoteKind):
    EXTENDED = auto()
    NEW_RHYTHM = auto()
    PAUSED = auto()
    WEEKENDS_ON = auto()


def seconds_in(duration: str) -> int:
    return int((parse_duration(duration) or timedelta()).total_seconds())


def on_deadline(caller: Caller, duration: str) -> Changes:
    """The period, as in 48h, or the fixed hour, as in 20:00 or OFF. Once a game has begun, the present wait stays."""
    if caller.in_game().game.is_practice:
        raise Refusal(Why.NO_DEADLINE)
    table, hour = caller.in_game(), _HOUR.fullmatch(duration)
    game = table.game
    if hour or duration == "OFF":
        game.due_minute = int(hour[1]) % 24 * 60 + int(hour[2]) if hour else None
    elif table.has_begun:
        game.next_deadline_seconds = seconds_in(duration)
    else:
        game.deadline_seconds = seconds_in(duration)
    if not table.has_begun:
        return []
    seconds = game.next_deadline_seconds or game.deadline_seconds
    at = None if game.due_minute is None else write_hour(game.due_minute)
    return [announcement(table, Told.NEW_RHYTHM, at_once=True, seconds=seconds, hour=at)]


def on_weekends(caller: Caller, choice: str) -> Changes:
    table = caller.in_game()
    table.game.weekends_off = choice == "OFF"
    if not table.has_begun:
        return []
    refit(caller.tx, table)
    return [announcement(table, rhythm.Told.WEEKENDS_OFF if choice == "OFF" else Told.WEEKENDS_ON, at_once=True)]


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
    now = table.game.paused_at or tx.now
    add_time(tx, table, max(table.game.deadline_at or now, now), timedelta(seconds=seconds))
    return [announcement(table, Told.EXTENDED, at_once=True, seconds=seconds)]
