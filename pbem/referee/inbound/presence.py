"""What any proven mail tells us, whatever it says: its sender is there, and what their clock shows."""

from pbem.referee.changes import Changes, NewClock
from pbem.referee.inbound.case import Case
from pbem.referee.play.seats import welcome_back
from pbem.verbs import VERBS


def note_presence(case: Case, *, is_echo: bool) -> Changes:
    """`is_echo` says that the mail repeats the last one, as an auto-responder does."""
    caller, person = case.caller, case.caller.person
    changes: Changes = []
    if case.mail.utc_offset not in (None, person.utc_offset):
        person.utc_offset = case.mail.utc_offset
        changes.append(NewClock(caller.address))
    if person.bounced or (person.stopped and case.commands):
        person.bounced, person.stopped = False, person.stopped and not case.commands
    leaves = bool(case.verbs & {VERBS["STOP"], VERBS["RESIGN"]})
    # Stale orders change nothing yet, so they leave the caretaker in place too.
    if case.has_key and not (is_echo or leaves or person.stopped or case.is_stale(case.commands)):
        changes += welcome_back(caller.tx, caller.table, caller.member)
    return changes
