"""What a person sets for all their games."""

from pbem.referee.caller import Caller
from pbem.referee.changes import Changed, Changes, NewClock, Told, note
from pbem.referee.play import seats
from pbem.statuses import Control, Role
from pbem.store import withdrawals


def on_timezone(caller: Caller, zone: str) -> Changes:
    caller.person.zone = zone
    return [NewClock(caller.address), note(Told.TIMEZONE)]


def on_quiet(caller: Caller, hours: str) -> Changes:
    caller.person.quiet = hours
    return [NewClock(caller.address), note(Told.QUIET_OFF if hours == "OFF" else Told.QUIET, hours=hours)]


def on_calendar(caller: Caller, choice: str) -> Changes:
    caller.person.calendar = choice == "ON"
    return [note(Told.CALENDAR_ON if caller.person.calendar else Told.CALENDAR_OFF)]


def on_reports(caller: Caller, choice: str) -> Changes:
    caller.person.reports_wanted = choice.lower()
    return [note(Told[f"REPORTS_{choice}"])]


def on_language(caller: Caller, code: str) -> Changes:
    caller.person.language = code
    return [note(Told.LANGUAGE)]


def on_stop(caller: Caller) -> Changes:
    tx = caller.tx
    caller.person.stopped = True
    withdrawals.record(tx.session, withdrawals.Kind.STOPPED, caller.address, tx.now)
    changes: Changes = [note(Told.STOPPED)]
    for table in tx.tables_of(caller.address, list(Role)):
        member = table.member(caller.address)
        changes.append(Changed(table.game.id))
        if member and not (member.role == Role.PLAYER and table.has_begun):
            changes += seats.withdraw(tx, table, member)
        elif member and member.control == Control.PERSON:
            changes += seats.hand_to_caretaker(table, member)
    return changes
