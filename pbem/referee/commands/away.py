"""Holidays. A player has one that has begun and one that is booked ahead, and a new one replaces that of its kind."""

from pbem.reading.language.times import parse_absence
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note
from pbem.referee.names import shown
from pbem.referee.people import reader_of
from pbem.referee.schedule.holidays import book, give_back
from pbem.store.tables.timing import Cause


def on_away(caller: Caller, absence: str) -> Changes:
    tx = caller.tx
    table, player = caller.seated()
    holidays = table.delays(Cause.HOLIDAY, of=player)
    if absence == "OFF":
        give_back(tx, table, player, holidays)
        return [note(Told.AWAY_OFF)]
    written_at = min(max(caller.written_at, table.game.created_at), tx.now)
    meant, zone = parse_absence(absence)[0], reader_of(tx, caller.person).zone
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
    return [*changes, news, note(kind, name=shown(player.name), **times)]
