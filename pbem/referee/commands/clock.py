"""The commands that set a game's clock: its rhythm, a pause, more time, a holiday."""

import re
from datetime import timedelta

from pbem.reading.language.times import parse_absence, parse_duration
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note
from pbem.referee.schedule import pauses, rhythm
from pbem.referee.schedule.deadlines import give_notice
from pbem.referee.schedule.holidays import book, come_back, give_back
from pbem.statuses import Status
from pbem.store.columns import Cause

_HOUR = re.compile(r"([0-9]{1,2}):([0-5][0-9])")
_LONGEST_PERIOD = timedelta(days=30)


def on_deadline(caller: Caller, duration: str) -> Changes:
    """The period, as in 48h, or the fixed hour, as in 20:00 or OFF. Once a game has begun, the present wait stays."""
    table, hour = caller.in_game(), _HOUR.fullmatch(duration)
    game = table.game
    if game.is_practice:
        raise Refusal(Why.NO_DEADLINE)
    changes: Changes = []
    if hour or duration == "OFF":
        game.due_minute = int(hour[1]) % 24 * 60 + int(hour[2]) if hour else None
    else:
        changes += _set_period(caller, _period(caller, duration))
    if not table.has_begun:
        return changes
    seconds = game.next_deadline_seconds or game.deadline_seconds
    at = None if game.due_minute is None else rhythm.write_hour(game.due_minute)
    return [announcement(table, Told.NEW_RHYTHM, at_once=True, seconds=seconds, hour=at), *changes]


def _set_period(caller: Caller, period: timedelta) -> Changes:
    """An organiser cannot turn a game by mail into one that is played live."""
    table = caller.in_game()
    game, changes = table.game, Changes()
    if table.has_begun and not caller.is_host:
        period = max(period, min(table.period, rhythm.LIVE_PLAY))
    seconds = int(period.total_seconds())
    if seconds < (game.next_deadline_seconds or game.deadline_seconds) and len(table.players) > 1:
        until = give_notice(caller.tx, table)
        changes.append(announcement(table, Told.NOTICE_GIVEN, at_once=True, until=until.isoformat()))
    if table.has_begun:
        game.next_deadline_seconds = seconds
    else:
        game.deadline_seconds = seconds
    return changes


def on_weekends(caller: Caller, choice: str) -> Changes:
    table = caller.in_game()
    if table.has_begun and table.game.weekends_off and choice == "ON":
        give_notice(caller.tx, table)
    table.game.weekends_off = choice == "OFF"
    kind = Told.WEEKENDS_OFF if choice == "OFF" else Told.WEEKENDS_ON
    return [announcement(table, kind, at_once=True)] if table.has_begun else []


def on_grace(caller: Caller, duration: str) -> Changes:
    caller.in_game().game.grace_seconds = int(_period(caller, duration).total_seconds())
    return []


def on_pause(caller: Caller) -> Changes:
    tx, table = caller.tx, caller.in_game()
    _check_allowance(caller, timedelta(minutes=1))
    pauses.pause(tx, table, by_host=caller.is_host)
    end = pauses.end_of_pause(tx, table)
    return [announcement(table, Told.PAUSED, at_once=True, until=end and end.isoformat())]


def on_resume(caller: Caller) -> Changes:
    table = caller.in_game()
    if table.game.status != Status.PAUSED:
        raise Refusal(Why.NOT_PAUSED)
    return pauses.resume(caller.tx, table)


def on_extend(caller: Caller, duration: str) -> Changes:
    table, length = caller.in_game(), parse_duration(duration) or timedelta()
    _check_allowance(caller, length)
    pauses.extend(caller.tx, table, length, by_host=caller.is_host)
    return [announcement(table, Told.EXTENDED, at_once=True, seconds=int(length.total_seconds()))]


def _period(caller: Caller, duration: str) -> timedelta:
    period = parse_duration(duration) or timedelta()
    if period > _LONGEST_PERIOD and not caller.is_host:
        raise Refusal(Why.PERIOD_TOO_LONG, _LONGEST_PERIOD.days)
    return period


def _check_allowance(caller: Caller, wanted: timedelta) -> None:
    tx, table = caller.tx, caller.in_game()
    end = pauses.end_of_pause(tx, table)
    left = end - tx.now if end else pauses.time_left(tx, table)
    if wanted > left and not caller.is_host:
        raise Refusal(Why.NO_TIME_TO_GIVE, max(left // timedelta(hours=1), 0))


def on_away(caller: Caller, absence: str) -> Changes:
    """A player may have one holiday that has begun and one booked ahead. A new one replaces the one of its kind."""
    tx = caller.tx
    table, player = caller.seated()
    holidays = table.delays(Cause.HOLIDAY, of=player)
    if absence == "OFF":
        come_back(tx, table, player)
        return [note(Told.AWAY_OFF)]
    written_at = min(max(caller.written_at, table.game.created_at), tx.now)
    meant, zone = parse_absence(absence)[0], tx.reader(caller.address).zone
    since, wanted = meant.begin(written_at, zone), meant.end(written_at, zone)
    if wanted <= since:
        raise Refusal(Why.AWAY_BACKWARDS if wanted > written_at else Why.AWAY_PAST)
    is_ahead = since > written_at
    changes: Changes = []
    replaced = [each for each in holidays if each.since > tx.now and (is_ahead or each.since < wanted)]
    if give_back(tx, table, player, replaced):
        changes.append(note(Told.AWAY_REBOOKED))
    if not is_ahead:
        give_back(tx, table, player, [each for each in holidays if each.since <= tx.now])
    until = book(tx, table, player, since, wanted)
    if until is None:
        raise Refusal(Why.AWAY_USED)
    if until < wanted:
        changes.append(note(Told.AWAY_CAPPED))
    kind, times = Told.AWAY_BOOKED if is_ahead else Told.AWAY, {"since": since.isoformat(), "until": until.isoformat()}
    news = announcement(table, kind, author=player, name=player.name, at_once=False, only_for=None, **times)
    return [*changes, news, note(kind, name=None, **times)]
