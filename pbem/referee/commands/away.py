"""Holidays. A player has one absence that has begun and one that is booked ahead, and a new one replaces its like.

An absence is taken from the allowance when it is declared. The days of one that is replaced come back, except those
that have passed or have moved the open deadline.
"""

from datetime import datetime, timedelta
from enum import auto

from pbem.engine.reasons import Reason
from pbem.reading.language.times import parse_absence
from pbem.referee.caller import Caller, Refusal
from pbem.referee.changes import Changes, announcement, note
from pbem.referee.names import shown
from pbem.referee.people import reader_of
from pbem.referee.schedule.deadlines import refit
from pbem.reports.views import NoteKind
from pbem.store.tables import Member


class Why(Reason):
    AWAY_BACKWARDS = auto()
    AWAY_PAST = auto()
    AWAY_USED = auto()


class Told(NoteKind):
    AWAY = auto()
    AWAY_BOOKED = auto()
    AWAY_CAPPED = auto()
    AWAY_OFF = auto()
    AWAY_REBOOKED = auto()


def on_away(caller: Caller, absence: str) -> Changes:
    tx = caller.tx
    table, player = caller.seated()
    spent_until = max(tx.now, table.game.deadline_at or tx.now) if table.is_owing(player) else tx.now
    if player.booked_from and player.booked_until and player.booked_from <= tx.now:
        _end_booking(player, player.booked_until)
    if absence == "OFF":
        _end_booking(player, spent_until)
        _cut_short(player, spent_until)
        return [note(Told.AWAY_OFF)]
    written_at = min(max(caller.written_at, table.game.created_at), tx.now)
    meant, zone = parse_absence(absence)[0], reader_of(tx, caller.person).zone
    since, wanted = meant.begin(written_at, zone), meant.end(written_at, zone)
    if wanted <= since:
        raise Refusal(Why.AWAY_BACKWARDS if wanted > written_at else Why.AWAY_PAST)
    is_ahead = since > written_at
    changes: Changes = []
    if player.booked_from and player.booked_until and (is_ahead or player.booked_from < wanted):
        if player.booked_until > spent_until:
            changes.append(note(Told.AWAY_REBOOKED))
        _end_booking(player, spent_until)
    if not is_ahead:
        _cut_short(player, spent_until)
    until = _take_from_allowance(caller, player, max(since, player.away_until or since), wanted)
    if is_ahead:
        player.booked_from, player.booked_until = max(since, player.away_until or since), until
    else:
        player.away_until = until
    player.away_set_at = written_at
    refit(tx, table)
    kind, times = Told.AWAY_BOOKED if is_ahead else Told.AWAY, {"since": since.isoformat(), "until": until.isoformat()}
    return [
        *changes,
        *([note(Told.AWAY_CAPPED)] if until < wanted else []),
        announcement(table, kind, author=player, name=player.name, at_once=False, only_for=None, **times),
        note(kind, name=shown(player.name), **times),
    ]


def _take_from_allowance(caller: Caller, player: Member, begins: datetime, wanted: datetime) -> datetime:
    """Returns until when the allowance lasts."""
    allowance = timedelta(days=caller.tx.policy.limits.away_days, seconds=-player.away_seconds)
    if allowance <= timedelta() and wanted > begins:
        raise Refusal(Why.AWAY_USED)
    until = max(begins, min(wanted, begins + allowance))
    player.away_seconds += int((until - begins).total_seconds())
    return until


def _cut_short(player: Member, spent_until: datetime) -> None:
    if player.away_until and player.away_until > spent_until:
        player.away_seconds -= int((player.away_until - spent_until).total_seconds())
        player.away_until = spent_until


def _end_booking(player: Member, spent_until: datetime) -> None:
    """The part of it up to then stays, as an absence that has begun."""
    since, until = player.booked_from, player.booked_until
    player.booked_from = player.booked_until = None
    if since and until:
        ends = min(max(since, spent_until), until)
        player.away_seconds -= int((until - ends).total_seconds())
        if ends > since:
            player.away_until = max(ends, player.away_until or ends)
